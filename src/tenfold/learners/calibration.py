"""Platt's scaling: from an SVM's held-out scores to logits."""

import numpy as np
from scipy.optimize import minimize

from tenfold.core.targets import log_softmax


def calibrate(scores: np.ndarray, y: np.ndarray) -> list[list[float]]:
    """A slope and an offset for each column of `scores`."""
    if y.ndim == 1:
        return _fit(scores, y).tolist()
    found = []
    for column, truth in zip(scores.T, y.T, strict=True):
        known = ~np.isnan(truth)
        (slope, negative), (_, positive) = _fit(np.outer(column[known], [0, 1]), truth[known].astype(int))
        found.append([slope, positive - negative])
    return found


def calibrated(scores: np.ndarray, calibration: list[list[float]]) -> np.ndarray:
    slopes, offsets = np.transpose(calibration) if calibration else (1, 0)
    return scores * slopes + offsets


def _fit(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """One slope for all classes. The targets are softened by one imagined graph, so that the slope stays finite."""
    classes, spread = scores.shape[1], scores.std() or 1
    doubt = 1 / (np.bincount(y, minlength=classes)[y, None] + 2)
    wanted = np.where(y[:, None] == np.arange(classes), 1 - doubt, doubt / (classes - 1))

    def loss(p: np.ndarray) -> float:
        return float(-(wanted * log_softmax(p[0] * scores / spread + p[1:])).sum(axis=1).mean())

    p = minimize(loss, np.r_[1, np.zeros(classes)], bounds=[(1e-3, None)] + [(None, None)] * classes).x
    return np.column_stack([np.full(classes, p[0] / spread), p[1:]])
