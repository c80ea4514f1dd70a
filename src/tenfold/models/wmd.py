"""Word Mover's Distance: Kusner, Sun, Kolkin and Weinberger (2015)."""

import os
from importlib.util import find_spec

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from tenfold.core.errors import ConfigError
from tenfold.core.graphs import Graphs

ROUNDING = 1e-6  # of a bound, in units of the longest vector
AT_ONCE = 1 << 20  # pairs of elements
MOST_PIVOTS = 10**8


class WordMovers:
    """The least cost of moving one set's weights onto another's, at the Euclidean distance between their elements.

    An element's weight is its share of the set's words, or of its elements.
    """

    def __init__(self) -> None:
        if not find_spec("ot"):
            raise ConfigError("Word Mover's Distance needs POT. Install it with: pip install 'tenfold[text]'")
        os.environ.setdefault("POT_BACKEND_DISABLE_PYTORCH", "1")  # or it imports torch

    def between(self, sets: Graphs, a: int, b: int) -> float:
        from ot import emd2

        (x, of_x), (y, of_y) = _elements(sets, min(a, b)), _elements(sets, max(a, b))
        return float(emd2(of_x, of_y, cdist(x, y), numItermax=MOST_PIVOTS))

    def lower_bounds(self, sets: Graphs) -> np.ndarray:
        """[sets, sets]: the paper's relaxed distance, in which each element moves wholly to its nearest."""
        _, first, word = np.unique(sets.node_labels, return_index=True, return_inverse=True)
        vectors = sets.x[first].astype(np.float64)
        squares, elements = np.square(vectors).sum(axis=1), [_elements(sets, each) for each in range(len(sets))]
        weights = sparse.csr_array((np.concatenate([shares for _, shares in elements]), word, sets.node_ptr))
        bounds = np.empty((len(sets), len(sets)))
        for row, (x, _) in zip(bounds, elements, strict=True):
            parts = np.split(vectors, range(step := AT_ONCE // len(x) + 1, len(vectors), step))
            own = np.square(x).sum(axis=1)[:, None]
            nearest = np.concatenate([(own - 2 * x @ part.T).min(axis=0) for part in parts]) + squares
            row[:] = weights @ np.sqrt(nearest.clip(min=0))
        return np.maximum(bounds, bounds.T) - ROUNDING * np.sqrt(squares.max())


def _elements(sets: Graphs, index: int) -> tuple[np.ndarray, np.ndarray]:
    own = slice(*sets.node_ptr[index : index + 2])
    counts = sets.extras["node.count"][own] if "node.count" in sets.extras else np.ones(sets.sizes[index])
    return sets.x[own].astype(np.float64), counts / counts.sum(dtype=np.float64).reshape(1)
