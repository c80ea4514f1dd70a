"""Many graphs in a few flat arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from tenfold.core.digest import digest

ARRAYS = ("node_ptr", "edge_ptr", "edges", "x", "node_labels", "edge_attr")


@dataclass(frozen=True, eq=False)
class Graphs:
    """Simple undirected graphs, without their targets.

    Graph g owns the nodes `node_ptr[g]:node_ptr[g + 1]`, and edges likewise. Each edge is listed in both
    directions, sorted by source and then target, with nodes numbered from 0 within their graph.
    """

    node_ptr: np.ndarray  # [graphs + 1]
    edge_ptr: np.ndarray  # [graphs + 1]
    edges: np.ndarray  # [2, edges], int32
    x: np.ndarray  # [nodes, d], float32: what networks read
    node_labels: np.ndarray  # [nodes], int64: what kernels read
    edge_attr: np.ndarray  # [edges, d_edge], float32; d_edge may be 0
    folder: Path | None = None  # where the arrays are mapped from

    def __len__(self) -> int:
        return len(self.node_ptr) - 1

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.node_ptr)

    @cached_property
    def edge_counts(self) -> np.ndarray:
        return np.diff(self.edge_ptr)

    @cached_property
    def has_equal_inputs(self) -> bool:
        return bool((self.x == self.x[:1]).all())

    @cached_property
    def fingerprint(self) -> str:
        return digest(*(getattr(self, name) for name in ARRAYS))

    def graph_of_node(self) -> np.ndarray:
        return np.repeat(np.arange(len(self)), self.sizes)

    def edge_index(self) -> np.ndarray:
        """[2, edges], with nodes numbered across all graphs."""
        return self.edges + np.repeat(self.node_ptr[:-1], self.edge_counts)

    def neighbour_ptr(self) -> np.ndarray:
        """[nodes + 1]: the edges that leave node v are `ptr[v]:ptr[v + 1]`."""
        sources = self.edges[0] + np.repeat(self.node_ptr[:-1], self.edge_counts)
        return pointers(np.bincount(sources, minlength=self.node_ptr[-1]))

    def take(self, ids: Sequence[int] | np.ndarray) -> "Graphs":
        node_ptr, nodes = gather_segments(self.node_ptr[ids], self.sizes[ids])
        edge_ptr, edges = gather_segments(self.edge_ptr[ids], self.edge_counts[ids])
        return Graphs(
            node_ptr,
            edge_ptr,
            self.edges.take(edges, axis=1),
            self.x.take(nodes, axis=0),
            self.node_labels.take(nodes),
            self.edge_attr.take(edges, axis=0),
        )

    def save(self, folder: Path) -> None:
        for name in ARRAYS:
            np.save(folder / f"{name}.npy", getattr(self, name))

    def __reduce__(self) -> tuple[Any, ...]:
        """Saved graphs travel to a worker as their folder's name."""
        if self.folder:
            return _open_once, (self.folder,)
        return Graphs, tuple(getattr(self, name) for name in ARRAYS)


def open_graphs(folder: Path) -> Graphs:
    """Map saved graphs into memory, so that all workers share one copy."""
    arrays = {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in ARRAYS}
    return Graphs(**arrays, folder=folder)


@lru_cache(maxsize=8)
def _open_once(folder: Path) -> Graphs:
    return open_graphs(folder)


def pointers(counts: Iterable[int] | np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(np.asarray(counts, np.int64))])


def gather_segments(starts: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lay the ranges `starts[i] + (0…counts[i])` end to end: their new pointers, and their elements."""
    ptr = pointers(counts)
    return ptr, np.arange(ptr[-1]) + np.repeat(starts - ptr[:-1], counts)


def pack(
    sizes: np.ndarray, pairs: np.ndarray, x: np.ndarray, node_labels: np.ndarray, pair_attr: np.ndarray | None = None
) -> Graphs:
    """Graphs from node counts and [pairs, 2] node ids, numbered across all graphs.

    A pair may be listed in one direction or both, and repeatedly; its first row of `pair_attr` counts.
    Self-loops are dropped.
    """
    node_ptr = pointers(sizes)
    n = max(int(node_ptr[-1]), 1)
    kept = pairs[:, 0] != pairs[:, 1]
    u, v = pairs[kept].T
    codes = np.concatenate([u.astype(np.int64) * n + v, v.astype(np.int64) * n + u])
    if pair_attr is None:
        codes.sort()
        codes = codes[np.diff(codes, prepend=-1) > 0]
        edge_attr = np.zeros((len(codes), 0))
    else:
        codes, first = np.unique(codes, return_index=True)
        edge_attr = pair_attr[kept][first % max(len(u), 1)]
    edge_ptr = np.searchsorted(codes, node_ptr * n)
    offsets = np.repeat(node_ptr[:-1], np.diff(edge_ptr))
    edges = np.stack([(ends - offsets).astype(np.int32) for ends in np.divmod(codes, n)])
    return Graphs(
        node_ptr, edge_ptr, edges, x.astype(np.float32), node_labels.astype(np.int64), edge_attr.astype(np.float32)
    )
