"""The Weisfeiler-Leman shortest-path kernel: Shervashidze et al. (2011)."""

from dataclasses import replace
from itertools import islice

import numpy as np

from tenfold.core.colours import colour_counts, refinements
from tenfold.core.errors import ConfigError
from tenfold.core.graphs import Graphs
from tenfold.models.counting import Counts, joined
from tenfold.models.sp import ShortestPath
from tenfold.models.wl import WeisfeilerLeman

MOST_PATTERNS = 10**8  # each takes about 80 bytes while they are sorted


class RefinedShortestPath(WeisfeilerLeman):
    """SP, summed over the colourings before refinement and after each of `iterations` rounds."""

    def count(self, graphs: Graphs) -> Counts:
        colourings = islice(refinements(graphs), self.iterations + 1)
        return joined(ShortestPath().count(replace(graphs, node_labels=colours)) for colours in colourings)

    def check(self, graphs: Graphs) -> None:
        *_, colours = islice(refinements(graphs), self.iterations + 1)
        if (pairs := (self.iterations + 1) * np.square(colour_counts(graphs, colours)).sum()) > MOST_PATTERNS:
            raise ConfigError(f"its graphs hold up to {pairs:.1e} pairs of colours, too many to count. Try sp or wl.")
