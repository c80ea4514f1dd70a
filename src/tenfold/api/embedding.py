"""Node features that a model computes from all of a dataset's graphs, without their labels."""

import logging
from dataclasses import replace

from tenfold.core.digest import digest
from tenfold.core.files import cache_folder, staged
from tenfold.core.graphs import open_graphs
from tenfold.core.source import fingerprint_modules
from tenfold.data.dataset import Dataset

log = logging.getLogger(__name__)


def embedded(dataset: Dataset) -> Dataset:
    if dataset.features != "struc2vec":
        return dataset
    from tenfold.models.struc2vec import struc2vec

    graphs = dataset.task.graphs
    folder = cache_folder() / "embedded" / digest(graphs.fingerprint, fingerprint_modules([struc2vec.__module__]))
    if not folder.exists():
        log.info("%s: computing struc2vec for %s nodes, once.", dataset.name, f"{len(graphs.x):,}")
        with staged(folder) as draft:
            draft.mkdir()
            replace(graphs, x=struc2vec(graphs)).save(draft)
    return replace(dataset, task=replace(dataset.task, graphs=open_graphs(folder)))
