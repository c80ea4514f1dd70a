"""Describing a dataset, and auditing it for graphs that Weisfeiler-Leman cannot tell apart."""

from contextlib import suppress
from typing import Unpack

import numpy as np

from tenfold.api.composing import compose_dataset
from tenfold.api.options import Datasets, Options, expand
from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError
from tenfold.core.schema import parse
from tenfold.data.columns import NoTargetError
from tenfold.data.dataset import Dataset, load_dataset
from tenfold.data.one_graph import load_one_graph
from tenfold.data.spec import DatasetSpec
from tenfold.report.audit import Audit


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
