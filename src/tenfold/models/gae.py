"""GAE and VGAE, graph auto-encoders: Kipf and Welling (2016). Two nodes are linked with probability σ(z_u·z_v)."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tenfold.models.batch import Batch, identity
from tenfold.models.gcn import GCNLayer

TILE = 384  # nodes a side, so that a tile of ZZᵀ stays in a core's cache
GPU_TILE = 8192


class GAE(nn.Module):
    """Z = Â ReLU(Â X W₀) W₁. Without `features`, X = I."""

    takes_sparse = True

    def __init__(self, d_in: int, sizes: list[int], *, width: int, latent: int, features: bool = True) -> None:
        super().__init__()
        self.reads_x = features
        self.first = GCNLayer(d_in if features else sizes[0], width, bias=False)
        self.mean = GCNLayer(width, latent, bias=False)

    def hidden(self, batch: Batch) -> Tensor:
        return self.first(batch.x if self.reads_x else identity(batch.num_nodes, batch.x.device), batch).relu()

    def forward(self, batch: Batch) -> Tensor | tuple[Tensor, Tensor]:
        return self.mean(self.hidden(batch), batch)


class VGAE(GAE):
    """Z = μ + σ ⊙ ξ in training and μ after it. The extra loss is Σ ½(μ² + σ² − 1 − 2 log σ) / n²."""

    def __init__(self, d_in: int, sizes: list[int], *, width: int, latent: int, features: bool = True) -> None:
        super().__init__(d_in, sizes, width=width, latent=latent, features=features)
        self.log_std = GCNLayer(width, latent, bias=False)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        h = self.hidden(batch)
        mean, log_std = self.mean(h, batch), self.log_std(h, batch)
        divergence = (mean.square() + (2 * log_std).exp() - 1 - 2 * log_std).sum() / 2 / batch.num_nodes**2
        return mean + log_std.exp() * torch.randn_like(mean) if self.training else mean, divergence


def reconstruction_loss(z: Tensor, edge_index: Tensor) -> Tensor:
    """The cross-entropy of σ(ZZᵀ) against A + I over all n² pairs, with the M edges weighted up to half of it."""
    pairs, edges = len(z) ** 2, edge_index.shape[1]
    linked = torch.cat([link_scores(z, edge_index.T), z.square().sum(dim=1)])
    as_linked = (pairs - edges) / edges * F.softplus(-linked) - F.softplus(linked)  # in place of their term below
    return (SoftplusOfAllPairs.apply(z) + as_linked.sum()) / (2 * (pairs - edges))


def link_scores(z: Tensor, pairs: Tensor) -> Tensor:
    return (z.index_select(0, pairs[:, 0]) * z.index_select(0, pairs[:, 1])).sum(dim=1)


class SoftplusOfAllPairs(torch.autograd.Function):
    """Σ_uv softplus(z_u·z_v) and its gradient 2 σ(ZZᵀ) Z, tile by tile above the diagonal, as ZZᵀ may not fit."""

    @staticmethod
    def forward(ctx: Any, z: Tensor) -> Tensor:
        total, gradient = z.new_zeros((), dtype=torch.float64), torch.zeros_like(z)
        size = GPU_TILE if z.is_cuda else TILE
        tiles = list(zip(z.split(size), gradient.split(size), strict=True))
        for place, (u, of_u) in enumerate(tiles):
            for v, of_v in tiles[place:]:
                scores = u @ v.T
                p = scores.clamp_(min=-50).sigmoid()  # softplus(s) = s − log σ(s)
                of_u.addmm_(p, v)
                if v is not u:
                    of_v.addmm_(p.T, u)
                total += (1 if v is u else 2) * scores.sub_(p.log_()).sum()
        ctx.save_for_backward(gradient)
        return total.to(z.dtype)

    @staticmethod
    def backward(ctx: Any, incoming: Tensor) -> Tensor:
        return 2 * incoming * ctx.saved_tensors[0]
