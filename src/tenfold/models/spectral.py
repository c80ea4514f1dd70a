"""Laplacian eigenmaps: Belkin and Niyogi (2003)."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh

from tenfold.core.errors import require_integer
from tenfold.core.graphs import Graphs

LARGEST_DENSE = 1000  # nodes of a component


class Eigenmaps:
    """The `width` eigenvectors of L = I − D^-½ A D^-½ with the smallest eigenvalues above zero.

    Each component has one eigenvalue of zero, and a citation graph has more components than `width`.
    """

    reads_x = False

    def __init__(self, width: int) -> None:
        require_integer("width", width)
        self.width = width

    def __call__(self, graph: Graphs, seed: int) -> np.ndarray:
        (u, v), ptr, count = graph.edges, graph.neighbour_ptr(), len(graph.x)
        degree = np.diff(ptr).astype(float)
        adjacency = sparse.csr_array(((degree[u] * degree[v]) ** -0.5, v, ptr), (count, count))
        component = connected_components(adjacency, directed=False)[1]
        found = []
        for nodes in (np.flatnonzero(component == each) for each in np.unique(component[degree > 0])):
            block = adjacency[nodes][:, nodes]
            if len(nodes) <= max(LARGEST_DENSE, 2 * self.width):
                values, vectors = np.linalg.eigh(block.toarray())
            else:
                values, vectors = eigsh(block, self.width + 1, which="LA", tol=1e-6, rng=seed)
            found += [(1 - values[n], nodes, vectors[:, n]) for n in np.argsort(-values)[1 : self.width + 1]]
        z = np.zeros((count, self.width))
        for column, (_, nodes, vector) in zip(z.T, sorted(found, key=lambda each: each[0]), strict=False):
            column[nodes] = vector
        return z
