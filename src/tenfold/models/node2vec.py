"""DeepWalk (Perozzi, Al-Rfou and Skiena 2014) and node2vec (Grover and Leskovec 2016): skip-gram over random walks."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numba import njit

from tenfold.core.errors import require_integer, require_number
from tenfold.core.graphs import Graphs
from tenfold.models.skipgram import hierarchical_skipgram, skipgram


@dataclass(frozen=True)
class DeepWalk:
    """`walks` uniform walks of `steps` nodes from each node, under a hierarchical softmax."""

    reads_x: ClassVar[bool] = False
    width: int = 128
    walks: int = 10
    steps: int = 80
    window: int = 10

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            (require_number if name in ("p", "q") else require_integer)(name, value)

    def __call__(self, graph: Graphs, seed: int) -> np.ndarray:
        walks = random_walks(graph, self.walks, self.steps, seed)
        return hierarchical_skipgram(walks, len(graph.x), self.width, self.window, seed)


@dataclass(frozen=True)
class Node2Vec(DeepWalk):
    """Biased walks, under negative sampling. That pushes all vectors one way, so they are centred."""

    p: float = 1.0
    q: float = 1.0

    def __call__(self, graph: Graphs, seed: int) -> np.ndarray:
        walks = random_walks(graph, self.walks, self.steps, seed, self.p, self.q)
        z, walked = skipgram(walks, len(graph.x), self.width, self.window, seed), np.diff(graph.neighbour_ptr()) > 0
        return (z - z[walked].sum(axis=0) / max(walked.sum(), 1)) * walked[:, None]


def random_walks(graph: Graphs, count: int, steps: int, seed: int, p: float = 1.0, q: float = 1.0) -> np.ndarray:
    """[count · nodes, steps]. Having come from t, a step has weight 1/p back to t, 1 to a neighbour of t, else 1/q."""
    return _walk(graph.neighbour_ptr(), np.array(graph.edges[1]), count, steps, seed, 1 / p, 1 / q)


@njit(cache=True)
def _walk(
    ptr: np.ndarray, neighbours: np.ndarray, count: int, steps: int, seed: int, back: float, away: float
) -> np.ndarray:
    """Draws a neighbour and keeps it in proportion to its weight, so no table is needed for each edge."""
    np.random.seed(seed)
    nodes, heaviest = len(ptr) - 1, max(back, 1.0, away)
    walks = np.full((count * nodes, steps), -1, np.int32)
    for number in range(count):
        walks[number * nodes : (number + 1) * nodes, 0] = np.random.permutation(nodes)
    for walk in walks:
        done = 1
        while done < steps and ptr[walk[0]] < ptr[walk[0] + 1]:
            v, weight = walk[done - 1], heaviest
            walk[done] = u = neighbours[np.random.randint(ptr[v], ptr[v + 1])]
            if done > 1 and ptr[v + 1] - ptr[v] > 1:
                t = walk[done - 2]
                of_t = neighbours[ptr[t] : ptr[t + 1]]
                weight = back if u == t else 1.0 if of_t[np.searchsorted(of_t[:-1], u)] == u else away
            done += np.random.random() * heaviest < weight
    return walks
