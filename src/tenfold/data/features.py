"""From a dataset's files to the inputs of kernels and networks. Nothing is scaled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from tenfold.core.colours import refinements
from tenfold.core.digest import digest, scramble
from tenfold.core.errors import ConfigError, DataError
from tenfold.core.graphs import Graphs, one_hot, pack, to_lines
from tenfold.core.segments import segment_sums
from tenfold.data.raw import RawGraphs

# What networks read of each node, as a table's caption puts it.
FEATURES = {
    "labels": "node labels",
    "attributes": "node attributes",
    "labels+attributes": "node labels and attributes",
    "atoms": "OGB's atom features",
    "degree": "node degrees",
    "constant": "structure only",
    "struc2vec": "struc2vec embeddings",  # which `api.loading` fills in
}
# The same, where the dataset is one graph.
NODE_FEATURES = {
    "attributes": "node attributes",
    "shares": "node attributes that sum to 1",
    "standardised": "standardised node attributes",
    "identity": "structure only",
}
WIDEST_STORED = 128  # wider one-hot labels are kept as indices, and expanded batch by batch
WIDEST = 1 << 16
LARGEST_STORED = 1 << 29  # entries of a matrix of features


@dataclass(frozen=True)
class Block:
    """How the labels and attributes of nodes, or of edges, become columns."""

    values: list[list[int]]  # for each label, those of its values that get a column
    attributes: int
    indexed: bool  # stored as the values' places

    @classmethod
    def of(cls, labels: np.ndarray | None, attributes: np.ndarray | None, sizes: tuple[int, ...]) -> "Block":
        values = [] if labels is None else [list(range(size)) for size in sizes] or [*map(_values, labels.T)]
        width, extra = sum(map(len, values)), 0 if attributes is None else attributes.shape[1]
        indexed = bool(values) and not extra and (bool(sizes) or width > WIDEST_STORED)
        if labels is not None and (width > WIDEST or (not indexed and width * len(labels) > LARGEST_STORED)):
            raise DataError(
                f"The labels take {width:,} values in {len(labels):,} rows, which is over the limit. If they are "
                "measurements, make them attributes. If they are ids, remove them."
            )
        return cls(values, extra, indexed)

    @property
    def categories(self) -> np.ndarray:
        return np.array([len(values) for values in self.values] * self.indexed, np.int64)

    def encode(self, labels: np.ndarray | None, attributes: np.ndarray | None, of: str) -> np.ndarray | None:
        blocks = []
        if self.values:
            sizes = np.array([len(values) for values in self.values])
            places = self._places(_required(labels, len(sizes), f"{of} labels"), of)
            blocks.append(places if self.indexed else one_hot(places, sizes))
        if self.attributes:
            blocks.append(_required(attributes, self.attributes, f"{of} attributes").astype(np.float32))
        return np.hstack(blocks) if blocks else None

    def _places(self, labels: np.ndarray, of: str) -> np.ndarray:
        places = np.empty(labels.shape, np.min_scalar_type(-max(map(len, self.values)) - 1))
        for column, values in enumerate(map(np.array, self.values)):
            places[:, column] = np.searchsorted(values, labels[:, column]).clip(max=len(values) - 1)
            for label in labels[values[places[:, column]] != labels[:, column], column][:1]:
                raise DataError(
                    f"The {of} label {label} never occurred in training. Leave its graphs out, or fit again."
                )
        return places


@dataclass(frozen=True)
class Encoding:
    """All that is needed to give new graphs the columns of those that a model has learned from."""

    features: str  # never `auto`
    node_labels: int  # columns, which kernels read
    nodes: Block
    edges: Block
    one_hot: Sequence[int | None] = (None, None)  # see `RawGraphs`

    @classmethod
    def of(cls, raw: RawGraphs, features: str, dataset: str) -> "Encoding":
        features = _choose_features(raw, features, dataset)
        labels = raw.node_labels if "labels" in features or features == "atoms" else None
        return cls(
            features,
            0 if raw.node_labels is None else raw.node_labels.shape[1],
            Block.of(labels, raw.node_attributes if "attributes" in features else None, raw.categories),
            Block.of(raw.edge_labels, raw.edge_attributes, raw.edge_categories),
            raw.one_hot,
        )

    def for_kernels(self) -> "Encoding":
        """They can take a label that is new."""
        return replace(self, features="constant", nodes=Block([], 0, False))

    def apply(self, raw: RawGraphs) -> Graphs:
        nodes = int(raw.sizes.sum())
        labels = np.zeros(nodes, np.int64)
        if self.node_labels:
            labels = _one_label(_required(raw.node_labels, self.node_labels, "node labels"))
        of_pairs = self.edges.encode(raw.edge_labels, raw.edge_attributes, "edge")
        graphs = pack(raw.sizes, raw.pairs, np.ones((nodes, 1)), labels, of_pairs, raw.extras)
        x = self.nodes.encode(raw.node_labels, raw.node_attributes, "node")
        if self.features == "degree":
            x = np.diff(graphs.neighbour_ptr()).astype(np.float32)[:, None]
        return replace(
            graphs,
            x=graphs.x if x is None else x,
            categories=self.nodes.categories,
            edge_categories=self.edges.categories,
            text=to_lines(raw.smiles),
        )


def content_digest(raw: RawGraphs, graphs: Graphs, y: np.ndarray) -> str:
    """Identifies a dataset however it was archived, its edges listed or each graph's nodes numbered."""
    labels = graphs.node_labels.astype(np.uint64)
    for column in [] if raw.node_attributes is None else raw.node_attributes.T:
        labels = scramble(labels) + np.ascontiguousarray(column).view(np.uint32)
    *_, colours = islice(refinements(graphs, labels), 3)
    return digest(segment_sums(colours, graphs.node_ptr), y)


def _choose_features(raw: RawGraphs, features: str, dataset: str) -> str:
    """`auto` is all that the nodes carry, or their degree if they carry nothing."""
    has = {"labels": raw.node_labels is not None, "attributes": raw.node_attributes is not None}
    best = "atoms" if raw.molecular else "+".join(name for name in has if has[name]) or "degree"
    for name in features.split("+"):
        if not (has | {"atoms": raw.molecular}).get(name, True):
            raise ConfigError(f"dataset.features={features}, but {dataset} has no node {name}. Try {best}.")
    return best if features == "auto" else features


def _required(values: np.ndarray | None, columns: int, what: str) -> np.ndarray:
    if values is None or values.shape[1] != columns:
        found = 0 if values is None else values.shape[1]
        raise DataError(
            f"The model learned from {columns} columns of {what}, but these graphs have {found}. Give the same."
        )
    return values


def _one_label(columns: np.ndarray) -> np.ndarray:
    """Several labels on a node count as one: their combination, which is the same in any set of graphs."""
    label = columns[:, 0].astype(np.int64)
    for column in columns.T[1:]:
        label = (scramble(label) + column.astype(np.uint64)).view(np.int64)
    return label


def _values(labels: np.ndarray) -> list[int]:
    """Each value in the labels' range, as published; only those that occur if most do not."""
    values: list[int] = np.unique(labels).tolist() or [0]
    return list(range(values[0], values[-1] + 1)) if values[-1] - values[0] < 2 * len(values) else values


def parse_encoding(plain: dict[str, Any]) -> Encoding:
    blocks: dict[str, Any] = {part: Block(**plain[part]) for part in ("nodes", "edges")}
    return Encoding(**plain | blocks)
