"""GIN: Xu et al. (2019), as benchmarked by Errica et al. (2020)."""

import torch
from torch import Tensor, nn

from tenfold.models.batch import Batch
from tenfold.models.layers import BatchNorm, Dropout, neighbour_sum, pooling


class MLP(nn.Module):
    """(Lin → BN → ReLU) twice."""

    def __init__(self, d_in: int, width: int) -> None:
        super().__init__()
        self.first, self.first_norm = nn.Linear(d_in, width), BatchNorm(width)
        self.second, self.second_norm = nn.Linear(width, width), BatchNorm(width)

    def forward(self, h: Tensor, batch: Batch) -> Tensor:
        h = self.first_norm(self.first(h), batch.node_mask).relu()
        return self.second_norm(self.second(h), batch.node_mask).relu()


class Plain(nn.Linear):
    """ReLU(Lin(x)), for inputs that are all equal. BN would leave nothing of those but magnified rounding errors."""

    def forward(self, h: Tensor, batch: Batch) -> Tensor:  # type: ignore[override]
        return super().forward(h).relu()


class GINLayer(nn.Module):
    """h_v ← MLP((1 + ε) h_v + Σ_{u∈N(v)} h_u)"""

    def __init__(self, width: int, *, learn_eps: bool) -> None:
        super().__init__()
        self.mlp = MLP(width, width)
        self.eps = nn.Parameter(torch.zeros(()), requires_grad=learn_eps)

    def forward(self, h: Tensor, batch: Batch) -> Tensor:
        """[nodes, width] -> [nodes, width]"""
        return self.mlp((1 + self.eps) * h + neighbour_sum(h, batch), batch)


class GIN(nn.Module):
    """logits = Drop(pool(Lin₀(h⁰))) + Σₗ Drop(Linₗ(pool(hˡ))), where h⁰ = MLP(x).

    `dropout_at_evaluation` leaves the first term's dropout on while predicting, as the benchmark's code does.
    """

    def __init__(
        self,
        d_in: int,
        d_out: int,
        *,
        width: int,
        depth: int,
        learn_eps: bool = False,
        dropout: float = 0.0,
        readout: str = "sum",
        dropout_at_evaluation: bool = False,
        equal_inputs: bool = False,
    ) -> None:
        super().__init__()
        self.embed = (Plain if equal_inputs else MLP)(d_in, width)
        self.layers = nn.ModuleList(GINLayer(width, learn_eps=learn_eps) for _ in range(depth))
        self.first_head = nn.Linear(width, d_out)
        self.heads = nn.ModuleList(nn.Linear(width, d_out) for _ in range(depth))
        self.first_drop = Dropout(dropout, at_evaluation=dropout_at_evaluation)
        self.drop = Dropout(dropout)
        self.pool = pooling(readout)

    def forward(self, batch: Batch) -> Tensor:
        h = self.embed(batch.x, batch)
        logits = self.first_drop(self.pool(self.first_head(h), batch))
        for layer, head in zip(self.layers, self.heads, strict=True):
            h = layer(h, batch)
            logits = logits + self.drop(head(self.pool(h, batch)))
        return logits
