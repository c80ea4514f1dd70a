"""Gram matrices against GraKeL's, on one thread. Each pair of matrices must also be equal."""

import time
from pathlib import Path

import grakel
import numpy as np
from measure import named_dataset, report
from threadpoolctl import threadpool_limits

from tenfold.core.graphs import Graphs
from tenfold.models.sp import ShortestPath
from tenfold.models.wl import WeisfeilerLeman

# GraKeL's SP needs too long for all of the larger graphs, so both sides then get every tenth.
WORK = [
    ("wl", "nci1", 1),
    ("wl", "dd", 1),
    ("wl", "collab", 1),
    ("sp", "nci1", 1),
    ("sp", "dd", 10),
    ("sp", "collab", 10),
]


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


def gram_matrices(scratch: Path, baseline: Path) -> None:
    for kernel, name, stride in WORK:
        graphs = named_dataset(name).task.graphs
        graphs = graphs.take(np.arange(0, len(graphs), stride))
        ours = WeisfeilerLeman(5) if kernel == "wl" else ShortestPath()
        theirs = grakel.WeisfeilerLehman(n_iter=5) if kernel == "wl" else grakel.ShortestPath()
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
