"""The vertex histogram kernel."""

import numpy as np

from tenfold.core.graphs import Graphs
from tenfold.models.counting import CountingKernel, Counts


class VertexHistogram(CountingKernel):
    """Counts the node labels."""

    def count(self, graphs: Graphs) -> Counts:
        return Counts(graphs.graph_of_node(), graphs.node_labels, np.ones(len(graphs.node_labels)))
