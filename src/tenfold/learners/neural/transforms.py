"""PyG transforms: once over a dataset without its labels, or afresh over each training batch."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import torch

from tenfold.core.building import TARGET, build, build_checked, check_arguments, locate, target_modules
from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError, one_line
from tenfold.core.foreign import STANDARD, extras_of
from tenfold.core.graphs import Graphs, cached_graphs
from tenfold.core.nested import as_list
from tenfold.core.segments import chunks, pointers
from tenfold.core.source import fingerprint_modules, versions
from tenfold.learners.neural.batches import cut
from tenfold.models.batch import Batch

Transform = Callable[[Any], Any]  # of a `Data`
AT_ONCE = 1024


def build_transform(key: str, spec: Any) -> Transform:
    """One `_target_`, or a list of them to apply in order. Each is a class, or a function of a `Data`."""
    steps = [build_checked(key, each) if _is_class(each) else _function(key, each) for each in as_list(spec)]
    return lambda data: reduce(lambda each, step: step(each), steps, data)


def prepared(graphs: Graphs, pre_transform: Any, categories: str, *, cache: bool = True) -> Graphs:
    """The graphs as a network is to see them."""
    plain = graphs
    if categories == "indices" and (len(graphs.categories) or len(graphs.edge_categories)):
        plain = replace(graphs, categories=graphs.categories[:0], edge_categories=graphs.categories[:0], folder=None)
    if plain is graphs and not pre_transform:
        return graphs
    if not cache:
        return _pre_transformed(plain, pre_transform)
    code = fingerprint_modules([__name__, *target_modules(pre_transform)])
    key = digest(graphs.fingerprint, pre_transform, categories, code, versions())
    return cached_graphs("transformed", key, lambda: _pre_transformed(plain, pre_transform))


def transformed(batch: Batch, transform: Transform) -> Batch:
    graphs = _from_data([transform(data) for data in batch.to("cpu").to_data_list()])
    return cut(graphs, np.arange(len(graphs)), str(batch.x.device))


def seed_everything(seed: int) -> None:
    torch.manual_seed(seed)
    np.random.seed(seed)
    random.seed(seed)


def _pre_transformed(graphs: Graphs, spec: Any) -> Graphs:
    if not spec:
        return graphs
    transform = build_transform("model.pre_transform", spec)
    found: list[Any] = []
    for ids in chunks(len(graphs), AT_ONCE):
        for data in cut(graphs, ids).to_data_list():
            seed_everything(0)  # a graph's result must not depend on those before it
            try:
                found.append(transform(data))
            except Exception as error:  # the user's code may raise anything
                raise ConfigError(
                    f"model.pre_transform fails on graph {len(found)} ({one_line(error)}). Mend it."
                ) from error
    return _from_data(found)


def _from_data(found: Sequence[Any]) -> Graphs:
    """As they are, so that a transform may add self-loops or directed edges."""
    if not all(hasattr(data, "edge_index") and data.x is not None for data in found):
        raise ConfigError("A transform must return a Data with x and edge_index. End it with `return data`.")
    extras = extras_of(found)
    for key in set(found[0].keys()) - STANDARD - {name.partition(".")[2] for name in extras}:
        raise ConfigError(f"A transform added {key!r}, which cannot be batched. Give it a row per node, edge or graph.")
    x, edges = torch.cat([data.x for data in found]), torch.cat([data.edge_index for data in found], dim=1)
    attributes = [data.edge_attr for data in found if data.edge_attr is not None]
    edge_attr = torch.cat(attributes) if attributes else torch.zeros(edges.shape[1], 0)
    if len(edge_attr) != edges.shape[1]:
        raise ConfigError("A transform changed edge_index but not edge_attr. Change both, or set edge_attr to None.")
    x, edge_attr = (each[:, None] if each.ndim == 1 else each for each in (x, edge_attr))
    node_ptr, edge_ptr = pointers([len(data.x) for data in found]), pointers([data.num_edges for data in found])
    labels = np.zeros(len(x), np.int64)
    return Graphs(
        node_ptr, edge_ptr, edges.int().numpy(), x.detach().numpy(), labels, edge_attr.detach().numpy(), extras=extras
    )


def _is_class(spec: Any) -> bool:
    return not isinstance(spec, dict) or TARGET not in spec or isinstance(locate(spec[TARGET]), type)


def _function(key: str, spec: Any) -> Transform:
    check_arguments(key, spec)
    return lambda data: build(spec, data)
