"""Many graphs in a few flat arrays."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.files import cache_folder, cached_folder
from tenfold.core.segments import gather_segments, pointers

ARRAYS = ("node_ptr", "edge_ptr", "edges", "x", "node_labels", "edge_attr", "categories", "edge_categories", "text")


def _nothing() -> np.ndarray:
    return np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Graphs:
    """Simple undirected graphs, without their targets.

    Graph g owns the nodes `node_ptr[g]:node_ptr[g + 1]`, and edges likewise. Each edge is listed in both
    directions, sorted by source and then target, with nodes numbered from 0 within their graph.
    """

    node_ptr: np.ndarray  # [graphs + 1]
    edge_ptr: np.ndarray  # [graphs + 1]
    edges: np.ndarray  # [2, edges], int32
    x: np.ndarray  # [nodes, d]: what networks read
    node_labels: np.ndarray  # [nodes], int64: what kernels read
    edge_attr: np.ndarray  # [edges, d_edge]; d_edge may be 0
    # If given, each column of `x` or `edge_attr` indexes that many categories, and becomes one-hot only in a batch.
    categories: np.ndarray = field(default_factory=_nothing)
    edge_categories: np.ndarray = field(default_factory=_nothing)
    text: np.ndarray = field(default_factory=_nothing)  # the bytes of each molecule's SMILES, a line each
    extras: Mapping[str, np.ndarray] = field(default_factory=dict)  # more for networks: node.pos, edge.…, graph.…
    folder: Path | None = None  # where the arrays are mapped from

    def __len__(self) -> int:
        return len(self.node_ptr) - 1

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.node_ptr)

    @cached_property
    def edge_counts(self) -> np.ndarray:
        return np.diff(self.edge_ptr)

    @property
    def d_in(self) -> int:
        return int(self.categories.sum()) or self.x.shape[1]

    @property
    def d_edge(self) -> int:
        return int(self.edge_categories.sum()) or self.edge_attr.shape[1]

    @cached_property
    def smiles(self) -> list[str]:
        """Empty unless the graphs are molecules."""
        return from_lines(self.text)

    @cached_property
    def has_equal_inputs(self) -> bool:
        return bool((self.x == self.x[:1]).all())

    @cached_property
    def fingerprint(self) -> str:
        return digest(sorted(self.extras), *self.arrays().values())

    def node_inputs(self, nodes: np.ndarray) -> np.ndarray:
        return one_hot(self.x.take(nodes, axis=0), self.categories)

    def edge_inputs(self, edges: np.ndarray) -> np.ndarray:
        return one_hot(self.edge_attr.take(edges, axis=0), self.edge_categories)

    def graph_of_node(self) -> np.ndarray:
        return np.repeat(np.arange(len(self)), self.sizes)

    def edge_index(self) -> np.ndarray:
        """[2, edges], with nodes numbered across all graphs."""
        return self.edges + np.repeat(self.node_ptr[:-1], self.edge_counts)

    def neighbour_ptr(self) -> np.ndarray:
        """[nodes + 1]: the edges that leave node v are `ptr[v]:ptr[v + 1]`."""
        sources = self.edges[0] + np.repeat(self.node_ptr[:-1], self.edge_counts)  # half the memory of `edge_index`
        return pointers(np.bincount(sources, minlength=self.node_ptr[-1]))

    def take(self, ids: Sequence[int] | np.ndarray) -> "Graphs":
        node_ptr, nodes = gather_segments(self.node_ptr[ids], self.sizes[ids])
        edge_ptr, edges = gather_segments(self.edge_ptr[ids], self.edge_counts[ids])
        rows = {"node": nodes, "edge": edges, "graph": ids}
        return Graphs(
            node_ptr,
            edge_ptr,
            self.edges.take(edges, axis=1),
            self.x.take(nodes, axis=0),
            self.node_labels.take(nodes),
            self.edge_attr.take(edges, axis=0),
            self.categories,
            self.edge_categories,
            to_lines(self.smiles[index] for index in ids) if self.smiles else self.text,
            {name: values[rows[name.partition(".")[0]]] for name, values in self.extras.items()},
        )

    def with_edges(self, pairs: np.ndarray) -> "Graphs":
        """One graph's nodes, joined by `pairs` [edges, 2] alone."""
        joined = pack(self.sizes, pairs, np.zeros((len(self.x), 0)), self.node_labels)
        return replace(self, edge_ptr=joined.edge_ptr, edges=joined.edges, edge_attr=joined.edge_attr, folder=None)

    def followed_by(self, others: "Graphs") -> "Graphs":
        both = self, others
        joined = {n: np.concatenate([getattr(g, n) for g in both]) for n in ("x", "node_labels", "edge_attr", "text")}
        return replace(
            self,
            node_ptr=pointers(np.concatenate([each.sizes for each in both])),
            edge_ptr=pointers(np.concatenate([each.edge_counts for each in both])),
            edges=np.hstack([each.edges for each in both]),
            extras={name: np.concatenate([each.extras[name] for each in both]) for name in self.extras},
            folder=None,
            **joined,
        )

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: getattr(self, name) for name in ARRAYS} | dict(sorted(self.extras.items()))

    def save(self, folder: Path) -> None:
        for name, values in self.arrays().items():
            np.save(folder / f"{name}.npy", values)

    def __reduce__(self) -> tuple[Any, ...]:
        """Saved graphs travel to a worker as their folder's name."""
        return (_open_once, (self.folder,)) if self.folder else (from_arrays, (self.arrays(),))


