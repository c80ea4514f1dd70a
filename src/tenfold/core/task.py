"""What is to be learned, and the part of it that a learner may see."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.folds import Splitter
from tenfold.core.graphs import Graphs
from tenfold.core.metrics import ACCURACY, Metric
from tenfold.core.targets import Targets

LEVELS = ("graphs", "sets", "nodes", "links")  # what is predicted. A set is a graph without edges


@dataclass(frozen=True, eq=False)
class Labelled:
    """Some examples with their targets: the only way that labels, and so the links to predict, reach a learner."""

    ids: np.ndarray  # [examples] of graphs or nodes, or [examples, 2] of a link's ends
    y: np.ndarray

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.ids, self.y)


@dataclass(frozen=True, eq=False)
class Problem:
    """A task without its labels."""

    graphs: Graphs
    targets: Targets
    metric: Metric
    level: str = "graphs"

    @property
    def outputs(self) -> int:
        return self.targets.outputs

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.graphs.fingerprint, self.targets.kind, self.outputs, self.metric.name)


@dataclass(frozen=True, eq=False)
class Task:
    """The examples are the graphs, or the first nodes of one graph, or the `pairs` of one that has lost its edges."""

    graphs: Graphs
    y: np.ndarray  # as `targets` describes
    targets: Targets
    metric: Metric = ACCURACY
    groups: np.ndarray | None = None  # [graphs]: no split parts a group
    times: np.ndarray | None = None  # [graphs]: every split holds out the latest
    level: str = "graphs"
    pairs: np.ndarray | None = None  # [examples, 2]

    @cached_property
    def problem(self) -> Problem:
        return Problem(self.graphs, self.targets, self.metric, self.level)

    @cached_property
    def splitter(self) -> Splitter:
        return Splitter(lambda ids: self.targets.strata(self.y[ids]), self.groups, self.times)

    @cached_property
    def fingerprint(self) -> str:
        return digest(
            self.problem.fingerprint, self.y, self.groups, self.times, *[self.pairs] * (self.level == "links")
        )

    @cached_property
    def majority_score(self) -> float:
        """The score of always answering the commonest class, or the mean."""
        return self.metric.score(self.y, self.trivial_predictions(len(self.y)))

    def trivial_predictions(self, count: int) -> np.ndarray:
        return np.broadcast_to(self._trivial, (count, self.targets.outputs))

    @cached_property
    def _trivial(self) -> np.ndarray:
        return self.targets.trivial(self.y)

    def can_score(self, ids: np.ndarray) -> bool:
        """ROC-AUC, for one, is undefined on graphs of a single class."""
        return not math.isnan(self.score(ids, self.trivial_predictions(len(ids))))

    def labelled(self, ids: np.ndarray) -> Labelled:
        return Labelled(self.unlabelled(ids), self.y[ids])

    def unlabelled(self, ids: np.ndarray) -> np.ndarray:
        return ids if self.pairs is None else self.pairs[ids]

    def score(self, ids: np.ndarray, predictions: np.ndarray) -> float:
        return self.metric.score(self.y[ids], predictions)
