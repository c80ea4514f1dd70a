"""The other kernels of the survey by Nikolentzos, Siglidis and Vazirgiannis (2021), computed by GraKeL."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError, require_choice, unknown
from tenfold.core.foreign import as_lists
from tenfold.core.graphs import Graphs

KERNELS = {
    "rw": "RandomWalk",
    "wl-pm": "PyramidMatch",
    "nh": "NeighborhoodHash",
    "nspdk": "NeighborhoodSubgraphPairwiseDistance",
    "lovasz-theta": "LovaszTheta",
    "svm-theta": "SvmTheta",
    "odd-sth": "OddSth",
    "pm": "PyramidMatch",
    "gh": "GraphHopper",
    "sm": "SubgraphMatching",
    "pk": "Propagation",
    "ml": "MultiscaleLaplacian",
}
NEED_AN_EDGE = {"nspdk", "sm", "gh", "lovasz-theta", "svm-theta"}  # in each graph; one without resembles nothing
NEED_VECTORS = {"gh", "ml"}  # and get each node's label, one-hot
MOST_NODES = {"lovasz-theta": 200, "sm": 200}  # beyond this, one graph or one pair outgrows any machine's memory
MOST_ENTRIES = 10**9  # of all adjacency matrices, which GraKeL keeps dense


class Survey:
    """`arguments` go to GraKeL's class, but for the `iterations` of WL-PM. RW's `lamda` defaults to the data's."""

    is_slow = True

    def __init__(self, name: str, **arguments: Any) -> None:
        require_choice("name", name, KERNELS)
        if not find_spec("grakel"):
            raise ConfigError(f"{name} is computed by GraKeL, which needs Python 3.11 or 3.12. Use one of those.")
        if name == "lovasz-theta" and not find_spec("cvxopt"):
            raise ConfigError("lovasz-theta needs CVXOPT. Install it with: pip install 'tenfold[theta]'")
        import grakel

        self.name, self.arguments, self.reads_labels = name, arguments, not name.endswith("theta")
        self.takes = inspect.signature(getattr(grakel, KERNELS[name])).parameters
        for key in arguments.keys() - self.takes.keys() - ({"iterations"} if name == "wl-pm" else set()):
            raise unknown("key", key, self.takes)

    def check(self, graphs: Graphs) -> None:
        if graphs.sizes.max() > MOST_NODES.get(self.name, np.inf):
            raise ConfigError(
                f"it takes graphs of up to {MOST_NODES[self.name]} nodes, and one has {graphs.sizes.max()}. Try wl."
            )
        if (entries := np.square(graphs.sizes).sum()) > MOST_ENTRIES:
            raise ConfigError(f"GraKeL would hold {8e-9 * entries:.0f} GB of adjacency matrices. Try wl or wl-oa.")

    def gram(self, graphs: Graphs) -> np.ndarray:
        usable = np.flatnonzero(graphs.edge_counts if self.name in NEED_AN_EDGE else graphs.sizes)
        gram = np.zeros((len(graphs), len(graphs)))
        if len(usable):
            inputs = as_lists(graphs.take(usable))
            # Most of them compare pair by pair, and social datasets repeat many graphs.
            names = [
                n if "random_state" in self.takes else digest(a, [*v.values()], [*e.values()])
                for n, (a, v, e) in enumerate(inputs)
            ]
            seen: dict[object, int] = {}
            first, place = np.unique([seen.setdefault(name, n) for n, name in enumerate(names)], return_inverse=True)
            with _tamed():
                kernel, inputs = self._kernel(graphs), self._fitted([inputs[n] for n in first], graphs)
                short_walks = type(kernel).__name__ == "RandomWalk" and kernel.p
                found = _common_walks(inputs, kernel.p, kernel.lamda) if short_walks else kernel.fit_transform(inputs)
            gram[np.ix_(usable, usable)] = np.real(found)[np.ix_(place, place)]
        blank = ~(gram.diagonal() > 0)  # NaN, too, where GraKeL has normalised a graph without features
        gram[blank], gram[:, blank] = 0, 0
        return gram

    def _fitted(self, inputs: list[list[Any]], graphs: Graphs) -> list[list[Any]]:
        kinds = np.unique(graphs.node_labels)
        for each in inputs if self.name in NEED_VECTORS else []:
            adjacency, labels, _ = each
            nodes = np.flatnonzero(adjacency.any(axis=0) | (self.name != "gh"))  # GH fails on an isolated node
            each[:] = adjacency[np.ix_(nodes, nodes)], dict(enumerate(1.0 * (kinds == labels[v]) for v in nodes))
        return inputs

    def _kernel(self, graphs: Graphs) -> Any:
        import grakel

        kind, arguments = getattr(grakel, KERNELS[self.name]), dict(self.arguments)
        if "random_state" in self.takes:
            arguments.setdefault("random_state", 0)
        if "subsets_size_range" in arguments:
            arguments["subsets_size_range"] = tuple(arguments["subsets_size_range"])
        if self.name == "rw":
            kind = grakel.RandomWalkLabeled if np.ptp(graphs.node_labels) else kind
            arguments.setdefault("lamda", 0.1 ** np.ceil(2 * np.log10(np.diff(graphs.neighbour_ptr()).max(initial=2))))
        if self.name == "svm-theta":
            arguments["metric"] = np.vdot  # GraKeL's own reads the first feature alone
        if self.name == "ml":
            arguments["P"] = min(arguments.get("P", 10), graphs.sizes.sum())  # it can have no more basis vectors
        if self.name == "wl-pm":
            return grakel.WeisfeilerLehman(n_iter=arguments.pop("iterations", 5), base_graph_kernel=(kind, arguments))
        return kind(**arguments)


def _common_walks(inputs: list[list[Any]], steps: int, decay: float) -> np.ndarray:
    """Σ_l λˡ w_l w′_l, with w_l a graph's walks of length l. GraKeL's own takes n⁴ bytes, and fails on NumPy 2."""
    walks = np.array([[np.linalg.matrix_power(a, length).sum() for length in range(steps + 1)] for a, *_ in inputs])
    return (walks * decay ** np.arange(steps + 1)) @ walks.T


@contextmanager
def _tamed() -> Iterator[None]:
    """Silent, and with PM's eigenvectors started from a seed, for which GraKeL has no argument."""
    from grakel.kernels import pyramid_match

    def seeded(eigs: Any, *arguments: Any, **options: Any) -> Any:
        return eigs(*arguments, **options, rng=0)

    with (
        warnings.catch_warnings(action="ignore"),
        patch.object(pyramid_match, "eigs", partial(seeded, pyramid_match.eigs)),
    ):
        yield
