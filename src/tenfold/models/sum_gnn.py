"""The sum GNN, after Scarselli et al. (2009), with weights of its own in each layer."""

from torch import Tensor, nn

from tenfold.models.batch import Batch
from tenfold.models.classifier import Classifier
from tenfold.models.layers import neighbour_sum


class SumLayer(nn.Module):
    """H W_self + A H W_neighbours + b"""

    def __init__(self, d_in: int, d_out: int) -> None:
        super().__init__()
        self.own, self.neighbours = nn.Linear(d_in, d_out), nn.Linear(d_in, d_out, bias=False)

    def forward(self, h: Tensor, batch: Batch) -> Tensor:
        return self.own(h) + neighbour_sum(self.neighbours(h), batch)


class SumGNN(Classifier):
    def __init__(
        self, d_in: int, d_out: int, *, width: int, depth: int, readout: str = "sum", dropout: float = 0.0
    ) -> None:
        super().__init__(SumLayer, d_in, d_out, width, depth, readout, dropout)
