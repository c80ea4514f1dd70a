"""The graphlet kernel: Shervashidze et al. (2009)."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, islice, permutations

import numpy as np

from tenfold.core.digest import derive_seed
from tenfold.core.errors import ConfigError, require_integer
from tenfold.core.graphs import Graphs
from tenfold.models.counting import CountingKernel, Counts

SMALLEST, LARGEST = 3, 6


class Graphlets(CountingKernel):
    """Counts the subgraphs induced by 3…`size` nodes, connected or not, up to isomorphism. Labels are ignored.

    Each graph gives `samples` uniform subsets, shared evenly among the sizes; `None` takes every subset.
    """

    reads_labels = False

    def __init__(self, size: int, samples: int | None, seed: int = 0) -> None:
        if size not in range(SMALLEST, LARGEST + 1):
            raise ConfigError(f"A graphlet's size must be from {SMALLEST} to {LARGEST}, not {size!r}.")
        if samples is not None:
            require_integer("samples", samples, least=size - SMALLEST + 1)
        self.sizes, self.samples, self.seed = range(SMALLEST, size + 1), samples, seed

    def count(self, graphs: Graphs) -> Counts:
        found = [np.zeros((3, 0), np.int64)]
        for graph, n in enumerate(graphs.sizes):
            edges = graphs.edges[:, graphs.edge_ptr[graph] : graphs.edge_ptr[graph + 1]]
            # Sorted, because edges are. The last entry keeps every search within the array.
            codes = np.append(edges[0].astype(np.int64) * n + edges[1], n * n)
            for subsets in self._subsets(n, np.random.RandomState(derive_seed(self.seed, codes))):
                size = subsets.shape[1]
                u, v = np.triu_indices(size, 1)
                pairs = subsets[:, u] * n + subsets[:, v]
                adjacency_bits = (codes[np.searchsorted(codes, pairs)] == pairs) @ (1 << np.arange(len(u)))
                shapes, counts = np.unique(canonical_forms(size)[adjacency_bits], return_counts=True)
                found.append(np.stack([np.full(len(shapes), graph), shapes * (LARGEST + 1) + size, counts]))
        return Counts(*np.hstack(found))

    def _subsets(self, n: int, random: np.random.RandomState) -> Iterator[np.ndarray]:
        """Arrays [subsets, size] of distinct nodes."""
        for size in (size for size in self.sizes if size <= n):
            if self.samples is None:
                every = combinations(range(n), size)
                while chunk := list(islice(every, 100_000)):
                    yield np.array(chunk)
            else:
                yield _sample_subsets(n, size, len(range(size - SMALLEST, self.samples, len(self.sizes))), random)


def _sample_subsets(n: int, size: int, count: int, random: np.random.RandomState) -> np.ndarray:
    """Floyd's algorithm, for `count` subsets at once."""
    subsets = np.empty((count, size), np.int64)
    for place, top in enumerate(range(n - size, n)):
        drawn = random.randint(top + 1, size=count)
        subsets[:, place] = np.where((subsets[:, :place] == drawn[:, None]).any(axis=1), top, drawn)
    return subsets


@cache
def canonical_forms(size: int) -> np.ndarray:
    """For each graph on `size` nodes, written as a bit per pair, the smallest such number isomorphic to it."""
    u, v = np.triu_indices(size, 1)
    bit_of = np.zeros((size, size), np.int64)
    bit_of[u, v] = bit_of[v, u] = 1 << np.arange(len(u))
    orders = np.array(list(permutations(range(size))))
    moved_bits = bit_of[orders[:, u], orders[:, v]]
    forms = np.full(1 << len(u), -1)
    for graph in range(len(forms)):
        if forms[graph] < 0:
            forms[moved_bits @ (graph >> np.arange(len(u)) & 1)] = graph
    return forms
