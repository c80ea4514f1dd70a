"""Selecting on all the data, by the rules of one outer fold, for a model that is to be kept."""

from collections.abc import Sequence

import numpy as np

from tenfold.core.digest import derive_seed
from tenfold.core.folds import Fold
from tenfold.core.nested import Tree
from tenfold.core.task import Task
from tenfold.core.trials import Trial, trial_seed
from tenfold.protocols.base import Assessed, Rounds, best
from tenfold.protocols.errica import Errica

CALIBRATION_PARTS = 5


def whole_fold(task: Task, seed: int) -> Fold:
    """Nothing is left to test."""
    return Fold(*task.splitter.holdout(np.arange(len(task.y)), derive_seed("inner", seed)), np.arange(0))


def calibration_parts(task: Task, seed: int) -> list[np.ndarray]:
    part = task.splitter.deal(np.arange(len(task.y)), CALIBRATION_PARTS, seed)
    return [np.flatnonzero(part == number) for number in np.unique(part)]


def select(task: Task, fold: Fold, candidates: Sequence[Tree], seed: int, parts: Sequence[np.ndarray]) -> Rounds:
    """The winner then predicts each of `parts` from the others, which gives honest scores to calibrate on."""
    (tried,) = yield [Errica().selection(task, fold, 0, candidates, seed)]
    index, validation = best(tried, task.metric.sign, "the selection")
    winner, run_seed = candidates[index], trial_seed(seed, 0, 1, candidates[index])
    (runs,) = yield [
        [Trial(winner, run_seed, task.labelled(np.setdiff1d(fold.known, part)), predict=part) for part in parts]
    ]
    return [Assessed(fold, tried, index, validation, runs, [])]
