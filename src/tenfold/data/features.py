"""From a dataset's files to the inputs of kernels and networks. Nothing is scaled."""

from dataclasses import replace
from itertools import islice

import numpy as np

from tenfold.core.colours import refinements
from tenfold.core.digest import digest, scramble, segment_sums
from tenfold.core.errors import ConfigError
from tenfold.core.graphs import Graphs, pack
from tenfold.data.tu import RawGraphs

# What networks read of each node, as a table's caption puts it.
FEATURES = {
    "labels": "node labels",
    "attributes": "node attributes",
    "labels+attributes": "node labels and attributes",
    "degree": "node degrees",
    "constant": "structure only",
}


def choose_features(raw: RawGraphs, features: str, dataset: str) -> str:
    """`auto` is all that the nodes carry, or their degree if they carry nothing."""
    parts = {"labels": raw.node_labels, "attributes": raw.node_attributes}
    best = "+".join(name for name, values in parts.items() if values is not None) or "degree"
    for name in features.split("+"):
        if name in parts and parts[name] is None:
            raise ConfigError(f"dataset.features={features}, but {dataset} has no node {name}. Try {best}.")
    return best if features == "auto" else features


def featurise(raw: RawGraphs, features: str) -> Graphs:
    nodes = int(raw.sizes.sum())
    labels = np.zeros(nodes) if raw.node_labels is None else _one_label(raw.node_labels)
    graphs = pack(raw.sizes, raw.pairs, np.ones((nodes, 1)), labels, _join(raw.edge_labels, raw.edge_attributes))
    if features == "degree":
        return replace(graphs, x=np.diff(graphs.neighbour_ptr()).astype(np.float32)[:, None])
    x = _join(
        raw.node_labels if "labels" in features else None, raw.node_attributes if "attributes" in features else None
    )
    return graphs if x is None else replace(graphs, x=x)


def content_digest(raw: RawGraphs, graphs: Graphs) -> str:
    """Identifies a dataset however it was archived, its edges listed or each graph's nodes numbered."""
    labels = graphs.node_labels.astype(np.uint64)
    for column in [] if raw.node_attributes is None else raw.node_attributes.T:
        labels = scramble(labels) + np.ascontiguousarray(column).view(np.uint32)
    *_, colours = islice(refinements(graphs, labels), 3)
    return digest(segment_sums(colours, graphs.node_ptr), raw.y)


def _one_label(columns: np.ndarray) -> np.ndarray:
    """Several labels on a node count as one: their combination."""
    return columns[:, 0] if columns.shape[1] == 1 else np.unique(columns, axis=0, return_inverse=True)[1].ravel()


def _join(labels: np.ndarray | None, attributes: np.ndarray | None) -> np.ndarray | None:
    blocks = [] if labels is None else [_one_hot(column) for column in labels.T]
    blocks += [] if attributes is None else [attributes]
    return np.hstack(blocks) if blocks else None


def _one_hot(labels: np.ndarray) -> np.ndarray:
    """A column for each value in the labels' range, as published; only for those that occur if most do not."""
    values = np.unique(labels)
    if len(values) and int(values[-1]) - int(values[0]) < 2 * len(values):
        values = np.arange(values[0], values[-1] + 1)
    one_hot: np.ndarray = (labels[:, None] == values).astype(np.float32)
    return one_hot
