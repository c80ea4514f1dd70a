"""DeepSets: Zaheer et al. (2017), and the NN-mean, NN-max and NN-attention of Skianis et al. (2020)."""

import torch
from torch import Tensor, nn

from tenfold.core.errors import require_choice
from tenfold.models.batch import Batch
from tenfold.models.classifier import dense_head
from tenfold.models.layers import pool_max, pool_sum, pooling, rows


class AttentionPool(nn.Module):
    """Σ_i α_i h_i, with α = softmax_i(u · tanh(Lin(h_i)))"""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1, bias=False))

    def forward(self, h: Tensor, batch: Batch) -> Tensor:
        scores = self.score(h)
        weights = (scores - rows(pool_max(scores.detach(), batch), batch.batch)).clamp(max=0).exp()
        return pool_sum(weights * h, batch) / pool_sum(weights, batch).clamp(min=torch.finfo(h.dtype).eps)


class DeepSets(nn.Module):
    """logits = ρ(readout(φ(x_i))). φ has tanh layers of 10, 10/3 and 1 times the `width`."""

    def __init__(self, d_in: int, d_out: int, *, width: int = 30, readout: str = "sum") -> None:
        super().__init__()
        require_choice("readout", readout, ["sum", "mean", "max", "attention"])
        self.phi = nn.Sequential(
            *(nn.Linear(d_in, 10 * width), nn.Tanh()),
            *(nn.Linear(10 * width, 10 * width // 3), nn.Tanh()),
            *(nn.Linear(10 * width // 3, width), nn.Tanh()),
        )
        self.pool = AttentionPool(width) if readout == "attention" else pooling(readout)
        self.rho = dense_head(width, width, d_out)

    def forward(self, batch: Batch) -> Tensor:
        return self.rho(self.pool(self.phi(batch.x), batch))
