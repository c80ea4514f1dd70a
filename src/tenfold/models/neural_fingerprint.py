"""The neural fingerprint: Duvenaud et al. (2015), without bond features or batch normalisation."""

import torch
from torch import Tensor, nn

from tenfold.models.batch import Batch
from tenfold.models.classifier import dense_head
from tenfold.models.layers import closed_sum, pooling

DEGREES = 6  # 0 to 5, and larger ones share the last matrix


class DegreeLayer(nn.Module):
    """E_d(v) (h_v + Σ_{u∈N(v)} h_u), with an affine map E for each degree"""

    def __init__(self, d_in: int, d_out: int) -> None:
        super().__init__()
        self.linear = nn.Linear(d_in, DEGREES * d_out)

    def forward(self, h: Tensor, batch: Batch) -> Tensor:
        is_degree = batch.degree.clamp(max=DEGREES - 1) == torch.arange(DEGREES, device=h.device)
        return (self.linear(closed_sum(h, batch)).unflatten(1, (DEGREES, -1)) * is_degree[..., None]).sum(dim=1)


class NeuralFingerprint(nn.Module):
    """logits = MLP(Σ_t readout(softmax(Wᵗ hᵗ))), over h⁰ = x and each layer's output"""

    def __init__(
        self,
        d_in: int,
        d_out: int,
        *,
        width: int = 20,
        depth: int = 4,
        length: int = 50,
        readout: str = "sum",
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.layers = nn.ModuleList(DegreeLayer(width if n else d_in, width) for n in range(depth))
        self.outputs = nn.ModuleList(nn.Linear(width if n else d_in, length) for n in range(depth + 1))
        self.pool, self.head = pooling(readout), dense_head(length, 100, d_out, dropout)

    def forward(self, batch: Batch) -> Tensor:
        history = [batch.x]
        for layer in self.layers:
            history.append(layer(history[-1], batch).relu())
        bits = [self.pool(output(h).softmax(dim=1), batch) for output, h in zip(self.outputs, history, strict=True)]
        return self.head(sum(bits))
