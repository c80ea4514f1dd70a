"""Weisfeiler-Leman colour refinement."""

from collections.abc import Iterator

import numpy as np

from tenfold.core.digest import scramble, segment_sums
from tenfold.core.graphs import Graphs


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
