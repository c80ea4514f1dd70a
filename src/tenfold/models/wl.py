"""The Weisfeiler-Leman subtree kernel: Shervashidze et al. (2011)."""

from itertools import islice

import numpy as np

from tenfold.core.colours import refinements
from tenfold.core.errors import require_integer
from tenfold.core.graphs import Graphs
from tenfold.models.counting import CountingKernel, Counts


class WeisfeilerLeman(CountingKernel):
    """Counts each node's colour before refinement and after each of `iterations` rounds."""

    def __init__(self, iterations: int) -> None:
        require_integer("iterations", iterations, least=0)
        self.iterations = iterations

    def count(self, graphs: Graphs) -> Counts:
        colours = np.concatenate(list(islice(refinements(graphs), self.iterations + 1)))
        return Counts(np.tile(graphs.graph_of_node(), self.iterations + 1), colours, np.ones(len(colours)))
