"""Graphs as PyG and GraKeL hold them, without importing either."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tenfold.core.graphs import Graphs

STANDARD = {"x", "edge_index", "edge_attr", "y", "num_nodes", "batch", "ptr"}


def extras_of(graphs: Sequence[Any]) -> dict[str, np.ndarray]:
    """The other tensors that all have, as `Graphs.extras`: those with a row per node, per edge or per graph."""
    found = {}
    for key in sorted(set(graphs[0].keys()) - STANDARD):
        tensors: list[Any] = [getattr(graph, key, None) for graph in graphs]
        if "index" in key or not all(hasattr(each, "detach") and not each.is_sparse for each in tensors):
            continue
        arrays = [np.atleast_1d(each.detach().cpu().numpy()) for each in tensors]
        counts = {"node": [g.num_nodes for g in graphs], "edge": [g.num_edges for g in graphs]}
        levels = [level for level in counts if counts[level] == [*map(len, arrays)]]
        if levels and len({array.shape[1:] for array in arrays}) == 1:
            found[f"{levels[-1 if 'edge' in key else 0]}.{key}"] = np.concatenate(arrays)
        elif len({array.shape for array in arrays}) == 1:
            found[f"graph.{key}"] = np.stack(arrays)
    return found


def as_lists(graphs: Graphs) -> list[list[Any]]:
    """GraKeL's input: [adjacency matrix, node labels, edge labels]. With edge sets it would lose isolated nodes."""
    kinds = np.zeros(len(graphs.edge_attr), int)
    if graphs.d_edge:
        kinds = np.unique(graphs.edge_attr, axis=0, return_inverse=True)[1].ravel()
    found = []
    for index, size in enumerate(graphs.sizes):
        nodes, edges = (slice(*ptr[index : index + 2]) for ptr in (graphs.node_ptr, graphs.edge_ptr))
        adjacency = np.zeros((size, size))
        adjacency[tuple(graphs.edges[:, edges])] = 1
        of_edges = dict(zip(map(tuple, graphs.edges[:, edges].T.tolist()), kinds[edges].tolist(), strict=True))
        found.append([adjacency, dict(enumerate(graphs.node_labels[nodes].tolist())), of_edges])
    return found
