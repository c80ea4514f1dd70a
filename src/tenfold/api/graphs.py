"""Graphs from Python as a dataset."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tenfold.core.errors import DataError
from tenfold.data.molecules import numbered_groups
from tenfold.data.objects import from_networkx, from_pyg, is_directed, target_table
from tenfold.data.stored import store

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GraphSet:
    """Pass it wherever a dataset's name goes. On the command line it is `dataset=graphs dataset.path=PATH`."""

    name: str
    path: Path


def from_graphs(
    graphs: Iterable[Any],
    y: Sequence[Any] | None = None,
    *,
    name: str | None = None,
    ids: Sequence[object] | None = None,
    groups: Sequence[object] | None = None,
    label: str = "label",
    attributes: str = "x",
    path: str | Path | None = None,
) -> GraphSet:
    """A dataset from a PyG dataset, or from a list of `Data` or of NetworkX graphs.

    `y` is by default each graph's own. No split parts graphs with equal `groups`. `label` and `attributes` name the
    data of NetworkX's nodes and edges. It is written to `path`, or else to the cache.
    """
    own_name = getattr(graphs, "name", None)
    name = name or (own_name if isinstance(own_name, str) and own_name else "graphs")
    listed = [] if hasattr(graphs, "edge_index") and not hasattr(graphs, "len") else list(graphs)
    if listed and all(hasattr(graph, "edge_index") for graph in listed):
        raw, own_y = from_pyg(listed)
        directed = is_directed(raw)
    elif listed and all(hasattr(graph, "adjacency") for graph in listed):
        raw, own_y = from_networkx(listed, label, attributes)
        directed = any(graph.is_directed() for graph in listed)
    else:
        raise DataError(
            "A dataset is a name, a PyG dataset, or a list of Data or of NetworkX graphs. Give one of those."
        )
    if directed:
        log.warning("%s has directed edges, which are taken in both directions.", name)

    if isinstance(y, Mapping):
        raise DataError("y is a mapping. Give the targets as a list, in the order of the graphs.")
    per_graph = {}
    if y is not None or any(each is not None for each in own_y):
        per_graph["y"] = target_table(own_y if y is None else getattr(y, "values", y) if hasattr(y, "iloc") else y)
    if ids is not None:
        per_graph["ids"] = np.array([*map(str, ids)])
    if groups is not None:
        per_graph["groups"] = numbered_groups([*map(str, groups)])
    for key, values in per_graph.items():
        if len(values) != len(listed):
            raise DataError(f"There are {len(listed)} graphs, but {key} has {len(values)} entries. Give one for each.")
    targets = [*map(str, getattr(y, "columns", []))]
    return GraphSet(name, store(name, raw, per_graph, targets, Path(path).expanduser().absolute() if path else None))
