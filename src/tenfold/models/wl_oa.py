"""The Weisfeiler-Leman optimal assignment kernel: Kriege, Giscard and Wilson (2016)."""

import numpy as np

from tenfold.core.digest import paired
from tenfold.core.graphs import Graphs
from tenfold.core.segments import gather_segments
from tenfold.models.counting import Counts
from tenfold.models.wl import WeisfeilerLeman


class OptimalAssignment(WeisfeilerLeman):
    """Σ over WL colours of min(a, b). That is a dot product, if a colour's k-th node is a pattern of its own."""

    def count(self, graphs: Graphs) -> Counts:
        graph, colour, times = super().count(graphs).added_up()
        times = times.astype(np.int64)
        _, place = gather_segments(np.zeros_like(times), times)
        return Counts(graph.repeat(times), paired(colour.repeat(times), place), np.ones(len(place)))
