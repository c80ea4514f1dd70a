"""What the runner and the protocols know of a learner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from tenfold.core.nested import Tree
from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Traits, Trial
from tenfold.learners.monitor import Monitor

Arrays = Mapping[str, np.ndarray]
GPU_SLOTS = 4  # a stack takes all of a GPU's slots, and a lone training one
WORKER_BYTES = 4e8  # of its libraries
# By path, so that a run of kernels never imports torch.
LEARNERS = {
    "svm": "tenfold.learners.svm.SVMLearner",
    "neural": "tenfold.learners.neural.learner.NeuralLearner",
    "sklearn": "tenfold.learners.estimator.EstimatorLearner",
    "knn": "tenfold.learners.neighbours.NeighbourLearner",
}
ONE_GRAPH_LEARNERS = {
    "neural": "tenfold.learners.neural.one_graph.OneGraphLearner",
    "embedding": "tenfold.learners.embedding.EmbeddingLearner",
}


@dataclass(frozen=True)
class Hardware:
    """What a run may use."""

    device: str = "cpu"  # or cuda, or auto
    compile: str = "false"  # or true, or auto
    gpus: int | None = None  # of each worker, if those are on other machines


@dataclass(frozen=True)
class Job:
    """Trials that one worker does together, because they share work."""

    trials: list[Trial]
    cost: float  # roughly in seconds; it orders the work and never changes a result
    gpu_slots: int = 0
    memory: float = 0  # roughly the bytes of its worker
    alone: bool = False  # on its machine, as it has run out of memory before

    @property
    def trainings(self) -> int:
        return len({trial.course for trial in self.trials})


class Learner(Protocol):
    """Made once per cell, as `Learner(problem, candidates, hardware)`, which refuses what cannot work.

    It sees every graph, but labels only through the trials that it is given.
    """

    traits: Traits
    reads: str | None  # the field of `Graphs` that its models take as input
    reads_edge_attr: bool
    gives_logits: bool  # or else its scores only rank
    gpus: int  # how many its jobs can use
    notes: list[str]  # what a reader of its scores should know
    notices: list[str]  # why it is slower than it could be

    def rehearse(self) -> None:
        """Try a user's model on a few graphs, in a worker. Raises `ConfigError` if its output has the wrong shape."""

    def jobs(self, trials: Sequence[Trial]) -> list[Job]:
        """Divide `trials` among jobs. A trial's outcome never depends on its company."""

    def fit(self, trials: Sequence[Trial], gpu: int | None = None, monitor: Monitor | None = None) -> list[Outcome]:
        """Do one job, in a worker."""

    def estimate(self, jobs: Sequence[Job], later_trials: int, workers: int) -> float:
        """The wall seconds of `jobs` and of the final runs after them, from timing a little of the work."""

    def keep(self, trial: Trial) -> Arrays:
        """Fit `trial`, and give all that `predict` needs of it. Only the learners of whole graphs can."""


class LearnerType(Protocol):
    traits: Traits

    def __call__(self, problem: Problem, candidates: Sequence[Tree], hardware: Hardware) -> Learner: ...

    def predict(self, kept: Arrays, candidate: Tree, problem: Problem) -> np.ndarray:
        """For the graphs of `problem`, which are new."""
