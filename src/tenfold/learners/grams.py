"""A kernel's cosine-normalised Gram matrix or features, cached in the worker that needs them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tenfold.core.building import build
from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError
from tenfold.core.graphs import Graphs
from tenfold.core.nested import Tree

CACHE_BYTES = 1 << 30
_matrices: dict[str, Any] = {}  # of this worker, least recently used first


def raw_gram(kernel: Any, graphs: Graphs) -> np.ndarray:
    """Of one of ours, or of one in the manner of GraKeL and scikit-learn."""
    if hasattr(kernel, "gram"):
        gram = kernel.gram(graphs)
    elif hasattr(kernel, "fit_transform"):
        gram = kernel.fit_transform(as_lists(graphs))
    else:
        kernel.fit(inputs := as_lists(graphs))
        gram = kernel.transform(inputs)
    gram = np.asarray(gram.toarray() if hasattr(gram, "toarray") else gram, np.float64)
    if gram.shape != (len(graphs), len(graphs)):
        raise ConfigError(
            f"{type(kernel).__name__} gave the shape {list(gram.shape)} for {len(graphs)} graphs. "
            f"A kernel must give [{len(graphs)}, {len(graphs)}]: a value for each pair."
        )
    return gram


def as_lists(graphs: Graphs) -> list[list[Any]]:
    """GraKeL's input: [adjacency matrix, node labels, edge labels]. With edge sets it would lose isolated nodes."""
    kinds = np.zeros(len(graphs.edge_attr), int)
    if graphs.d_edge:
        kinds = np.unique(graphs.edge_attr, axis=0, return_inverse=True)[1].ravel()
    found = []
    for index, size in enumerate(graphs.sizes):
        nodes, edges = (slice(*ptr[index : index + 2]) for ptr in (graphs.node_ptr, graphs.edge_ptr))
        adjacency = np.zeros((size, size))
        adjacency[tuple(graphs.edges[:, edges])] = 1
        of_edges = dict(zip(map(tuple, graphs.edges[:, edges].T.tolist()), kinds[edges].tolist(), strict=True))
        found.append([adjacency, dict(enumerate(graphs.node_labels[nodes].tolist())), of_edges])
    return found


def normalised_gram(kernel: Any, graphs: Graphs) -> np.ndarray:
    """K_ij / √(K_ii K_jj). A graph without features resembles nothing."""
    gram = raw_gram(kernel, graphs)
    lengths = np.sqrt(gram.diagonal())
    lengths[lengths == 0] = 1
    for row, length in zip(gram, lengths, strict=True):
        row /= length * lengths
    if not np.isfinite(gram).all():
        raise ValueError(f"{type(kernel).__name__} gave a Gram matrix that is not finite.")
    return gram


def cached_gram(kernel: Tree, graphs: Graphs) -> np.ndarray:
    gram: np.ndarray = cached(["gram", kernel], graphs, lambda: normalised_gram(build(kernel), graphs))
    return gram


def cached(recipe: object, graphs: Graphs, compute: Callable[[], Any]) -> Any:
    """A dense or sparse matrix."""
    key = digest(recipe, graphs.fingerprint)
    if key not in _matrices:
        _shrink(keep=0)
    _matrices[key] = _matrices.pop(key) if key in _matrices else compute()
    _shrink(keep=1)
    return _matrices[key]


def _shrink(keep: int) -> None:
    def size(matrix: Any) -> int:
        return int(matrix.nbytes if isinstance(matrix, np.ndarray) else 2 * matrix.data.nbytes)

    while len(_matrices) > keep and sum(map(size, _matrices.values())) > CACHE_BYTES:
        del _matrices[next(iter(_matrices))]
