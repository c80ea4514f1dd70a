"""ECC, edge-conditioned convolution: Simonovsky and Komodakis (2017), as benchmarked by Errica et al. (2020).

It reads the output of `kron.Pyramid`. All levels keep the same nodes, and masks say which are left.
"""

import torch
from torch import Tensor, nn

from tenfold.models.batch import Batch
from tenfold.models.classifier import dense_head
from tenfold.models.layers import BatchNorm, Dropout, message_sum, pool_sum, rows

FILTERS = 16


class EdgeConv(nn.Module):
    """h_v W + Σ_u h_u Θ(e_uv) + b over the edges of one level, with Θ = Lin → ReLU → Lin.

    Θ(e) = Σ_k φ_k(e) Θ_k, so the sums over edges come first, and no edge needs a matrix.
    """

    def __init__(self, d_in: int, d_out: int, level: int) -> None:
        super().__init__()
        self.level, self.own, self.phi = level, nn.Linear(d_in, d_out), nn.Linear(1, FILTERS)
        self.theta = nn.Parameter(torch.empty(FILTERS + 1, d_in, d_out).uniform_(-1, 1) / FILTERS**0.5)

    def coefficients(self, e: Tensor) -> Tensor:
        """The last is that of Θ's bias."""
        return torch.cat([self.phi(e).relu(), torch.ones_like(e)], dim=1)

    def forward(self, h: Tensor, batch: Batch) -> Tensor:
        assert batch.edge_attr is not None
        e, level = batch.edge_attr.split(1, dim=1)
        sent = rows(h, batch.edge_index[0]) * (level == self.level)
        if self.level == 0:  # every e is 1
            theta = (self.coefficients(e.new_ones(1, 1)) @ self.theta.flatten(1)).view(self.theta.shape[1:])
            return self.own(h) + message_sum(sent, batch) @ theta
        sums = message_sum((self.coefficients(e)[:, :, None] * sent[:, None]).flatten(1), batch)
        return self.own(h) + sums @ self.theta.flatten(0, 1)


class ECC(nn.Module):
    """Units of conv → ReLU → BN → Drop: three on each of `blocks` levels, and one on the next. Then MLP(the mean)."""

    def __init__(
        self, d_in: int, d_out: int, *, width: int, blocks: int, dropout: float = 0.05, head_dropout: float = 0.1
    ) -> None:
        super().__init__()
        self.levels = levels = [unit // 3 for unit in range(3 * blocks + 1)]
        self.convs = nn.ModuleList(EdgeConv(width if n else d_in - 1, width, level) for n, level in enumerate(levels))
        self.norms = nn.ModuleList(BatchNorm(width) for _ in levels)
        self.drop, self.head = Dropout(dropout), dense_head(width, width, d_out, head_dropout)

    def forward(self, batch: Batch) -> Tensor:
        h, last_level = batch.x[:, :-1], batch.x[:, -1]
        for level, conv, norm in zip(self.levels, self.convs, self.norms, strict=True):
            left = (last_level >= level) & (True if batch.node_mask is None else batch.node_mask)
            h = self.drop(norm(conv(h, batch).relu(), left)) * left[:, None]
        return self.head(pool_sum(h, batch) / pool_sum(left[:, None].to(h.dtype), batch).clamp(min=1))
