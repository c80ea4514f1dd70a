"""What the runner and the protocols know of a learner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from tenfold.core.errors import ConfigError, one_line
from tenfold.core.nested import Tree
from tenfold.core.targets import build, check_arguments
from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Trial

GPU_SLOTS = 4  # a stack takes all of a GPU's slots, and a lone training one


@dataclass(frozen=True)
class Hardware:
    """What a run may use."""

    device: str = "cpu"  # or cuda, or auto
    compile: str = "false"  # or true, or auto


@dataclass(frozen=True)
class Job:
    """Trials that one worker does together, because they share work."""

    trials: list[Trial]
    cost: float  # roughly in seconds; it orders the work and never changes a result
    gpu_slots: int = 0

    @property
    def trainings(self) -> int:
        return len({trial.course for trial in self.trials})


class Learner(Protocol):
    """Made once per cell, as `Learner(problem, candidates, hardware)`, which refuses what cannot work.

    It sees every graph, but labels only through the trials that it is given.
    """

    stops_early: bool
    reads: str | None  # the field of `Graphs` that its models take as node input
    gpus: int  # how many its jobs can use
    notices: list[str]  # why it is slower than it could be

    def jobs(self, trials: Sequence[Trial]) -> list[Job]:
        """Divide `trials` among jobs. A trial's outcome never depends on its company."""

    def fit(self, trials: Sequence[Trial], gpu: int | None = None) -> list[Outcome]:
        """Do one job, in a worker."""

    def estimate(self, jobs: Sequence[Job], later_trials: int, workers: int) -> float:
        """The wall seconds of `jobs` and of the final runs after them, from timing a little of the work."""


class LearnerType(Protocol):
    stops_early: bool

    def __call__(self, problem: Problem, candidates: Sequence[Tree], hardware: Hardware) -> Learner: ...


def build_checked(key: str, spec: Any, *args: object, **offered: object) -> Any:
    """Build a config's object while planning, so that bad arguments stop the run before it starts."""
    check_arguments(key, spec)
    try:
        return build(spec, *args, **offered)
    except ConfigError as error:
        raise ConfigError(f"{key}: {error}") from error
    except Exception as error:  # the user's constructor may raise anything
        raise ConfigError(f"Cannot build {key} from {spec} ({one_line(error)}). Check its values.") from error
