"""GCN, the graph convolutional network: Kipf and Welling (2017)."""

from functools import partial

from torch import Tensor, nn
from torch.nn import functional as F

from tenfold.models.batch import Batch
from tenfold.models.classifier import Classifier
from tenfold.models.layers import closed_sum, glorot
from tenfold.models.node_classifier import NodeClassifier, chain


class GCNLayer(nn.Module):
    """D̃^-½ Ã D̃^-½ H W + b, with Ã = A + I"""

    def __init__(self, d_in: int, d_out: int, *, bias: bool = True) -> None:
        super().__init__()
        self.linear = glorot(d_in, d_out, bias=bias)

    def forward(self, h: Tensor, batch: Batch) -> Tensor:
        scale = (batch.degree + 1).rsqrt()
        h = scale * closed_sum(scale * F.linear(h, self.linear.weight), batch)
        return h if self.linear.bias is None else h + self.linear.bias


class GCN(Classifier):
    def __init__(
        self,
        d_in: int,
        d_out: int,
        *,
        width: int,
        depth: int,
        readout: str = "sum",
        dropout: float = 0.0,
        bias: bool = True,
    ) -> None:
        super().__init__(partial(GCNLayer, bias=bias), d_in, d_out, width, depth, readout, dropout)


class NodeGCN(NodeClassifier):
    def __init__(self, d_in: int, d_out: int, *, width: int, depth: int, dropout: float, penalty: float) -> None:
        super().__init__(chain(partial(GCNLayer, bias=False), d_in, width, depth, d_out), dropout, penalty)
