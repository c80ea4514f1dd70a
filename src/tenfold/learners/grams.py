"""A kernel's cosine-normalised Gram matrix."""

from contextlib import suppress
from typing import Any
from zipfile import BadZipFile

import numpy as np
from filelock import FileLock

from tenfold.core.building import build, target_modules
from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError
from tenfold.core.files import cache_folder, staged
from tenfold.core.foreign import as_lists
from tenfold.core.graphs import Graphs
from tenfold.core.nested import Tree
from tenfold.core.source import fingerprint_modules, versions
from tenfold.learners.matrices import cached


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
    if (gram.diagonal() < 0).any() or gram[gram.diagonal() == 0].any():
        raise ConfigError(
            f"{type(kernel).__name__} gives a graph no likeness to itself. Give similarities, not distances."
        )
    return gram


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
    def compute() -> np.ndarray:
        built = build(kernel)
        return _stored(kernel, graphs) if getattr(built, "is_slow", False) else normalised_gram(built, graphs)

    gram: np.ndarray = cached(["gram", kernel], graphs, compute)
    return gram


def _stored(kernel: Tree, graphs: Graphs) -> np.ndarray:
    """On disk, so that it is computed once for all workers, rounds and reruns."""
    code = fingerprint_modules([__name__, *target_modules(kernel)])
    path = cache_folder() / "grams" / f"{digest(kernel, graphs.fingerprint, code, versions())}.npz"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as stored:
            return np.asarray(stored["gram"])
        gram = normalised_gram(build(kernel), graphs)
        with suppress(OSError), staged(path) as draft:  # a full cache costs only time
            np.savez(draft, gram=gram)
    return gram
