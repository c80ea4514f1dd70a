"""Weisfeiler-Leman colour refinement."""

from collections.abc import Iterator

import numpy as np

from tenfold.core.digest import scramble
from tenfold.core.graphs import Graphs
from tenfold.core.segments import segment_sums


def refinements(graphs: Graphs, labels: np.ndarray | None = None) -> Iterator[np.ndarray]:
    """The nodes' colours at rounds 0, 1, 2, …, starting from `labels` or the graphs' own.

    A colour is a 64-bit hash of the subtree that it stands for, so it means the same in any set of graphs.
    Two of a million subtrees collide with a chance of 3 in 10⁸.
    """
    colours = scramble(graphs.node_labels if labels is None else labels)
    ptr = graphs.neighbour_ptr()
    neighbours = graphs.edges[1] + np.repeat(graphs.node_ptr[:-1], graphs.edge_counts)
    while True:
        yield colours
        colours = scramble(scramble(~colours) + segment_sums(scramble(colours).take(neighbours), ptr))


def colour_counts(graphs: Graphs, colours: np.ndarray) -> np.ndarray:
    """How many distinct colours each graph has."""
    owners, shift = graphs.graph_of_node(), np.uint64(len(graphs).bit_length())
    names = np.sort(owners.astype(np.uint64) << (np.uint64(64) - shift) | colours >> shift)
    return np.bincount(owners[np.r_[True, names[1:] != names[:-1]][: len(names)]], minlength=len(graphs))
