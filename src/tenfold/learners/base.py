"""What the runner and the protocols know of a learner."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np

from tenfold.core.building import build, check_arguments
from tenfold.core.errors import ConfigError, one_line
from tenfold.core.graphs import Graphs
from tenfold.core.nested import Tree
from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Traits, Trial
from tenfold.learners.monitor import Monitor

T = TypeVar("T")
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


def build_checked(key: str, spec: Any, *args: object, **offered: object) -> Any:
    """Build a config's object while planning, so that bad arguments stop the run before it starts."""
    check_arguments(key, spec)
    try:
        return build(spec, *args, **offered)
    except ConfigError as error:
        raise ConfigError(f"{key}: {error}") from error
    except Exception as error:  # the user's constructor may raise anything
        raise ConfigError(f"Cannot build {key} from {spec} ({one_line(error)}). Check its values.") from error


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def outcome_of(trial: Trial, predict: Callable[[np.ndarray], np.ndarray], problem: Problem) -> Outcome:
    """Of a fitted model, which `predict`s examples by their ids."""
    valid, unseen = (
        None if ids is None else predict(ids) for ids in (trial.valid.ids if trial.valid else None, trial.predict)
    )
    if not all(each is None or np.isfinite(each).all() for each in (valid, unseen)):
        return Outcome(None, diverged=True)
    return Outcome(problem.metric.score(trial.valid.y, valid) if trial.valid and valid is not None else None, unseen)


def training_graph(problem: Problem, trial: Trial | None) -> Graphs:
    """The one graph, which for links has the training edges alone. Without a trial those are made up."""
    if problem.level != "links":
        return problem.graphs
    path = np.arange(len(problem.graphs.x) - 1)[:, None] + [0, 1]
    return problem.graphs.with_edges(trial.train.ids if trial else path)


def rehearsal_ids(problem: Problem, count: int = 7) -> np.ndarray:
    """Graphs of middling size."""
    by_size = np.argsort(problem.graphs.sizes, kind="stable")
    return by_size[np.linspace(len(by_size) // 4, len(by_size) // 2, count).astype(int)]
