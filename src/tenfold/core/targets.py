"""What is predicted, and how predictions read."""

from dataclasses import dataclass
from typing import Any

import numpy as np

KINDS = ("classification", "binary", "regression")
REGRESSION_STRATA = 5


@dataclass(frozen=True)
class Targets:
    """One of three kinds, each with its own shape of `y` and meaning of a prediction.

    classification: y [graphs] indexes the classes; a prediction has a score per class, and the largest is the answer.
    binary: y [graphs, targets] is 0, 1 or NaN for a gap; a prediction has a score per target, and above 0 is yes.
    regression: y [graphs, targets] may have gaps; a prediction is in the targets' own units.
    """

    kind: str
    names: tuple[str, ...]
    classes: tuple[tuple[str, ...], ...] = ()  # of each target; of two, the second is the positive one

    @property
    def outputs(self) -> int:
        return len(self.classes[0]) if self.kind == "classification" else len(self.names)

    def __str__(self) -> str:
        what = self.names[0] if len(self.names) == 1 else f"{len(self.names)} targets"
        if self.kind == "binary":
            positives = " or ".join(dict.fromkeys(positive for _, positive in self.classes))
            return f"binary classification of {what} (positive: {positives})"
        return f"{self.kind} of {what}" + (f" into {self.outputs} classes" if self.classes else "")

    def strata(self, y: np.ndarray) -> np.ndarray:
        """What a split keeps in proportion: the class, the rarest label, or the quantile of the first target."""
        if self.kind == "classification":
            return y
        if self.kind == "regression":
            return np.argsort(np.argsort(y[:, 0], kind="stable")) * REGRESSION_STRATA // len(y)
        if len(self.names) == 1:
            return (y[:, 0] == 1).astype(np.int64)
        positive = y == 1
        rarest_first = np.argsort(positive.sum(axis=0), kind="stable")
        return np.where(positive.any(axis=1), positive[:, rarest_first].argmax(axis=1) + 1, 0)

    def made_up(self, count: int) -> np.ndarray:
        """Targets of the right shape, for trying a model without labels."""
        if self.kind == "classification":
            return np.arange(count) % self.outputs
        return np.tile(np.arange(count)[:, None] % 2.0, self.outputs)

    def trivial(self, y: np.ndarray) -> np.ndarray:
        """The prediction that ignores the graph: the commonest class, or the mean."""
        if self.kind == "classification":
            return np.bincount(y, minlength=self.outputs).astype(float)
        return Scale.of(y).mean - 0.5 * (self.kind == "binary")

    def spell(self, y: np.ndarray) -> list[np.ndarray]:
        """For each target, the values of `y` as the user wrote them, and `None` for a gap."""
        columns = y.reshape(len(y), len(self.names)).T
        if self.kind == "regression":
            return [np.where(np.isnan(column), np.array(None), column) for column in columns]
        return [
            np.array([*names, None], object)[np.nan_to_num(column, nan=-1).astype(int)]
            for names, column in zip(self.classes, columns, strict=True)
        ]

    def columns(self, predictions: np.ndarray, *, logits: bool, y: np.ndarray | None = None) -> dict[str, np.ndarray]:
        """Predictions as named columns, with probabilities if they are `logits` and with bare scores if not."""
        word = "probability" if logits else "score"
        found: dict[str, np.ndarray] = {}
        answers = {"classification": predictions.argmax(axis=1), "binary": predictions > 0}.get(self.kind, predictions)
        answers, truths = self.spell(answers), None if y is None else self.spell(y)
        for place, name in enumerate(self.names):
            prefix = f"{name} " * (len(self.names) > 1)
            found |= {} if truths is None else {f"{prefix}true": truths[place]}
            found[f"{prefix}predicted"] = answers[place]
            if self.kind == "binary":
                scores = predictions[:, place]
                found[f"{prefix}{word} of {self.classes[place][1]}"] = (
                    np.exp(-np.logaddexp(0, -scores)) if logits else scores
                )
        if self.kind == "classification":
            shown = np.exp(log_softmax(predictions)) if logits else predictions
            found |= {f"{word} of {name}": column for name, column in zip(self.classes[0], shown.T, strict=True)}
        return found


def parse_targets(plain: dict[str, Any]) -> Targets:
    """From what JSON has made of one."""
    return Targets(plain["kind"], tuple(plain["names"]), tuple(map(tuple, plain["classes"])))


def log_softmax(scores: np.ndarray) -> np.ndarray:
    scores = scores.astype(np.float64)
    return scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)


@dataclass(frozen=True)
class Scale:
    """Each target's mean and standard deviation, over the values that are there."""

    mean: np.ndarray
    std: np.ndarray

    @classmethod
    def of(cls, y: np.ndarray) -> "Scale":
        counts = (~np.isnan(y)).sum(axis=0).clip(min=1)
        mean = np.nansum(y, axis=0, dtype=np.float64) / counts
        std = np.sqrt([np.nansum(np.square(column - m)) for column, m in zip(y.T, mean, strict=True)] / counts)
        return cls(mean, np.where(std > 0, std, 1))

    def apply(self, y: np.ndarray) -> np.ndarray:
        return (y - self.mean) / self.std

    def undo(self, scaled: np.ndarray) -> np.ndarray:
        return scaled * self.std + self.mean
