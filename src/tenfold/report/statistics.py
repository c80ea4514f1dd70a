"""Statistical tests, as plain functions of score arrays. Higher scores are better."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special  # a quarter of the import time of scipy.stats

ALPHA = 0.05


@dataclass(frozen=True)
class Difference:
    mean: float
    low: float  # the ends of its confidence interval
    high: float
    p: float


def corrected_t_test(a: ArrayLike, b: ArrayLike, test_to_train: float = 1 / 9, alpha: float = ALPHA) -> Difference:
    """Nadeau and Bengio (2003): the two-sided test of `a − b` over k paired folds.

    Folds share most of their training data, so the variance of the mean is s²·(1/k + n_test/n_train), not s²/k.
    """
    if np.shape(a) != np.shape(b) or np.ndim(a) != 1 or np.size(a) < 2:
        raise ValueError("A paired test needs two lists of scores, on the same two or more folds.")
    differences = np.round(np.subtract(a, b), 9)  # so that equal scores, summed in another order, stay equal
    folds, mean = len(differences), float(differences.mean())
    error = math.sqrt(differences.var(ddof=1) * (1 / folds + test_to_train))
    p = 2 * float(special.stdtr(folds - 1, -abs(mean) / error)) if error else float(mean == 0)
    margin = error * float(special.stdtrit(folds - 1, 1 - alpha / 2))
    return Difference(mean, mean - margin, mean + margin, p)


def holm(p_values: ArrayLike) -> np.ndarray:
    """Holm (1979): p-values adjusted so that the chance of any false finding among them stays below alpha."""
    p = np.asarray(p_values, float)
    order, adjusted = np.argsort(p), np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(max=1)
    return adjusted


def ranks(scores: ArrayLike) -> np.ndarray:
    """[datasets, models] -> the same, with 1 for the best of each dataset. Ties share their mean rank."""
    rounded = np.round(np.asarray(scores, float), 9)
    own, others = rounded[:, :, None], rounded[:, None, :]
    return (others > own).sum(axis=2) + ((others == own).sum(axis=2) + 1) / 2


def friedman(scores: ArrayLike) -> tuple[float, float]:
    """Friedman (1937), corrected for ties: χ² and p for all models being alike, from scores [datasets, models]."""
    ranked = ranks(scores)
    models = ranked.shape[1]
    centred = ranked - (models + 1) / 2
    if not centred.any():
        return 0.0, 1.0
    statistic = float((models - 1) * np.square(centred.sum(axis=0)).sum() / np.square(centred).sum())
    return statistic, float(special.chdtrc(models - 1, statistic))


def critical_difference(models: int, datasets: int, alpha: float = ALPHA) -> float:
    """Nemenyi's test, as in Demšar (2006): average ranks closer than this cannot be told apart."""
    from scipy.stats import studentized_range

    q = studentized_range.ppf(1 - alpha, models, math.inf) / math.sqrt(2)
    return float(q * math.sqrt(models * (models + 1) / (6 * datasets)))
