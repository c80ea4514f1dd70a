"""Folds, and how they are drawn. `RandomState` is used because NumPy never changes its stream."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tenfold.core.digest import derive_seed, digest


@dataclass(frozen=True, eq=False)
class Fold:
    """Graph indices: an outer test part, and the inner holdout of the rest."""

    train: np.ndarray
    valid: np.ndarray
    test: np.ndarray

    @property
    def known(self) -> np.ndarray:
        """The whole outer training part."""
        return np.sort(np.concatenate([self.train, self.valid]))


def fingerprint_folds(folds: Sequence[Fold]) -> str:
    return digest(*(part for fold in folds for part in (fold.train, fold.valid, fold.test)))


def stratified_holdout(ids: np.ndarray, y: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Split `ids`, whose classes are `y`, 90/10 with the smaller part rounded up."""
    order = np.random.RandomState(seed).permutation(len(ids))
    place = np.empty(len(ids))  # how far through its own class each graph stands, from 0 to 1
    for label in np.unique(y):
        members = np.flatnonzero(y[order] == label)
        place[members] = (np.arange(len(members)) + 0.5) / len(members)
    ranked = ids[order[np.argsort(place, kind="stable")]]
    held_out = -(-len(ids) // 10)
    return np.sort(ranked[held_out:]), np.sort(ranked[:held_out])


def stratified_folds(y: np.ndarray, count: int, seed: int) -> list[Fold]:
    """Deal each class's graphs, shuffled, to the folds in turn."""
    order = np.random.RandomState(derive_seed("folds", seed)).permutation(len(y))
    dealt = order[np.argsort(y[order], kind="stable")].astype(np.int64)
    folds = []
    for number in range(count):
        test = np.sort(dealt[number::count])
        known = np.setdiff1d(dealt, test)
        folds.append(Fold(*stratified_holdout(known, y[known], derive_seed("inner", seed, number)), test))
    return folds
