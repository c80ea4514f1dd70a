"""The estimators that learn from a kernel."""

from typing import Any, Self

import numpy as np
from scipy import linalg
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
from sklearn.linear_model import Ridge
from sklearn.svm import SVC, LinearSVC

MOST_PASSES = 200  # of a linear solver over the data


class KernelRidge(MultiOutputMixin, RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """f = K (K + I/C)⁻¹ y. scikit-learn's would keep all of K, and so would each saved model."""

    def __init__(self, C: float) -> None:
        self.C = C

    def fit(self, gram: np.ndarray, y: np.ndarray) -> Self:
        shifted = gram.copy()
        shifted[np.diag_indices_from(shifted)] += 1 / self.C
        try:
            self.weights_ = linalg.cho_solve(linalg.cho_factor(shifted, check_finite=False), y, check_finite=False)
        except linalg.LinAlgError:  # some kernels are not positive semi-definite
            self.weights_ = linalg.solve(shifted, y)
        return self

    def predict(self, gram: np.ndarray) -> np.ndarray:
        return gram @ self.weights_


def machine(C: float, max_iter: int, *, regression: bool, linear: bool) -> Any:
    if not linear:
        return KernelRidge(C) if regression else SVC(kernel="precomputed", C=C, max_iter=max_iter)
    passes = min(max_iter, MOST_PASSES)
    if regression:
        return Ridge(alpha=1 / C, fit_intercept=False, solver="lsqr", tol=1e-6, max_iter=passes)
    return LinearSVC(C=C, dual=True, tol=0.1, max_iter=passes, random_state=0)  # LIBLINEAR's own tolerance
