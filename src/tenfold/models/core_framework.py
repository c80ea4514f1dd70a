"""The core framework: Nikolentzos, Meladianos, Limnios and Vazirgiannis (2018)."""

import numpy as np
from numba import njit

from tenfold.core.digest import paired
from tenfold.core.graphs import Graphs
from tenfold.core.segments import gather_segments, pointers
from tenfold.models.counting import CountingKernel, Counts, joined


class OverCores(CountingKernel):
    """The `base` kernel, summed over the k-cores for k = 0, 1, 2, …

    A graph's k-core changes only where k passes a node's core number, so each distinct one is counted once.
    """

    def __init__(self, base: CountingKernel) -> None:
        self.base = base

    def count(self, graphs: Graphs) -> Counts:
        cores = core_numbers(graphs.node_ptr, graphs.neighbour_ptr(), np.array(graphs.edges[1]))
        parts: list[Counts] = []
        k = np.zeros(len(graphs), np.int64)  # for each graph, the first that is not yet counted
        while len(cores) or not parts:
            owner, last = graphs.graph_of_node(), np.full(len(graphs), np.iinfo(np.int32).max)
            np.minimum.at(last, owner, cores)
            graph, pattern, times = self.base.count(graphs).added_up()
            span = (last + 1 - k)[graph]
            levels = gather_segments(k[graph], span)[1]
            parts.append(Counts(graph.repeat(span), paired(pattern.repeat(span), levels), times.repeat(span)))
            deeper, k = cores > last[owner], last + 1
            graphs, cores = induced(graphs, deeper), cores[deeper]
        return joined(parts)


def induced(graphs: Graphs, kept: np.ndarray) -> Graphs:
    """The subgraphs on the `kept` nodes, with nothing but their labels."""
    edge_ptr, edges = _keep_edges(graphs.node_ptr, graphs.edge_ptr, np.asarray(graphs.edges), kept)
    x, edge_attr = np.zeros((kept.sum(), 0)), np.zeros((edges.shape[1], 0))
    return Graphs(pointers(kept)[graphs.node_ptr], edge_ptr, edges, x, graphs.node_labels[kept], edge_attr)


@njit(cache=True)
def _keep_edges(
    node_ptr: np.ndarray, edge_ptr: np.ndarray, edges: np.ndarray, kept: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    ends, found, count = np.zeros(len(edge_ptr), np.int64), np.empty(edges.shape, np.int32), 0
    for graph in range(len(node_ptr) - 1):
        own = kept[node_ptr[graph] : node_ptr[graph + 1]]
        number = np.cumsum(own) - 1
        for edge in range(edge_ptr[graph], edge_ptr[graph + 1]):
            if own[edges[0, edge]] and own[edges[1, edge]]:
                found[0, count], found[1, count] = number[edges[0, edge]], number[edges[1, edge]]
                count += 1
        ends[graph + 1] = count
    return ends, found[:, :count].copy()


@njit(cache=True)
def core_numbers(node_ptr: np.ndarray, ptr: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """For k = 0, 1, 2, …, peel off the nodes that have at most k neighbours left."""
    degree, cores = ptr[1:] - ptr[:-1], np.full(len(ptr) - 1, -1)
    for graph in range(len(node_ptr) - 1):
        first, last = node_ptr[graph], node_ptr[graph + 1]
        left, k = last - first, 0
        while left:
            peeled = [node for node in range(first, last) if cores[node] < 0 and degree[node] <= k]
            while peeled:
                node = peeled.pop()
                cores[node], left = k, left - 1
                for neighbour in neighbours[ptr[node] : ptr[node + 1]]:
                    degree[first + neighbour] -= 1
                    if degree[first + neighbour] == k:
                        peeled.append(first + neighbour)
            k += 1
    return cores
