"""Describing a dataset, and auditing it for graphs that Weisfeiler-Leman cannot tell apart."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np

from tenfold.api.options import Names, Options, expand
from tenfold.api.planning import compose
from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError
from tenfold.core.schema import parse
from tenfold.data.dataset import Dataset, DatasetSpec, load_dataset


@dataclass(frozen=True)
class Audit:
    """Two graphs are *twins* if colour refinement on their node labels never tells them apart."""

    dataset: str
    graphs: int
    nodes: tuple[int, float, int]  # per graph: the least, the mean and the most
    edges: tuple[int, float, int]
    features: str
    feature_columns: int
    classes: dict[str, int]
    majority: float  # the accuracy of always answering the commonest class
    folds: str
    with_twin: int
    twin_groups: int
    conflicting: int  # graphs with a twin of another class
    ceiling: float  # the accuracy over the whole dataset that no model exceeds if it treats twins alike
    test_with_twin_in_training: int  # each graph is a test graph once

    def __str__(self) -> str:
        def share(count: int) -> str:
            return f"{count} ({100 * count / self.graphs:.1f}%)"

        lines = {
            "graphs": str(self.graphs),
            "nodes per graph": "{0} to {2}, mean {1:.2f}".format(*self.nodes),
            "edges per graph": "{0} to {2}, mean {1:.2f}".format(*self.edges),
            "networks read": f"{self.features}, width {self.feature_columns}",
            "classes": ", ".join(f"{name}: {share(count)}" for name, count in self.classes.items()),
            "majority score": f"{self.majority:.1f}",
            "folds": self.folds,
            "graphs with a twin": f"{share(self.with_twin)}, in {self.twin_groups} groups",
            "with a twin of another class": share(self.conflicting),
            "test graphs with a twin in training": share(self.test_with_twin_in_training),
            "best accuracy if twins get one answer": f"{self.ceiling:.1f}",
        }
        key = "  Twins are graphs that Weisfeiler-Leman cannot tell apart by structure and node labels."
        return "\n".join([self.dataset, *(f"  {name:39}{value}" for name, value in lines.items()), key])


def audit(dataset: Names = None, **options: Unpack[Options]) -> list[Audit]:
    """Describe each dataset: its sizes, its classes and its twins."""
    sweep, configs = expand(dataset, None, options), {}
    for request in sweep.requests:
        if not request.get("dataset"):
            raise ConfigError(
                "No dataset is chosen. Try `tenfold data dataset=mutag`; `tenfold list` shows the others."
            )
        config = compose(sweep.catalog, {"model": "wl"} | request)[1]["dataset"]
        configs[digest(config)] = config
    return [_audit(load_dataset(parse(DatasetSpec, config, "dataset."))) for config in configs.values()]


def _audit(dataset: Dataset) -> Audit:
    task, twins = dataset.task, dataset.twins
    by_class = np.zeros((twins.max() + 1, len(task.classes)), int)
    np.add.at(by_class, (twins, task.y), 1)
    sizes = by_class.sum(axis=1)

    def spread(counts: np.ndarray) -> tuple[int, float, int]:
        return int(counts.min()), float(counts.mean()), int(counts.max())

    return Audit(
        dataset=dataset.name,
        graphs=len(task.y),
        nodes=spread(task.graphs.sizes),
        edges=spread(task.graphs.edge_counts // 2),
        features=dataset.inputs["x"],
        feature_columns=task.graphs.x.shape[1],
        classes=dict(zip(task.classes, by_class.sum(axis=0).tolist(), strict=True)),
        majority=task.majority_score,
        folds=dataset.fold_origin,
        with_twin=int(sizes[sizes > 1].sum()),
        twin_groups=int((sizes > 1).sum()),
        conflicting=int(sizes[(by_class > 0).sum(axis=1) > 1].sum()),
        ceiling=100 * int(by_class.max(axis=1).sum()) / len(task.y),
        test_with_twin_in_training=sum(int(dataset.has_twin_in_training(fold).sum()) for fold in dataset.folds),
    )
