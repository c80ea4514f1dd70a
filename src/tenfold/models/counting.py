"""Kernels that are dot products of sparse counts."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import reduce
from operator import iadd
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tenfold.core.digest import paired
from tenfold.core.graphs import Graphs
from tenfold.core.segments import chunks

# A pattern in more than this share of the graphs is cheaper to multiply densely.
COMMON = 1 / 24
DENSE_COLUMNS = 2048  # at a time
FEW = 128  # patterns, which are all multiplied densely
AT_ONCE = 8192  # graphs


class Counts(NamedTuple):
    """Graph `graph[i]` holds `pattern[i]`, `times[i]` times. Repeated entries add up.

    A pattern's name depends on the pattern alone, so a graph's counts never depend on the other graphs.
    """

    graph: np.ndarray
    pattern: np.ndarray
    times: np.ndarray

    def added_up(self) -> "Counts":
        """With one entry for each pattern of each graph."""
        names = paired(self.pattern, self.graph)
        order = np.argsort(names)
        starts = np.flatnonzero(np.r_[True, np.diff(names[order]) != 0][: len(order)])
        first = order[starts]
        return Counts(self.graph[first], self.pattern[first], np.add.reduceat(self.times[order], starts))


def joined(parts: Iterable[Counts]) -> Counts:
    return Counts(*map(np.concatenate, zip(*parts, strict=True)))


class CountingKernel(ABC):
    @abstractmethod
    def count(self, graphs: Graphs) -> Counts: ...

    def features(self, graphs: Graphs) -> sparse.csc_array:
        """[graphs, the patterns that occur]"""
        counts = self.count(graphs)
        patterns, column = np.unique(counts.pattern, return_inverse=True)
        entries = counts.times.astype(np.float64), (counts.graph, column)
        return sparse.csc_array(entries, shape=(len(graphs), len(patterns)))

    def unit_features(self, graphs: Graphs, patterns: np.ndarray | None = None) -> tuple[sparse.csr_array, np.ndarray]:
        """Rows of length 1, in the columns of `patterns` or of all that occur; and those patterns."""
        parts = []  # a few graphs at a time, because counts take far less room once they are added up
        for ids in chunks(len(graphs), AT_ONCE):
            counts = self.count(graphs.take(ids))
            own, column = np.unique(counts.pattern, return_inverse=True)
            part = sparse.csr_array((counts.times.astype(np.float64), (counts.graph, column)), (len(ids), len(own)))
            part.data /= np.sqrt(part.power(2).sum(axis=1)).repeat(np.diff(part.indptr))
            parts.append((part, own))
        if patterns is None:
            # With counts, NumPy sorts. Without, it hashes, which for this many is a hundred times slower.
            patterns, _ = np.unique(np.concatenate([own for _, own in parts]), return_counts=True)

        def in_columns(part: sparse.csr_array, own: np.ndarray) -> sparse.csr_array:
            place = np.searchsorted(patterns, own).clip(max=len(patterns) - 1).astype(np.int32)
            part = part[:, known := patterns[place] == own]
            entries = part.data, place[known][part.indices], part.indptr.astype(np.int32)
            return sparse.csr_array(entries, (part.shape[0], len(patterns)))

        return sparse.vstack([in_columns(*parts.pop(0)) for _ in range(len(parts))], format="csr"), patterns

    def gram(self, graphs: Graphs) -> np.ndarray:
        """[graphs, graphs], not normalised."""
        features = self.features(graphs)
        is_common = (np.diff(features.indptr) > COMMON * len(graphs)) | (features.shape[1] < FEW)
        rare, common = features[:, ~is_common], features[:, is_common]
        blocks = (common[:, n : n + DENSE_COLUMNS].toarray() for n in range(0, common.shape[1] or 1, DENSE_COLUMNS))
        # Given a matrix and its own transpose, NumPy computes half and mirrors it, which pays only for many columns.
        products = (block @ (block.copy() if block.shape[1] < FEW else block).T for block in blocks)
        gram: np.ndarray = reduce(iadd, products)
        if rare.nnz:
            gram += (rare.tocsr() @ rare.T).toarray()
        return gram
