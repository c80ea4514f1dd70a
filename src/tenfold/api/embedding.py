"""Node features that a model computes from all of a dataset's graphs, without their labels."""

import logging
from dataclasses import replace

from tenfold.core.digest import digest
from tenfold.core.graphs import Graphs, cached_graphs
from tenfold.core.source import fingerprint_modules
from tenfold.data.dataset import Dataset

log = logging.getLogger(__name__)


def embedded(dataset: Dataset) -> Dataset:
    if dataset.features != "struc2vec":
        return dataset
    from tenfold.models.struc2vec import struc2vec

    graphs = dataset.task.graphs

    def embed() -> Graphs:
        log.info("%s: computing struc2vec for %s nodes, once.", dataset.name, f"{len(graphs.x):,}")
        return replace(graphs, x=struc2vec(graphs))

    key = digest(graphs.fingerprint, fingerprint_modules([struc2vec.__module__]))
    return replace(dataset, task=replace(dataset.task, graphs=cached_graphs("embedded", key, embed)))
