"""Kernels that are dot products of sparse counts."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tenfold.core.graphs import Graphs

# A pattern in more than this share of the graphs is cheaper to multiply densely.
COMMON = 1 / 24
DENSE_COLUMNS = 2048  # at a time


class Counts(NamedTuple):
    """Graph `graph[i]` holds `pattern[i]`, `times[i]` times. Repeated entries add up.

    A pattern's name depends on the pattern alone, so a graph's counts never depend on the other graphs.
    """

    graph: np.ndarray
    pattern: np.ndarray
    times: np.ndarray


class CountingKernel(ABC):
    @abstractmethod
    def count(self, graphs: Graphs) -> Counts: ...

    def features(self, graphs: Graphs) -> sparse.csc_array:
        """[graphs, the patterns that occur]"""
        counts = self.count(graphs)
        patterns, column = np.unique(counts.pattern, return_inverse=True)
        entries = counts.times.astype(np.float64), (counts.graph, column)
        return sparse.csc_array(entries, shape=(len(graphs), len(patterns)))

    def gram(self, graphs: Graphs) -> np.ndarray:
        """[graphs, graphs], not normalised."""
        features = self.features(graphs)
        is_common = np.diff(features.indptr) > COMMON * len(graphs)
        rare, common = features[:, ~is_common], features[:, is_common]
        gram: np.ndarray = (rare.tocsr() @ rare.T).toarray()
        for start in range(0, common.shape[1], DENSE_COLUMNS):
            block = common[:, start : start + DENSE_COLUMNS].toarray()
            gram += block @ block.T
        return gram
