"""GAT, the graph attention network: Veličković et al. (2018)."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tenfold.core.errors import require_heads, require_integer
from tenfold.models.batch import Batch
from tenfold.models.classifier import Classifier
from tenfold.models.layers import Dropout, closed_max, glorot, message_sum, rows
from tenfold.models.node_classifier import NodeClassifier


class GATLayer(nn.Module):
    """Per head, Σ_u α_vu y_u + b over v and its neighbours: y = W h, α_v = softmax_u LeakyReLU(a₁·y_v + a₂·y_u)."""

    def __init__(self, d_in: int, d_out: int, heads: int, dropout: float = 0.0) -> None:
        super().__init__()
        require_heads(heads, d_out)
        self.linear, self.drop = glorot(d_in, d_out), Dropout(dropout)
        self.attention = nn.Parameter(torch.stack([glorot(d_out // heads, heads).weight.data for _ in range(2)]))

    def forward(self, h: Tensor, batch: Batch) -> Tensor:
        (u, v), y = batch.edge_index, F.linear(h, self.linear.weight).unflatten(1, self.attention.shape[1:])
        own, other = ((y * a).sum(dim=2) for a in self.attention)  # [nodes, heads]
        highest = F.leaky_relu(own + closed_max(other, batch), 0.2).detach()
        of_self = (F.leaky_relu(own + other, 0.2) - highest).exp()
        of_edges = (F.leaky_relu(rows(own, v) + rows(other, u), 0.2) - rows(highest, v)).exp()
        total = of_self + message_sum(of_edges, batch)

        def weighted(weights: Tensor, values: Tensor) -> Tensor:
            return (weights[..., None] * values.view(-1, *y.shape[1:])).flatten(1)

        values = self.drop(y).flatten(1)
        sent = weighted(self.drop(of_edges / rows(total, v)), rows(values, u))
        return weighted(self.drop(of_self / total), values) + message_sum(sent, batch) + self.linear.bias


class GAT(Classifier):
    """The heads of a layer share its `width`."""

    def __init__(
        self,
        d_in: int,
        d_out: int,
        *,
        width: int,
        depth: int,
        heads: int = 8,
        readout: str = "sum",
        dropout: float = 0.0,
    ) -> None:
        super().__init__(partial(GATLayer, heads=heads), d_in, d_out, width, depth, readout, dropout, F.elu)


class NodeGAT(NodeClassifier):
    """The hidden layers join their heads, and the last one averages its `output_heads`."""

    def __init__(
        self, d_in: int, d_out: int, *, width: int, depth: int, heads: int, output_heads: int, dropout: float
    ) -> None:
        require_integer("depth", depth)
        hidden = [GATLayer(width if n else d_in, width, heads, dropout) for n in range(depth - 1)]
        last = GATLayer(width if hidden else d_in, output_heads * d_out, output_heads, dropout)
        super().__init__([*hidden, last], dropout, activation=F.elu)
        self.output_heads = output_heads

    def logits(self, batch: Batch) -> Tensor:
        return super().logits(batch).unflatten(1, (self.output_heads, -1)).mean(dim=1)
