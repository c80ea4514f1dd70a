"""Folds, and how they are drawn. `RandomState` is used because NumPy never changes its stream."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tenfold.core.digest import derive_seed, digest

Parts = tuple[np.ndarray, np.ndarray]  # what is kept, and what is held out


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


@dataclass(frozen=True, eq=False)
class Splitter:
    """Splits in proportion to the strata, by whole groups if there are any, or else by time if there is that."""

    strata: Callable[[np.ndarray], np.ndarray]  # of the graphs to split, so that no other graph's label counts
    groups: np.ndarray | None = None
    times: np.ndarray | None = None

    def holdout(self, ids: np.ndarray, seed: int) -> Parts:
        """About 90/10."""
        if self.times is not None:
            held = self.times[ids] >= _cuts(self.times[ids], np.array([0.9]))[0]
            return ids[~held], ids[held]
        if self.groups is not None:
            return grouped_holdout(ids, self.strata(ids), self.groups[ids], seed)
        return stratified_holdout(ids, self.strata(ids), seed)

    def folds(self, graphs: int, count: int, seed: int) -> list[Fold]:
        """By time, the test parts are blocks of the later half, and each is predicted from all before it."""
        ids = np.arange(graphs)
        if self.times is None:
            part = self.deal(ids, count, seed)
        else:
            part = np.searchsorted(_cuts(self.times, 0.5 + np.arange(count) / count / 2), self.times, "right") - 1
        known = [ids[part != n if self.times is None else part < n] for n in range(count)]
        return [Fold(*self.holdout(known[n], derive_seed("inner", seed, n)), ids[part == n]) for n in range(count)]

    def deal(self, ids: np.ndarray, count: int, seed: int) -> np.ndarray:
        """For each of `ids`, which of `count` parts it falls in."""
        random, strata = np.random.RandomState(derive_seed("folds", seed)), self.strata(ids)
        if self.groups is not None:
            return _deal_groups(strata, self.groups[ids], count, random)
        order, part = random.permutation(len(ids)), np.empty(len(ids), int)
        part[order[np.argsort(strata[order], kind="stable")]] = np.arange(len(ids)) % count
        return part


def stratified_holdout(ids: np.ndarray, y: np.ndarray, seed: int) -> Parts:
    """Split `ids`, whose classes are `y`, 90/10 with the smaller part rounded up."""
    order = np.random.RandomState(seed).permutation(len(ids))
    place = np.empty(len(ids))  # how far through its own class each graph stands, from 0 to 1
    for label in np.unique(y):
        members = np.flatnonzero(y[order] == label)
        place[members] = (np.arange(len(members)) + 0.5) / len(members)
    ranked = ids[order[np.argsort(place, kind="stable")]]
    held_out = -(-len(ids) // 10)
    return np.sort(ranked[held_out:]), np.sort(ranked[:held_out])


def grouped_holdout(ids: np.ndarray, strata: np.ndarray, groups: np.ndarray, seed: int) -> Parts:
    """Hold out whole groups: a tenth of those of each stratum, where a group counts under its rarest one.

    A group that would fill over half the holdout is taken last, so that no one group decides a selection.
    """
    counts, group = _tally(strata, groups)
    sizes, rarest = counts.sum(axis=1), np.where(counts > 0, counts.sum(axis=0), np.inf).argmin(axis=1)
    order = np.random.RandomState(seed).permutation(len(sizes))
    order = order[np.argsort(np.maximum(sizes[order], len(ids) / 20), kind="stable")]
    held = np.zeros(len(sizes), bool)
    for stratum in np.unique(rarest):
        members = order[rarest[order] == stratum]
        held[members] = sizes[members].cumsum() - sizes[members] / 2 <= sizes[members].sum() / 10
        held[members[0]] |= len(members) > 1 and sizes[members[0]] <= len(ids) / 5
    held[order[0]] |= not held.any()
    return ids[~held[group]], ids[held[group]]


def _deal_groups(strata: np.ndarray, groups: np.ndarray, count: int, random: np.random.RandomState) -> np.ndarray:
    """From the largest down, each group joins the part that has least of what the group holds."""
    counts, group = _tally(strata, groups)
    counts = np.column_stack([counts, counts.sum(axis=1)])
    # Whole numbers, so that no machine rounds a tie in its own way.
    weights = (counts.sum(axis=0).max() // counts.sum(axis=0)).clip(max=1000) ** 2
    order = random.permutation(len(counts))
    load, part = np.zeros((count, counts.shape[1]), np.int64), np.empty(len(counts), int)
    for turn, each in enumerate(order[np.argsort(-counts[order, -1], kind="stable")]):
        part[each] = turn if turn < count else (load @ (counts[each] * weights)).argmin()
        load[part[each]] += counts[each]
    return part[group]


def _tally(strata: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The counts [groups, strata], and each graph's row in them."""
    group, stratum = (np.unique(values, return_inverse=True)[1] for values in (groups, strata))
    counts = np.zeros((group.max() + 1, stratum.max() + 1), np.int64)
    np.add.at(counts, (group, stratum), 1)
    return counts, group


def _cuts(times: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Distinct times, each with about that share of the graphs before it."""
    distinct, counts = np.unique(times, return_counts=True)
    before, turns = counts.cumsum() - counts, np.arange(len(shares))
    nearest = np.abs(before - shares[:, None] * len(times)).argmin(axis=1)
    least = 1 + (len(shares) > 1)  # a fold needs a time to train on and one to validate on
    return distinct[np.maximum.accumulate(nearest - turns).clip(least, len(distinct) - len(shares)) + turns]
