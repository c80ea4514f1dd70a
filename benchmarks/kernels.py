"""Gram matrices against GraKeL's, on one thread. Each pair of matrices must also be equal."""

import time
from pathlib import Path

import grakel
import numpy as np
from measure import named_dataset, report
from sklearn import clone
from threadpoolctl import threadpool_limits

from tenfold.core.graphs import Graphs
from tenfold.models.core_framework import OverCores
from tenfold.models.sp import ShortestPath
from tenfold.models.vh import VertexHistogram
from tenfold.models.wl import WeisfeilerLeman
from tenfold.models.wl_oa import OptimalAssignment
from tenfold.models.wl_sp import RefinedShortestPath

KERNELS = {
    "wl": (WeisfeilerLeman(5), grakel.WeisfeilerLehman(n_iter=5)),
    "sp": (ShortestPath(), grakel.ShortestPath()),
    "vh": (VertexHistogram(), grakel.VertexHistogram()),
    "wl-oa": (OptimalAssignment(5), grakel.WeisfeilerLehmanOptimalAssignment(n_iter=5)),
    "wl-sp": (RefinedShortestPath(5), grakel.WeisfeilerLehman(n_iter=5, base_graph_kernel=grakel.ShortestPath)),
    "core-wl": (OverCores(WeisfeilerLeman(5)), grakel.CoreFramework(base_graph_kernel=grakel.WeisfeilerLehman)),
    "core-sp": (OverCores(ShortestPath()), grakel.CoreFramework(base_graph_kernel=grakel.ShortestPath)),
}
Work = list[tuple[str, str, int]]  # a kernel, a dataset, and every how many graphs both sides get, where GraKeL is slow


def gram_matrices(scratch: Path, baseline: Path) -> None:
    compare([("wl", name, 1) for name in ("nci1", "dd", "collab")])
    compare([("sp", "nci1", 1), ("sp", "dd", 10), ("sp", "collab", 10)])


def compositions(scratch: Path, baseline: Path) -> None:
    compare([("vh", "nci1", 1), ("vh", "dd", 1), ("wl-oa", "nci1", 4), ("wl-sp", "nci1", 16)])
    compare([("core-wl", "imdb-binary", 1), ("core-sp", "imdb-binary", 1)])


def for_grakel(graphs: Graphs, kernel: str) -> list[grakel.Graph]:
    """In the form that each kernel reads fastest, built before the clock starts."""
    converted = []
    for graph in (graphs.take([index]) for index in range(len(graphs))):
        if kernel == "sp" and graph.edge_counts[0] > 8 * graph.sizes[0]:
            edges = np.zeros((graph.sizes[0], graph.sizes[0]))
            edges[tuple(graph.edges)] = 1
        else:
            neighbours = np.split(graph.edges[1], graph.neighbour_ptr()[1:-1])
            edges = {node: dict.fromkeys(each.tolist(), 1.0) for node, each in enumerate(neighbours)}
        converted.append(grakel.Graph(edges, dict(enumerate(graph.node_labels.tolist()))))
    return converted


def compare(work: Work) -> None:
    for kernel, name, stride in work:
        graphs = named_dataset(name).task.graphs
        graphs = graphs.take(np.arange(0, len(graphs), stride))
        ours, theirs = KERNELS[kernel][0], clone(KERNELS[kernel][1])
        ours.gram(graphs.take([0, 1]))  # loads the compiled code
        inputs = for_grakel(graphs, kernel)
        with threadpool_limits(1):
            start = time.perf_counter()
            expected = theirs.fit_transform(inputs)
            middle = time.perf_counter()
            gram = ours.gram(graphs)
            end = time.perf_counter()
        np.testing.assert_array_equal(gram, expected)
        report(f"{kernel.upper()} Gram matrix, {name}, {len(graphs)} graphs", middle - start, end - middle, "equal")
