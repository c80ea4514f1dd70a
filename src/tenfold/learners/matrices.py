"""Each worker's cache of the matrices that its folds and candidates share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.graphs import Graphs

CACHE_BYTES = 1 << 30
_matrices: dict[str, Any] = {}  # of this worker, least recently used first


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
