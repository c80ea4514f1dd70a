"""Scores of predictions, in the units that papers print."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Metric:
    name: str
    score: Callable[[np.ndarray, np.ndarray], float]  # of the truth [n] and the predictions [n, classes]
    sign: int  # 1 if higher is better, else -1


def accuracy(truth: np.ndarray, predictions: np.ndarray) -> float:
    return 100 * int((predictions.argmax(axis=1) == truth).sum()) / len(truth)


ACCURACY = Metric("accuracy", accuracy, sign=1)
METRICS = {metric.name: metric for metric in [ACCURACY]}
