"""From one graph to the task of predicting its nodes or its links."""

from dataclasses import replace

import numpy as np

from tenfold.core.errors import ConfigError, require_choice
from tenfold.core.graphs import Graphs, cached_graphs, pack
from tenfold.core.metrics import METRICS, metric_for, proper_name
from tenfold.core.targets import Scale, Targets
from tenfold.core.task import Task
from tenfold.data.dataset import Dataset, usual_metric
from tenfold.data.edge_list import read_edge_list
from tenfold.data.features import NODE_FEATURES, Block, Encoding
from tenfold.data.links import distinct_edges, split_links
from tenfold.data.planetoid import read_planetoid
from tenfold.data.raw import OneGraph, self_loop_warnings
from tenfold.data.spec import DatasetSpec
from tenfold.data.splits import choose_folds, fold_warnings

LINKS = Targets("binary", ("link",), (("no", "yes"),))


def load_one_graph(spec: DatasetSpec, level: str, splits: int = 10) -> Dataset:
    require_choice("dataset.features", spec.features, ["auto", *NODE_FEATURES])
    metric = proper_name(spec.metric)
    graph = read_planetoid(spec) if spec.reader == "planetoid" else read_edge_list(spec, needs_targets=level == "nodes")
    features, edges = _choose_features(graph, spec, level), distinct_edges(graph.pairs)
    if level == "links":
        if spec.folds != "auto":
            raise ConfigError("Links are split by the protocol. Remove dataset.folds; dataset.fold_seed redraws them.")
        if spec.task != "auto" or spec.positive is not None:
            raise ConfigError("dataset.task and dataset.positive are not read for links. Remove them.")
        if METRICS[metric := "roc_auc" if metric == "auto" else metric].reads != "score":
            raise ConfigError("Links are ranked, not classified. Use metric=roc_auc or metric=average_precision.")
        pairs, linked, folds = split_links(len(graph.nodes), edges, splits, spec.fold_seed)
        nodes = _graphs(graph, edges[:0], np.arange(len(graph.nodes)), features)
        task = Task(nodes, linked[:, None].astype(np.float32), LINKS, METRICS[metric], level=level, pairs=pairs)
        names, origin = graph.nodes, f"{splits} splits of the edges, 85/5/10 (fold seed {spec.fold_seed})"
    else:
        assert graph.labelled is not None and graph.y is not None and graph.targets
        order = np.append(graph.labelled, np.setdiff1d(np.arange(len(graph.nodes)), graph.labelled))
        chosen = metric_for(graph.targets, usual_metric(graph.targets) if metric == "auto" else metric)
        task = Task(_graphs(graph, edges, order, features), graph.y, graph.targets, chosen, level=level)
        split = {part: np.flatnonzero(np.isin(graph.labelled, nodes)) for part, nodes in graph.split.items()}
        folds, origin = choose_folds(spec, task, split, features)
        names = [graph.nodes[node] for node in graph.labelled]

    return Dataset(
        name=graph.name,
        spec=spec,
        task=task,
        ids=names,
        folds=folds,
        fold_origin=origin,
        encoding=Encoding(features, 0, Block([], task.graphs.d_in, False), Block([], 0, False)),
        carries=[],
        twins=np.arange(len(task.y)),
        left_out={},
        warnings=graph.warnings + ([] if spec.expect else self_loop_warnings(graph.pairs)),
        fold_remarks=fold_warnings(task, folds),
    )


def _choose_features(graph: OneGraph, spec: DatasetSpec, level: str) -> str:
    if graph.x is None and spec.features not in ("auto", "identity"):
        raise ConfigError(f"dataset.features={spec.features}, but {graph.name} has no node attributes. Try identity.")
    usual = "standardised" if spec.reader == "edges" else "shares" if level == "nodes" else "attributes"
    return "identity" if graph.x is None else usual if spec.features == "auto" else spec.features


def _graphs(graph: OneGraph, edges: np.ndarray, order: np.ndarray, features: str) -> Graphs:
    """With its nodes in that `order`."""
    size, x = np.array([len(order)]), np.zeros((len(order), 0)) if graph.x is None else graph.x[order]
    if features == "shares":
        totals = np.abs(x).sum(axis=1, keepdims=True)
        x = x / np.where(totals > 0, totals, 1)
    elif features == "standardised":  # flags stay as they are, and so sparse
        x = np.where(((x == 0) | (x == 1)).all(axis=0), x, Scale.of(x).apply(x))
    packed = pack(size, np.argsort(order)[edges], x, np.zeros(len(order), int))
    if features == "identity":
        packed = replace(packed, x=np.arange(len(order))[:, None], categories=size)
    return cached_graphs("graphs", packed.fingerprint, lambda: packed)
