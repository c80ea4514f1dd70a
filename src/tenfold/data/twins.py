"""Graphs that Weisfeiler-Leman cannot tell apart."""

from itertools import islice

import numpy as np

from tenfold.core.colours import colour_counts, refinements
from tenfold.core.graphs import Graphs
from tenfold.core.segments import segment_sums


def twin_groups(graphs: Graphs) -> np.ndarray:
    """A number for each graph, shared by the graphs that no round of refinement tells apart."""
    groups, suspects = np.zeros(len(graphs), np.uint64), np.arange(len(graphs))
    colours, counts = graphs.node_labels, np.zeros(len(graphs), np.int64)
    while len(suspects):
        *_, colours = islice(refinements(graphs, colours), 2)
        groups[suspects] = segment_sums(colours, graphs.node_ptr)
        _, group, sizes = np.unique(groups[suspects], return_inverse=True, return_counts=True)
        before, counts = counts, colour_counts(graphs, colours)
        # No further round matters to a graph that stands alone, or whose colours have stopped splitting.
        unsettled = (sizes[group] > 1) & (counts > before)
        colours, suspects, counts = colours[unsettled.repeat(graphs.sizes)], suspects[unsettled], counts[unsettled]
        graphs = graphs.take(np.flatnonzero(unsettled))
    return np.unique(groups, return_inverse=True)[1]
