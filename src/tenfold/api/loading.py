"""A dataset as a run takes it, and what its user is told first."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace

from tenfold.core.digest import digest
from tenfold.core.graphs import Graphs, cached_graphs
from tenfold.core.source import fingerprint_modules
from tenfold.core.wording import listed
from tenfold.data.dataset import Dataset
from tenfold.data.spec import DatasetSpec
from tenfold.data.splits import require_scorable
from tenfold.learners.base import Learner

log = logging.getLogger(__name__)


def load_for_run(spec: DatasetSpec, level: str, splits: int, load: Callable[[DatasetSpec], Dataset]) -> Dataset:
    """`splits` is for links, and `load` for many graphs or sets."""
    if spec.is_one_graph:
        from tenfold.data.one_graph import load_one_graph  # imports SciPy

        dataset = load_one_graph(spec, level, splits)
    else:
        dataset = _embedded(load(spec))
    _introduce(dataset)
    return dataset


def _embedded(dataset: Dataset) -> Dataset:
    """With node features that a model computes from all the graphs, without their labels."""
    if dataset.features != "struc2vec":
        return dataset
    from tenfold.models.struc2vec import struc2vec

    graphs = dataset.task.graphs

    def embed() -> Graphs:
        log.info("%s: computing struc2vec for %s nodes, once.", dataset.name, f"{len(graphs.x):,}")
        return replace(graphs, x=struc2vec(graphs))

    key = digest(graphs.fingerprint, fingerprint_modules([struc2vec.__module__]))
    return replace(dataset, task=replace(dataset.task, graphs=cached_graphs("embedded", key, embed)))


def _introduce(dataset: Dataset) -> None:
    task = dataset.task
    if not dataset.spec.expect:
        size = f"{len(task.y) if task.pairs is None else int(task.y.sum()):,} {task.level}"
        log.info(
            "%s: %s; %s, scored by %s; %s.", dataset.name, size, task.targets, task.metric.title, dataset.fold_origin
        )
    for remark in dataset.remarks():
        log.warning("%s: %s.", dataset.name, remark)
    require_scorable(dataset.name, task, dataset.folds)


def warn_of_unread(dataset: Dataset, learners: Mapping[str, Learner]) -> None:
    """A benchmark's features are part of the benchmark, and the table's caption states them."""
    for part in [] if dataset.spec.expect else dataset.carries:
        if part == "node attributes":
            blind = [row for row, each in learners.items() if each.reads != "x" or "attributes" not in dataset.features]
        else:
            blind = [row for row, each in learners.items() if not each.reads_edge_attr]
        if blind:
            what = f"{part} (such as weights)" if part == "edge attributes" else part
            log.warning(
                "%s has %s, which %s %s.", dataset.name, what, listed(blind), "ignore" + "s" * (len(blind) == 1)
            )
