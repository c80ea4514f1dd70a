"""Splitting a graph's edges, and drawing pairs that are none."""

import numpy as np

from tenfold.core.digest import derive_seed
from tenfold.core.errors import DataError
from tenfold.core.folds import Fold

LEAST_EDGES = 20  # of which one is for validation


def distinct_edges(pairs: np.ndarray) -> np.ndarray:
    """[edges, 2], sorted, with the smaller end first and without self-loops."""
    return np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1), axis=0)


def split_links(nodes: int, edges: np.ndarray, count: int, seed: int) -> tuple[np.ndarray, np.ndarray, list[Fold]]:
    """All pairs that any split holds, whether each is an edge, and the splits as places among them.

    5 % of the edges are for validation and 10 % for the test, each with as many pairs that are no edge of the graph.
    Pairs are in the order of their ends, so that no place tells a label.
    """
    codes, valid, test = edges @ [nodes, 1], len(edges) // 20, len(edges) // 10
    if len(edges) < LEAST_EDGES:
        raise DataError(f"{len(edges)} edges are too few to split, which takes {LEAST_EDGES}. Use a larger graph.")
    if nodes * (nodes - 1) // 2 - len(edges) < valid + test:
        raise DataError(
            "Nearly every pair of nodes is an edge, so too few others are left to test on. Drop weak edges."
        )
    splits = []
    for number in range(count):
        random = np.random.RandomState(derive_seed("links", seed, number))
        of_valid, of_test, train = np.split(random.permutation(codes), [valid, valid + test])
        others = _non_edges(nodes, codes, valid + test, random)
        splits.append([train, np.append(of_valid, others[:valid]), np.append(of_test, others[valid:])])
    every = np.unique(np.concatenate([part for split in splits for part in split]))
    folds = [Fold(*(np.searchsorted(every, np.sort(part)) for part in split)) for split in splits]
    return np.column_stack(np.divmod(every, nodes)), np.isin(every, codes), folds


def _non_edges(nodes: int, edges: np.ndarray, count: int, random: np.random.RandomState) -> np.ndarray:
    """Uniform and distinct. A pair u < v is written u · nodes + v."""
    found = np.zeros(0, np.int64)
    while len(found) < count:
        u, v = np.sort(random.randint(nodes, size=(2, 2 * count), dtype=np.int64), axis=0)
        found = np.setdiff1d(np.append(found, (u * nodes + v)[u < v]), edges)
    return random.permutation(found)[:count]
