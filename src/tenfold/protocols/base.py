"""A protocol is a generator: it yields a round of trials, and is sent their outcomes in the same shape.

So it holds no cache, process or device, and one runner can interleave the rounds of many cells.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from tenfold.core.folds import Fold
from tenfold.core.nested import Tree
from tenfold.core.task import Task
from tenfold.core.trials import Outcome, Traits, Trial


@dataclass(frozen=True)
class Assessed:
    """One of a cell's scores: an outer fold, or a seed."""

    fold: Fold
    tried: list[Outcome]  # one per candidate, unless there was nothing to select
    winner: int  # its index
    validation: float  # its score in the selection
    finals: list[Outcome]
    scores: list[float]  # of the final runs, on the test graphs


class NoScoreError(Exception):
    """The trials ran, but their outcomes give no honest score."""


Rounds = Generator[list[list[Trial]], list[list[Outcome]], list[Assessed]]


class Assessment(Protocol):
    """A protocol: a dataclass with the keys of its YAML."""

    over: ClassVar[str]  # what a cell has a score for each of: folds, seeds or splits

    def trials(self, folds: int, candidates: int, traits: Traits) -> int: ...

    def assess(
        self, task: Task, folds: Sequence[Fold], candidates: Sequence[Tree], seed: int, traits: Traits
    ) -> Rounds: ...


def best(outcomes: Sequence[Outcome], sign: int, where: str) -> tuple[int, float]:
    """The index of the best validation score, and that score. Ties go to the last, and one that diverged loses."""
    ranked = [(sign * outcome.score, index) for index, outcome in enumerate(outcomes) if outcome.score is not None]
    if not ranked:
        raise NoScoreError(f"every candidate diverged in {where}; try a lower model.lr")
    merit, index = max(ranked)
    return index, sign * merit


def predictions(outcome: Outcome, where: str) -> np.ndarray:
    if outcome.predictions is None:
        raise NoScoreError(f"a final run diverged in {where}; try a lower model.lr")
    return outcome.predictions
