"""The shortest-path kernel: Borgwardt and Kriegel (2005)."""

import numpy as np
from numba import njit

from tenfold.core.digest import scramble
from tenfold.core.graphs import Graphs
from tenfold.models.counting import CountingKernel, Counts


class ShortestPath(CountingKernel):
    """Counts (label of u, label of v, their distance) over ordered pairs of distinct, connected nodes."""

    def count(self, graphs: Graphs) -> Counts:
        labels, kinds = np.unique(graphs.node_labels, return_inverse=True)
        paths = _count_paths(graphs.node_ptr, graphs.neighbour_ptr(), np.array(graphs.edges[1]), kinds, len(labels))
        graph, start, end, distance, count = paths.T
        names = scramble(labels)
        return Counts(graph, scramble(scramble(names[start] + distance.astype(np.uint64)) + names[end]), count)


@njit(cache=True)
def _count_paths(
    node_ptr: np.ndarray, ptr: np.ndarray, neighbours: np.ndarray, kinds: np.ndarray, kind_count: int
) -> np.ndarray:
    """Rows of (graph, kind of u, kind of v, distance, count), from a breadth-first search per node."""
    found = [(0, 0, 0, 0, 0)]  # gives the list its type
    local_kind = np.zeros(kind_count, np.int64)
    for graph in range(len(node_ptr) - 1):
        first, last = node_ptr[graph], node_ptr[graph + 1]
        own_kinds = np.unique(kinds[first:last])
        local_kind[own_kinds] = np.arange(len(own_kinds))
        kind = local_kind[kinds[first:last]]
        tally = np.zeros((last - first, len(own_kinds)), np.int64)  # by distance and kind of v
        distance, queue = np.empty(last - first, np.int32), np.empty(last - first, np.int32)
        for start_kind in range(len(own_kinds)):
            farthest = 0
            for source in np.flatnonzero(kind == start_kind):
                reached = search(int(source), ptr[first : last + 1], neighbours, distance, queue)
                for node in queue[1:reached]:
                    tally[distance[node], kind[node]] += 1
                farthest = max(farthest, distance[queue[reached - 1]])
            for length in range(1, farthest + 1):
                for end_kind in range(len(own_kinds)):
                    count = tally[length, end_kind]
                    if count > 0:
                        found.append((graph, own_kinds[start_kind], own_kinds[end_kind], length, count))
            tally[: farthest + 1] = 0
    return np.array(found)[1:]


@njit(cache=True)
def search(source: int, ptr: np.ndarray, neighbours: np.ndarray, distance: np.ndarray, queue: np.ndarray) -> int:
    """Fill `distance`, and `queue` in the order of visits. Returns how many nodes were reached."""
    distance[:] = -1
    distance[source], queue[0] = 0, source
    done, reached = 0, 1
    while done < reached < len(queue):  # once all are reached, the remaining edges cannot matter
        node = queue[done]
        done += 1
        for edge in range(ptr[node], ptr[node + 1]):
            neighbour = neighbours[edge]
            if distance[neighbour] < 0:
                distance[neighbour], queue[reached] = distance[node] + 1, neighbour
                reached += 1
    return reached
