"""Describing a dataset, and auditing it for graphs that Weisfeiler-Leman cannot tell apart."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from tenfold.api.composing import compose_dataset
from tenfold.api.options import Datasets, Options, expand
from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError
from tenfold.core.metrics import METRICS
from tenfold.core.schema import parse
from tenfold.core.wording import some
from tenfold.data.columns import NoTargetError
from tenfold.data.dataset import Dataset, load_dataset
from tenfold.data.one_graph import load_one_graph
from tenfold.data.spec import DatasetSpec


@dataclass(frozen=True)
class Audit:
    """Two graphs are *twins* if colour refinement on their node labels never tells them apart."""

    dataset: str
    graphs: int
    nodes: tuple[int, float, int]  # per graph: the least, the mean and the most
    edges: tuple[int, float, int]
    features: str
    feature_columns: int
    task: str
    metric: str
    classes: dict[str, int]  # of several targets, each one's positives
    ranges: dict[str, tuple[float, float, float]]  # of each target of a regression: the least, the mean and the most
    majority: float  # the score of always answering the commonest class, or the mean
    folds: str
    with_twin: int
    twin_groups: int
    conflicting: int  # graphs with a twin of another class or value
    ceiling: float | None  # the accuracy over the whole dataset that no model exceeds if it treats twins alike
    test_with_twin_in_training: int  # each graph is a test graph at most once
    remarks: list[str]
    level: str  # graphs, sets, nodes or links
    examples: int  # of those

    def __str__(self) -> str:
        def share(count: int) -> str:
            return f"{count} ({100 * count / self.examples:.1f}%)"

        metric = METRICS[self.metric]
        lines = {
            "graphs": str(self.graphs),
            "nodes per graph": "{0} to {2}, mean {1:.2f}".format(*self.nodes),
            "edges per graph": "{0} to {2}, mean {1:.2f}".format(*self.edges),
            "networks read": f"{self.features}, width {self.feature_columns}",
            "task": self.task,
            "classes": some((f"{name}: {share(count)}" for name, count in self.classes.items()), 12),
            "values": some(
                (f"{name}: {a:.4g} to {c:.4g}, mean {b:.4g}" for name, (a, b, c) in self.ranges.items()), 12
            ),
            "majority score": f"{metric.show(self.majority)} ({metric.title})",
            "folds": self.folds,
            "graphs with a twin": f"{share(self.with_twin)}, in {self.twin_groups} groups",
            "with a twin of another class": share(self.conflicting),
            "test graphs with a twin in training": share(self.test_with_twin_in_training),
            "best accuracy if twins get one answer": "" if self.ceiling is None else f"{self.ceiling:.1f}",
        }
        key = ["  Twins are graphs that Weisfeiler-Leman cannot tell apart by structure and node labels."]
        if self.level == "sets":
            key = ["  Twins are sets of the same elements."]
            lines = {
                n.replace("graph", "set").replace("nodes", "elements"): v for n, v in lines.items() if "edge" not in n
            }
        elif self.level != "graphs":
            key, lines = (
                [],
                {name: value for name, value in lines.items() if "graph" not in name and "twin" not in name},
            )
            lines = {"nodes": str(self.nodes[0]), "edges": str(self.edges[0])} | lines
            lines |= {"classes": "", "majority score": ""} if self.level == "links" else {}
        filled = (f"  {name:39}{value}" for name, value in lines.items() if value)
        return "\n".join([self.dataset, *filled, *key, *(f"  Note: {remark}." for remark in self.remarks)])


def audit(dataset: Datasets = None, **options: Unpack[Options]) -> list[Audit]:
    """Describe each dataset: its sizes, its classes and its twins."""
    sweep, configs = expand(dataset, None, options), {}
    for request in sweep.requests:
        if not request.get("dataset"):
            raise ConfigError(
                "No dataset is chosen. Try `tenfold data dataset=mutag`; `tenfold list` shows the others."
            )
        config = compose_dataset(sweep.catalog, request)
        configs[digest(config)] = config
    return [_audit(_load(parse(DatasetSpec, config, "dataset."))) for config in configs.values()]


def _load(spec: DatasetSpec) -> Dataset:
    """One graph is described with the labels of its nodes, if it has any."""
    if not spec.is_one_graph:
        return load_dataset(spec)
    with suppress(NoTargetError):
        return load_one_graph(spec, spec.levels[0])
    return load_one_graph(spec, "links")


def _audit(dataset: Dataset) -> Audit:
    task, twins = dataset.task, dataset.twins
    targets, sizes = task.targets, np.bincount(twins)
    answers = np.nan_to_num(task.y, nan=np.inf).reshape(len(twins), -1)
    label = np.unique(np.ascontiguousarray(answers).view(f"V{answers[0].nbytes}").ravel(), return_inverse=True)[1]
    pairs, alike = np.unique(np.column_stack([twins, label]), axis=0, return_counts=True)
    most_alike = np.zeros_like(sizes)
    np.maximum.at(most_alike, pairs[:, 0], alike)
    columns = dict(zip(targets.names, task.y.reshape(len(twins), -1).T, strict=True))
    single = len(columns) == 1 and targets.kind != "regression"
    classes = {
        f"{name}={c[1]}": int((y == 1).sum()) for (name, y), c in zip(columns.items(), targets.classes, strict=False)
    }
    if single:
        classes = {name: int((task.y == place).sum()) for place, name in enumerate(targets.classes[0])}

    def spread(counts: np.ndarray) -> tuple[int, float, int]:
        return int(counts.min()), float(counts.mean()), int(counts.max())

    return Audit(
        dataset=dataset.name,
        level=task.level,
        examples=len(task.y),
        graphs=len(task.graphs),
        nodes=spread(task.graphs.sizes),
        edges=spread(task.graphs.edge_counts // 2 if task.pairs is None else task.y.sum(axis=0)),
        features=dataset.inputs["x"],
        feature_columns=task.graphs.d_in,
        task=str(targets),
        metric=task.metric.name,
        classes=classes,
        ranges={} if classes else {n: (np.nanmin(y), np.nanmean(y), np.nanmax(y)) for n, y in columns.items()},
        majority=task.majority_score,
        folds=dataset.fold_origin,
        with_twin=int(sizes[sizes > 1].sum()),
        twin_groups=int((sizes > 1).sum()),
        conflicting=int(sizes[most_alike < sizes].sum()),
        ceiling=100 * int(most_alike.sum()) / len(task.y) if single else None,
        remarks=dataset.remarks(lines_shown=10_000),
        test_with_twin_in_training=sum(int(dataset.has_twin_in_training(fold).sum()) for fold in dataset.folds),
    )
