"""Graphs that Weisfeiler-Leman cannot tell apart."""

from itertools import islice

import numpy as np

from tenfold.core.colours import refinements
from tenfold.core.digest import segment_sums
from tenfold.core.graphs import Graphs


def twin_groups(graphs: Graphs) -> np.ndarray:
    """A number for each graph, shared by the graphs that no round of refinement tells apart."""
    groups, suspects, colour_count = np.zeros(len(graphs), np.uint64), np.arange(len(graphs)), 0
    colours = graphs.node_labels
    while len(suspects):
        # A graph that already stands alone needs no further rounds, which spares most of the work.
        *_, colours = islice(refinements(graphs, colours), 2)
        groups[suspects] = segment_sums(colours, graphs.node_ptr)
        _, group, sizes = np.unique(groups[suspects], return_inverse=True, return_counts=True)
        if colour_count == len(np.unique(colours)):
            break
        if not (shared := sizes[group] > 1).all():
            colours, graphs, suspects = (
                colours[shared.repeat(graphs.sizes)],
                graphs.take(np.flatnonzero(shared)),
                suspects[shared],
            )
        colour_count = len(np.unique(colours))
    return np.unique(groups, return_inverse=True)[1]