def from_arrays(arrays: Mapping[str, np.ndarray], folder: Path | None = None) -> Graphs:
    extras = {name: values for name, values in arrays.items() if "." in name}
    return Graphs(**{name: arrays[name] for name in ARRAYS}, extras=extras, folder=folder)


def open_graphs(folder: Path) -> Graphs:
    """Map saved graphs into memory, so that all workers share one copy."""
    return from_arrays({path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}, folder)


def cached_graphs(kind: str, key: str, make: Callable[[], Graphs]) -> Graphs:
    """Mapped from the cache, where they are made once."""
    if not (folder := cache_folder() / kind / key).exists():
        graphs = make()
        with cached_folder(folder) as draft:
            graphs.save(draft)
    return open_graphs(folder)


@lru_cache(maxsize=8)
def _open_once(folder: Path) -> Graphs:
    return open_graphs(folder)


def to_lines(texts: Iterable[str]) -> np.ndarray:
    return np.frombuffer("".join(f"{text}\n" for text in texts).encode(), np.uint8)


def from_lines(text: np.ndarray) -> list[str]:
    return text.tobytes().decode().split("\n")[:-1]


def one_hot(indices: np.ndarray, categories: np.ndarray) -> np.ndarray:
    """A block of columns for each column of `indices`. Without `categories`, they are values and stay as they are."""
    if not len(categories):
        return indices
    expanded = np.zeros((len(indices), categories.sum()), np.float32)
    np.put_along_axis(expanded, indices + (categories.cumsum() - categories), 1, axis=1)
    return expanded


def pack(
    sizes: np.ndarray,
    pairs: np.ndarray,
    x: np.ndarray,
    node_labels: np.ndarray,
    pair_attr: np.ndarray | None = None,
    extras: Mapping[str, np.ndarray] | None = None,
) -> Graphs:
    """Graphs from node counts and [pairs, 2] node ids, numbered across all graphs.

    A pair may be listed in one direction or both, and repeatedly. Each direction takes the first row of `pair_attr`
    that lists it, or else its reverse's. Self-loops are dropped.
    """
    node_ptr, extras = pointers(sizes), dict(extras or {})
    n = max(int(node_ptr[-1]), 1)
    kept = pairs[:, 0] != pairs[:, 1]
    u, v = pairs[kept].T
    codes = np.concatenate([u.astype(np.int64) * n + v, v.astype(np.int64) * n + u])
    of_pairs = [name for name in extras if name.startswith("edge.")]
    if pair_attr is None and not of_pairs:
        codes.sort()
        codes = codes[np.diff(codes, prepend=-1) > 0]
    else:
        codes, first = np.unique(codes, return_index=True)
        rows = np.flatnonzero(kept)[first % max(len(u), 1)]
        extras |= {name: extras[name][rows] for name in of_pairs}
    edge_attr = np.zeros((len(codes), 0), np.float32) if pair_attr is None else pair_attr[rows]
    edge_ptr = np.searchsorted(codes, node_ptr * n)
    offsets = np.repeat(node_ptr[:-1], np.diff(edge_ptr))
    edges = np.stack([(ends - offsets).astype(np.int32) for ends in np.divmod(codes, n)])
    return Graphs(
        node_ptr, edge_ptr, edges, x.astype(np.float32), node_labels.astype(np.int64), edge_attr, extras=extras
    )
