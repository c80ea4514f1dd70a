"""A trial asks for one fit; an outcome answers it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tenfold.core.digest import derive_seed, digest
from tenfold.core.nested import Tree
from tenfold.core.task import Labelled

STOPPING_KEYS = ("stop", "tie", "patience", "max_epochs")


@dataclass(frozen=True)
class Traits:
    """All that a protocol knows of a learner."""

    stops_early: bool  # so it needs validation graphs in every trial
    seeded: bool  # another seed gives another result


def without_stopping(candidate: Tree) -> Tree:
    """What decides the course of a training, as opposed to where it ends."""
    return {key: value for key, value in candidate.items() if key not in STOPPING_KEYS}


@dataclass(frozen=True, eq=False)
class Trial:
    candidate: Tree  # every parameter of the learner and its model
    seed: int
    train: Labelled
    valid: Labelled | None = None
    predict: np.ndarray | None = None  # graphs whose labels the learner never gets

    def _parts(self) -> tuple[object, ...]:
        return self.seed, self.train.fingerprint, self.valid.fingerprint if self.valid else None, self.predict

    @property
    def fingerprint(self) -> str:
        return digest(self.candidate, *self._parts())

    @cached_property
    def course(self) -> str:
        """Equal for trials that are one training, stopped in different ways."""
        return digest(without_stopping(self.candidate), *self._parts())


def trial_seed(seed: int, fold: int, repeat: int, candidate: Tree) -> int:
    return derive_seed(seed, fold, repeat, without_stopping(candidate))


@dataclass(frozen=True, eq=False)
class Outcome:
    score: float | None  # on the validation graphs, at the best epoch
    predictions: np.ndarray | None = None  # [graphs, outputs], as `Targets` describes
    best_epoch: int | None = None  # counted from 1
    epochs: int = 0  # that it ran for
    curve: dict[str, list[float]] = field(default_factory=dict)  # one value per epoch
    diverged: bool = False  # the loss stopped being finite
    converged: bool = True  # false if a solver hit its iteration cap
    seconds: float = 0.0  # this trial's share of the work
    device: str = "cpu"
    mode: str = "eager"  # or compiled, or stacked
    notice: str = ""  # why it ran slower than was planned
    versions: dict[str, str] = field(default_factory=dict)
    embedding: dict[str, np.ndarray] = field(default_factory=dict)  # for a picture: some `nodes` and their `vectors`
    key: str = ""  # its name in the record
