"""struc2vec: Ribeiro, Saverese and Figueiredo (2017), over the union of all graphs, so that their vectors align.

It takes the paper's three shortcuts: rings as runs of equal degrees, few partners for each node, and few layers. Nodes
with equal rings are one *role*, and share a vector.
"""

import numpy as np
from numba import njit

from tenfold.core.digest import paired
from tenfold.core.graphs import Graphs
from tenfold.core.segments import segment_sums
from tenfold.models.skipgram import skipgram
from tenfold.models.sp import search

LAYERS, STAY = 4, 0.3
WIDTH, WALKS, STEPS, WINDOW = 20, 10, 80, 10


def struc2vec(graphs: Graphs, seed: int = 0) -> np.ndarray:
    """[nodes, WIDTH]"""
    ptr, runs = rings(graphs.node_ptr, graphs.neighbour_ptr(), np.array(graphs.edges[1]))
    of_rings = segment_sums(paired(*runs.T), ptr).reshape(-1, LAYERS)
    names = paired(of_rings, np.arange(LAYERS)).sum(axis=1)
    _, first, role = np.unique(names, return_index=True, return_inverse=True)

    totals = segment_sums(runs.prod(axis=1).astype(np.uint64), ptr).reshape(-1, LAYERS)[first]
    partners = _partners(np.lexsort(totals.T[::-1]), np.random.RandomState(seed))
    weights = np.exp(-distances(ptr, runs, first, partners))
    above_average = (weights > weights.mean(axis=(0, 2), keepdims=True)).sum(axis=2)
    walks = _walk(partners, weights.cumsum(axis=2), np.log(above_average + np.e), seed)
    return skipgram(walks, len(first), WIDTH, WINDOW, seed)[role]


def _partners(order: np.ndarray, random: np.random.RandomState) -> np.ndarray:
    """For each role, 2 log₂ n others: at distances of about 1, 2, 4, … on each side, in the `order` of degrees."""
    powers = 2 ** np.arange(max(len(order).bit_length() - 1, 1))
    offsets = np.hstack([sign * random.randint(powers, 2 * powers, (len(order), len(powers))) for sign in (1, -1)])
    partners = np.empty(offsets.shape, np.int32)
    partners[order] = order[(np.arange(len(order))[:, None] + offsets) % len(order)]
    return partners


@njit(cache=True)
def rings(node_ptr: np.ndarray, ptr: np.ndarray, neighbours: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The degrees k hops from node v, ascending as rows of (degree, count), are `runs[ends[i]:ends[i + 1]]`,
    with i = v · LAYERS + k."""
    ends, runs = [0], [(0, 0)]
    for graph in range(len(node_ptr) - 1):
        own = ptr[node_ptr[graph] : node_ptr[graph + 1] + 1]
        degrees = np.unique(own[1:] - own[:-1])
        kind = np.searchsorted(degrees, own[1:] - own[:-1])
        hops, queue = np.empty(len(kind), np.int32), np.empty(len(kind), np.int32)
        for source in range(len(kind)):
            tally = np.zeros((LAYERS, len(degrees)), np.int64)
            for node in queue[: search(source, own, neighbours, hops, queue)]:
                if hops[node] < LAYERS:
                    tally[hops[node], kind[node]] += 1
            for counts in tally:
                runs.extend([(degrees[place], counts[place]) for place in np.flatnonzero(counts)])
                ends.append(len(runs) - 1)
    return np.array(ends), np.array(runs)[1:]


@njit(cache=True)
def warp(a: np.ndarray, b: np.ndarray) -> float:
    """Dynamic time warping of two lists of runs, at the cost ((max + ½)/(min + ½) − 1) · the larger count."""
    best = np.full(len(b) + 1, np.inf)
    best[0] = 0
    for degree, count in a:
        diagonal, best[0] = best[0], np.inf
        for j in range(len(b)):
            cost = ((max(degree, b[j, 0]) + 0.5) / (min(degree, b[j, 0]) + 0.5) - 1) * max(count, b[j, 1])
            diagonal, best[j + 1] = best[j + 1], cost + min(diagonal, best[j], best[j + 1])
    return float(best[-1])


@njit(cache=True)
def distances(ends: np.ndarray, runs: np.ndarray, nodes: np.ndarray, partners: np.ndarray) -> np.ndarray:
    """f_k = f_{k−1} + DTW of the k-th rings, and infinite once either is empty: [roles, layers, partners]"""
    f = np.full((len(nodes), LAYERS, partners.shape[1]), np.inf, np.float32)
    for role, slot in np.ndindex(partners.shape):
        total = 0.0
        for k in range(LAYERS):
            i, j = nodes[role] * LAYERS + k, nodes[partners[role, slot]] * LAYERS + k
            if ends[i] == ends[i + 1] or ends[j] == ends[j + 1]:
                break
            total += warp(runs[ends[i] : ends[i + 1]], runs[ends[j] : ends[j + 1]])
            f[role, k, slot] = total
    return f


@njit(cache=True)
def _walk(partners: np.ndarray, summed_weights: np.ndarray, gamma: np.ndarray, seed: int) -> np.ndarray:
    """A walk steps within its layer by weight, or else goes up with probability γ/(γ + 1), or down."""
    np.random.seed(seed)
    walks = np.empty((WALKS * len(partners), STEPS), np.int32)
    for walk, start in zip(walks, np.random.permutation(len(walks)) % len(partners)):  # noqa: B905
        walk[0], role, layer, done = start, start, 0, 1
        while done < STEPS:
            if np.random.random() < STAY:
                sums = summed_weights[role, layer]
                role = partners[role, np.searchsorted(sums, np.random.random() * sums[-1])]
                walk[done], done = role, done + 1
                while layer and summed_weights[role, layer, -1] == 0:
                    layer -= 1
            elif np.random.random() * (gamma[role, layer] + 1) > gamma[role, layer]:
                layer = max(layer - 1, 0)
            elif layer + 1 < LAYERS and summed_weights[role, layer + 1, -1] > 0:
                layer += 1
    return walks
