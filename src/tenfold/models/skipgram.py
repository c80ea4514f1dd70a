"""Skip-gram with negative sampling (Mikolov et al. 2013), over walks."""

import numpy as np
from numba import njit

NEGATIVES, FIRST_RATE, LAST_RATE = 5, 0.025, 1e-4
TABLE = 1 << 20  # entries from which negatives are drawn


def skipgram(walks: np.ndarray, count: int, width: int, window: int, seed: int) -> np.ndarray:
    """A vector for each of `count` nodes, from one pass over `walks` [walks, steps]. A short walk ends in −1s."""
    weights = np.bincount(walks[walks >= 0], minlength=count) ** 0.75
    table = np.searchsorted(weights.cumsum(), (np.arange(TABLE) + 0.5) * weights.sum() / TABLE).astype(np.int32)
    vectors = np.random.RandomState(seed).uniform(-0.5 / width, 0.5 / width, (count, width)).astype(np.float32)
    _train(walks, vectors, np.zeros_like(vectors), table, window, np.uint64(seed))
    return vectors


@njit(cache=True, fastmath=True)
def _train(
    walks: np.ndarray, vectors: np.ndarray, contexts: np.ndarray, table: np.ndarray, window: int, state: np.uint64
) -> None:
    """Ascends log σ(z_u·c_o) + Σ log σ(−z_u·c_x), over a window of random width around each node o."""
    width = vectors.shape[1]
    change, targets = np.empty(width, np.float32), np.empty(NEGATIVES + 1, np.int32)
    for number, walk in enumerate(walks):
        rate = np.float32(FIRST_RATE + (LAST_RATE - FIRST_RATE) * number / len(walks))
        steps = int((walk >= 0).sum())
        for centre in range(steps):
            # The pairs of a window share their negatives, which keeps those few rows in the cache.
            for n in range(NEGATIVES + 1):
                state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                targets[n] = table[state >> np.uint64(44)]
            targets[0], reach = walk[centre], 1 + int(state >> np.uint64(20)) % window
            for other in range(max(centre - reach, 0), min(centre + reach + 1, steps)):
                if other == centre:
                    continue
                u, change[:] = walk[other], 0
                for n in range(NEGATIVES + 1):
                    o, product = targets[n], np.float32(0)
                    if n and o == targets[0]:
                        continue
                    for d in range(width):
                        product += vectors[u, d] * contexts[o, d]
                    step = rate * (
                        np.float32(n == 0) - np.float32(1) / (np.float32(1) + np.exp(-max(product, np.float32(-30))))
                    )
                    for d in range(width):
                        change[d] += step * contexts[o, d]
                        contexts[o, d] += step * vectors[u, d]
                for d in range(width):
                    vectors[u, d] += change[d]
