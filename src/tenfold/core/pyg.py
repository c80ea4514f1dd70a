"""What PyG's `Data` objects carry beside their standard attributes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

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
