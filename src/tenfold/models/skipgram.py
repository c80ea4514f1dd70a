"""Skip-gram (Mikolov et al. 2013) over walks, with negative sampling or a hierarchical softmax.

Each gives a vector for each of `count` nodes, from one pass over `walks` [walks, steps]. A short walk ends in −1s.
"""

import heapq

import numpy as np
from numba import njit

NEGATIVES, FIRST_RATE, LAST_RATE = 5, 0.025, 1e-4
TABLE = 1 << 20  # entries from which negatives are drawn


def skipgram(walks: np.ndarray, count: int, width: int, window: int, seed: int) -> np.ndarray:
    """A context o is told from five nodes drawn by frequency^¾."""
    weights = np.bincount(walks[walks >= 0], minlength=count) ** 0.75
    table = np.searchsorted(weights.cumsum(), (np.arange(TABLE) + 0.5) * weights.sum() / TABLE).astype(np.int32)
    rows = np.arange(count, dtype=np.int32)[:, None]
    return _train(walks, _start(count, width, seed), rows, np.ones_like(rows), table, window, np.uint64(seed))


def hierarchical_skipgram(walks: np.ndarray, count: int, width: int, window: int, seed: int) -> np.ndarray:
    """A context o is the turns on its path through a Huffman tree."""
    forks, turns = huffman_paths(np.bincount(walks[walks >= 0], minlength=count))
    return _train(walks, _start(count, width, seed), forks, turns, np.zeros(0, np.int32), window, np.uint64(seed))


def huffman_paths(frequencies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From each leaf to the root: the forks [leaves, depth], which end in −1s, and the turn, 0 or 1, at each."""
    count = len(frequencies)
    heap = sorted(zip(frequencies.tolist(), range(count), strict=True))
    parent, turn = np.full(2 * count, -1, np.int32), np.zeros(2 * count, np.int32)  # the last stands for none
    for fork in range(count, 2 * count - 1):
        (a, left), (b, right) = heapq.heappop(heap), heapq.heappop(heap)
        parent[[left, right]], turn[right] = fork, 1
        heapq.heappush(heap, (a + b, fork))
    levels: list[np.ndarray] = [np.arange(count)]
    while (parent[levels[-1]] >= 0).any():
        levels.append(parent[levels[-1]])
    paths = np.column_stack(levels)
    return np.maximum(parent[paths] - count, -1), turn[paths]


def _start(count: int, width: int, seed: int) -> np.ndarray:
    return np.random.RandomState(seed).uniform(-0.5 / width, 0.5 / width, (count, width)).astype(np.float32)


@njit(cache=True, fastmath=True)
def _train(
    walks: np.ndarray,
    vectors: np.ndarray,
    rows: np.ndarray,
    answers: np.ndarray,
    table: np.ndarray,
    window: int,
    state: np.uint64,
) -> np.ndarray:
    """For each u in a window of random width around o, pulls σ(z_u·c_r) towards the answer of each of o's `rows`,
    and towards 0 for the negatives from the `table`, if there is one."""
    contexts, change = np.zeros_like(vectors), np.empty(vectors.shape[1], np.float32)
    targets, wanted = np.empty(rows.shape[1] + NEGATIVES, np.int32), np.empty(rows.shape[1] + NEGATIVES, np.float32)
    for number, walk in enumerate(walks):
        rate = np.float32(FIRST_RATE + (LAST_RATE - FIRST_RATE) * number / len(walks))
        steps = int((walk >= 0).sum())
        for centre in range(steps):
            o, count = walk[centre], 0
            while count < rows.shape[1] and rows[o, count] >= 0:
                targets[count], wanted[count] = rows[o, count], answers[o, count]
                count += 1
            # The pairs of a window share their negatives, which keeps those few rows in the cache.
            for n in range(NEGATIVES + 1):
                state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                if n > 0 and len(table) > 0:
                    targets[count], wanted[count] = table[state >> np.uint64(44)], 0
                    count += targets[count] != o
            reach = 1 + int(state >> np.uint64(20)) % window
            for other in range(max(centre - reach, 0), min(centre + reach + 1, steps)):
                if other == centre:
                    continue
                u, change[:] = walk[other], 0
                for n in range(count):
                    r, product = targets[n], np.float32(0)
                    for d in range(len(change)):
                        product += vectors[u, d] * contexts[r, d]
                    step = rate * (wanted[n] - np.float32(1) / (np.float32(1) + np.exp(-max(product, np.float32(-30)))))
                    for d in range(len(change)):
                        change[d] += step * contexts[r, d]
                        contexts[r, d] += step * vectors[u, d]
                for d in range(len(change)):
                    vectors[u, d] += change[d]
    return vectors
