"""Scores of predictions, in the units that papers print. A score that is undefined is NaN."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

import numpy as np

from tenfold.core.errors import ConfigError, require_choice
from tenfold.core.targets import Targets, log_softmax


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    formula: Callable[[np.ndarray, np.ndarray], float]  # of one target's truth, and of what it `reads`
    reads: Literal["class", "yes or no", "score", "value"]
    sign: int = 1  # -1 if lower is better

    @property
    def in_percent(self) -> bool:
        return self.reads != "value"

    def fits(self, targets: Targets) -> bool:
        return (self.reads == "value") == (targets.kind == "regression")

    def score(self, truth: np.ndarray, predictions: np.ndarray) -> float:
        """The mean over the targets on which it is defined."""
        defined = [score for score in self.per_target(truth, predictions) if not math.isnan(score)]
        return fmean(defined) if defined else math.nan

    def per_target(self, truth: np.ndarray, predictions: np.ndarray) -> list[float]:
        """Several classes count as a target each, against the rest. Of two, only the second does."""
        if truth.ndim == 1:
            if self.reads == "class":
                return [self.formula(truth, predictions.argmax(axis=1))]
            classes = np.arange(predictions.shape[1])
            if self.reads == "yes or no":
                predictions = predictions.argmax(axis=1)[:, None] == classes
            else:  # of two classes, the difference does not round to a tie where the probability would
                predictions = predictions - predictions[:, ::-1] if len(classes) == 2 else log_softmax(predictions)
            kept = classes[len(classes) == 2 :]
            truth, predictions = (truth[:, None] == kept).astype(float), predictions[:, kept]
        answers = predictions > 0 if self.reads in ("class", "yes or no") else predictions
        return [
            self.formula(truth[known, target], answers[known, target]) if known.any() else math.nan
            for target, known in enumerate(~np.isnan(truth.T))
        ]

    def show(self, value: float, like: float | None = None, sign: str = "") -> str:
        """A percentage to one decimal. An error to three, or to about three digits of the score that it is `like`."""
        size = math.floor(math.log10(abs(like or value) or 1))
        return f"{value:{sign}.{1 if self.in_percent else max(3 - size, 0) if size > 0 else max(3, 2 - size)}f}"

    def with_spread(self, mean: float, std: float | None, decimals_of: float | None = None) -> str:
        like = decimals_of or mean
        return self.show(mean, like) + ("" if std is None else f" ± {self.show(std, like)}")


def accuracy(truth: np.ndarray, answers: np.ndarray) -> float:
    return 100 * int((answers == truth).sum()) / len(truth)


def error(truth: np.ndarray, answers: np.ndarray) -> float:
    return 100 * int((answers != truth).sum()) / len(truth)


def balanced_accuracy(truth: np.ndarray, answers: np.ndarray) -> float:
    return fmean(accuracy(truth[truth == each], answers[truth == each]) for each in np.unique(truth))


def f1(truth: np.ndarray, yes: np.ndarray) -> float:
    positives = int((truth == 1).sum())
    return 200 * int(yes[truth == 1].sum()) / (positives + int(yes.sum())) if positives else math.nan


def nmi(truth: np.ndarray, answers: np.ndarray) -> float:
    """The mutual information of two partitions, over the mean of their entropies."""

    def entropy(*labels: np.ndarray) -> float:
        shares = np.unique(np.column_stack(labels), axis=0, return_counts=True)[1] / len(truth)
        return float(-(shares * np.log(shares)).sum())

    both = entropy(truth) + entropy(answers)
    return 200 * max(both - entropy(truth, answers), 0) / both if entropy(truth) else math.nan


def _by_threshold(truth: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positives and the negatives at each distinct score, from the highest down."""
    _, level = np.unique(-scores, return_inverse=True)
    return np.bincount(level, truth == 1), np.bincount(level, truth != 1)


def roc_auc(truth: np.ndarray, scores: np.ndarray) -> float:
    """The chance that a positive scores above a negative, with a tie as a half."""
    positives, negatives = _by_threshold(truth, scores)
    pairs = positives.sum() * negatives.sum()
    return float(100 * (negatives * (positives.cumsum() - positives / 2)).sum() / pairs) if pairs else math.nan


def average_precision(truth: np.ndarray, scores: np.ndarray) -> float:
    """The mean precision at each positive: a sum of steps, not of trapezoids."""
    positives, negatives = _by_threshold(truth, scores)
    precision = positives.cumsum() / (positives + negatives).cumsum()
    return (
        float(100 * (positives * precision).sum() / positives.sum())
        if positives.any() and negatives.any()
        else math.nan
    )


def mae(truth: np.ndarray, values: np.ndarray) -> float:
    return float(np.abs(truth - values).mean())


def rmse(truth: np.ndarray, values: np.ndarray) -> float:
    return math.sqrt(np.square(truth - values).mean())


METRICS = {
    metric.name: metric
    for metric in [
        Metric("accuracy", "accuracy", accuracy, "class"),
        Metric("balanced_accuracy", "balanced accuracy", balanced_accuracy, "class"),
        Metric("error", "error", error, "class", sign=-1),
        Metric("nmi", "NMI", nmi, "class"),
        Metric("f1", "F1", f1, "yes or no"),
        Metric("roc_auc", "ROC-AUC", roc_auc, "score"),
        Metric("average_precision", "average precision", average_precision, "score"),
        Metric("mae", "MAE", mae, "value", sign=-1),
        Metric("rmse", "RMSE", rmse, "value", sign=-1),
    ]
}
ACCURACY = METRICS["accuracy"]
SHORT_NAMES = {"ap": "average_precision", "auc": "roc_auc", "rocauc": "roc_auc", "auroc": "roc_auc"}


def proper_name(metric: object) -> str:
    name = str(metric).lower().replace("-", "_")
    require_choice("metric", name := SHORT_NAMES.get(name, name), ["auto", *METRICS])
    return name


def metric_for(targets: Targets, name: str) -> Metric:
    if not (metric := METRICS[name]).fits(targets):
        fitting = ", ".join(each.name for each in METRICS.values() if each.fits(targets))
        raise ConfigError(f"{metric.title} cannot score {targets}. Choose from {fitting}, or set dataset.task.")
    return metric
