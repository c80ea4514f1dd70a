"""RWNN, the random walk graph neural network: Nikolentzos and Vazirgiannis (2020)."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from tenfold.core.errors import require_integer
from tenfold.models.batch import Batch
from tenfold.models.layers import BatchNorm, Dropout, neighbour_sum, pool_sum


def walk_kernels(
    x: Tensor, batch: Batch, b: Tensor, z: Tensor, steps: int, drop: Callable[[Tensor], Tensor] = lambda q: q
) -> Tensor:
    """k_p = Σ (ZXᵀ) ⊙ (BᵖZ)(AᵖX)ᵀ for p = 0…steps: the walks of length p in each product graph.

    x [nodes, d]; hidden graphs b [m, s, s] with features z [m, s, d] -> [graphs, (steps + 1) · m]
    """
    similarity = x @ z.flatten(0, 1).T
    kernels = [similarity * drop(similarity)]
    for _ in range(steps):
        x, z = neighbour_sum(x, batch), b @ z
        kernels.append(similarity * drop(x @ z.flatten(0, 1).T))
    return torch.cat([pool_sum(k, batch).unflatten(1, b.shape[:2]).sum(dim=2) for k in kernels], dim=1)


class WideDropout(Dropout):
    """Draws 16 bits for each entry of [nodes, d], four at a time. Drawing floats would take half of RWNN's step."""

    def _kept(self, h: Tensor) -> Tensor:
        bits = torch.randint(-(2**63), 2**63 - 1, (h.shape[0], -(-h.shape[1] // 4)), device=h.device)
        return bits.view(torch.int16)[:, : h.shape[1]] >= (self.rate - 0.5) * 2**16


class RWNN(nn.Module):
    """logits = MLP(BN(k₀ ‖ … ‖ k_P)), the random walk kernels between a graph and m learned hidden graphs."""

    def __init__(
        self,
        d_in: int,
        d_out: int,
        *,
        steps: int,
        hidden_graphs: int,
        hidden_nodes: int,
        width: int,
        normalise: bool = False,
        dense: int = 32,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        require_integer("steps", steps, least=0)
        self.steps, self.normalise = steps, normalise
        # Only the strict upper triangle is read.
        self.edges = nn.Parameter(torch.empty(hidden_graphs, hidden_nodes, hidden_nodes).uniform_(-1, 1))
        self.features = nn.Parameter(torch.rand(hidden_graphs, hidden_nodes, width))
        self.embed = nn.Linear(d_in, width)
        self.drop = WideDropout(dropout)
        self.norm = BatchNorm(hidden_graphs * (steps + 1))
        self.head = nn.Sequential(
            nn.Linear(hidden_graphs * (steps + 1), dense), nn.ReLU(), Dropout(dropout), nn.Linear(dense, d_out)
        )

    def hidden_adjacency(self) -> Tensor:
        """[m, s, s]: symmetric and non-negative, with a zero diagonal."""
        upper = self.edges.relu().triu(diagonal=1)
        return upper + upper.mT

    def forward(self, batch: Batch) -> Tensor:
        x = self.embed(batch.x).sigmoid()
        kernels = walk_kernels(x, batch, self.hidden_adjacency(), self.features, self.steps, self.drop)
        if self.normalise:
            kernels = kernels / batch.sizes.clamp(min=1)[:, None]
        return self.head(self.norm(kernels, batch.graph_mask))
