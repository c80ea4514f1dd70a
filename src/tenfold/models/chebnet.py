"""ChebNet: Defferrard, Bresson and Vandergheynst (2016), with λ_max taken as 2."""

from functools import partial

from torch import Tensor, nn

from tenfold.core.errors import require_integer
from tenfold.models.batch import Batch
from tenfold.models.classifier import Classifier
from tenfold.models.layers import glorot, neighbour_sum
from tenfold.models.node_classifier import NodeClassifier, chain


class ChebLayer(nn.Module):
    """Σ_k T_k(L̃) H W_k + b for k = 0…order, with Chebyshev's polynomials T_k and L̃ = −D^-½ A D^-½"""

    def __init__(self, d_in: int, d_out: int, order: int) -> None:
        super().__init__()
        require_integer("order", order)
        self.terms = nn.ModuleList(glorot(d_in, d_out, bias=k == 0) for k in range(order + 1))

    def forward(self, h: Tensor, batch: Batch) -> Tensor:
        def laplacian(h: Tensor) -> Tensor:
            return -scale * neighbour_sum(scale * h, batch)

        # Clenshaw's recurrence, so that only the narrow H W_k travel along edges.
        scale = batch.degree.clamp(min=1).rsqrt()
        first, *middle, last = (term(h) for term in self.terms)
        b, previous = last, 0
        for term in reversed(middle):
            b, previous = term + 2 * laplacian(b) - previous, b
        return first + laplacian(b) - previous


class ChebNet(Classifier):
    def __init__(
        self,
        d_in: int,
        d_out: int,
        *,
        width: int,
        depth: int,
        order: int = 3,
        readout: str = "sum",
        dropout: float = 0.0,
    ) -> None:
        super().__init__(partial(ChebLayer, order=order), d_in, d_out, width, depth, readout, dropout)


class NodeChebNet(NodeClassifier):
    def __init__(
        self, d_in: int, d_out: int, *, width: int, depth: int, order: int, dropout: float, penalty: float
    ) -> None:
        super().__init__(chain(partial(ChebLayer, order=order), d_in, width, depth, d_out), dropout, penalty)
