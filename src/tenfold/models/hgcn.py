"""HGCN, the hyperbolic GCN: Chami et al. (2019), at curvature −1 and without attention, as their code defaults to."""

import torch
from torch import Tensor, nn

from tenfold.core.errors import require_choice
from tenfold.models import hyperboloid, poincare
from tenfold.models.batch import Batch
from tenfold.models.layers import Dropout, closed_mean, pool_sum
from tenfold.models.wlhn import head

MANIFOLDS = {"poincare": poincare, "hyperboloid": hyperboloid}


class HyperbolicLayer(nn.Module):
    """y = exp₀(W log₀ x) ⊕ exp₀(b); a = exp₀(D̃⁻¹Ã log₀ y); x ← exp₀(ReLU(log₀ a)). Dropout acts on W."""

    def __init__(self, d_in: int, d_out: int, manifold: str, dropout: float) -> None:
        super().__init__()
        self.manifold, self.drop = manifold, Dropout(dropout)
        self.weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(d_in, d_out), gain=2**0.5))
        self.bias = nn.Parameter(torch.zeros(d_out))

    def forward(self, x: Tensor, batch: Batch) -> Tensor:
        m = MANIFOLDS[self.manifold]
        y = m.translate(m.exp0(m.log0(x) @ self.drop(self.weight)), self.bias)
        a = m.exp0(closed_mean(m.log0(y), batch))
        return m.exp0(m.log0(a).relu())


class HGCN(nn.Module):
    """logits = MLP(Σ_v log₀(xᴸ_v)), from x⁰ = exp₀(features). On the hyperboloid, `width` counts x₀."""

    def __init__(
        self, d_in: int, d_out: int, *, width: int, depth: int, manifold: str = "poincare", dropout: float = 0.2
    ) -> None:
        super().__init__()
        require_choice("manifold", manifold, MANIFOLDS)
        self.manifold, width = manifold, width - (manifold == "hyperboloid")
        self.layers = nn.ModuleList(
            HyperbolicLayer(width if n else d_in, width, manifold, dropout) for n in range(depth)
        )
        self.head = head(width, d_out, dropout)

    def forward(self, batch: Batch) -> Tensor:
        x = MANIFOLDS[self.manifold].exp0(batch.x)
        for layer in self.layers:
            x = layer(x, batch)
        return self.head(pool_sum(MANIFOLDS[self.manifold].log0(x), batch))
