"""Coarsening by Kron reduction, as ECC was benchmarked with it."""

from typing import Any

import numpy as np
import torch

ROUNDING = 1e-9  # entries below this are zeros
MOST_EDGES = 10**8  # of a dataset's pyramids, which then take 1.6 GB


def normalised_laplacian(adjacency: np.ndarray) -> np.ndarray:
    """I − D^-½ A D^-½, with a zero row and column for an isolated node."""
    degree = adjacency.sum(axis=1)
    scale = degree.clip(min=1) ** -0.5
    return np.diag(degree > 0) - scale[:, None] * adjacency * scale


def halve(laplacian: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nodes + where the top eigenvector is not negative, and L₊₊ − L₊₋ L₋₋⁻¹ L₋₊."""
    top = np.random.RandomState(0).uniform(-1, -0.5, len(laplacian))
    for _ in range(30):
        top = laplacian @ top
        top /= np.linalg.norm(top) or 1
    kept = top >= 0
    if not kept.any() or kept.all():
        return np.ones(len(top), bool), laplacian
    across = laplacian[np.ix_(kept, ~kept)]
    inverse = np.linalg.pinv(laplacian[np.ix_(~kept, ~kept)], ROUNDING, hermitian=True)  # a whole component may go
    return kept, laplacian[np.ix_(kept, kept)] - across @ inverse @ across.T


class Pyramid:
    """Adds each level's edges, with `edge_attr` (e, level), and a column of `x` with each node's last level.

    On level 0, e is 1. Above, it is an entry of the Laplacian, unless that is below `least`.
    """

    def __init__(self, levels: int, least: float | None = None) -> None:
        self.levels, self.least, self.edge_count = levels, -np.inf if least is None else least, 0

    def __call__(self, data: Any) -> Any:
        nodes, last_level = np.arange(len(data.x)), np.zeros(len(data.x))
        adjacency = np.zeros((len(nodes), len(nodes)))
        adjacency[tuple(data.edge_index.numpy())] = 1
        laplacian, parts = normalised_laplacian(adjacency), [_edges(adjacency, nodes, 0)]
        for level in range(1, self.levels + 1):
            kept, laplacian = halve(laplacian)
            last_level[nodes := nodes[kept]] = level
            parts.append(_edges(laplacian * (laplacian >= self.least), nodes, level))

        edges = torch.from_numpy(np.hstack(parts))
        self.edge_count += edges.shape[1]
        if self.edge_count > MOST_EDGES:
            raise ValueError(f"coarse graphs are dense, and these have over {MOST_EDGES:,} edges")
        x = torch.column_stack([data.x, torch.from_numpy(last_level).to(data.x)])
        return type(data)(x=x, edge_index=edges[:2].int(), edge_attr=edges[2:].T.to(x))


def _edges(weights: np.ndarray, nodes: np.ndarray, level: int) -> np.ndarray:
    u, v = np.nonzero(np.abs(weights) > ROUNDING)
    return np.stack([nodes[u], nodes[v], weights[u, v], np.full(len(u), level)])
