"""What is to be learned, and the part of it that a learner may see."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.graphs import Graphs
from tenfold.core.metrics import ACCURACY, Metric


@dataclass(frozen=True, eq=False)
class Labelled:
    """Some graphs, by index, with their targets: the only way that labels reach a learner."""

    ids: np.ndarray
    y: np.ndarray

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.ids, self.y)


@dataclass(frozen=True, eq=False)
class Problem:
    """A task without its labels."""

    graphs: Graphs
    outputs: int
    metric: Metric

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.graphs.fingerprint, self.outputs, self.metric.name)


@dataclass(frozen=True, eq=False)
class Task:
    graphs: Graphs
    y: np.ndarray  # [graphs], indices into `classes`
    classes: tuple[str, ...]
    metric: Metric = ACCURACY

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.graphs, len(self.classes), self.metric)

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.problem.fingerprint, self.y)

    @property
    def majority_score(self) -> float:
        """The score of always answering the commonest class."""
        return self.metric.score(self.y, np.tile(np.bincount(self.y), (len(self.y), 1)))

    def labelled(self, ids: np.ndarray) -> Labelled:
        return Labelled(ids, self.y[ids])

    def score(self, ids: np.ndarray, predictions: np.ndarray) -> float:
        return self.metric.score(self.y[ids], predictions)
