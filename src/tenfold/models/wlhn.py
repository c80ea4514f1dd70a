"""WLHN, the Weisfeiler-Leman hyperbolic network: Nikolentzos, Chatzianastasis and Vazirgiannis (2023)."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from tenfold.core.errors import require_number
from tenfold.models.batch import Batch
from tenfold.models.layers import BatchNorm, Dropout, Encoder, message_sum, pool_sum, rows
from tenfold.models.poincare import invert, log0, mirror, norm, project


def lay_out(history: Sequence[Tensor], tau: float) -> list[Tensor]:
    """DiffHypCon: from h⁰…hᵀ ≥ 0 to points z⁰…zᵀ of the ball, each τ from the last and heading outwards."""
    children = [h * (math.tanh(tau / 2) / norm(h)) for h in history]
    backwards = torch.full_like(history[0][:1], -(history[0].shape[1] ** -0.5))
    z = [torch.zeros_like(children[0]), children[0]]
    for child in children[1:]:
        grandparent = invert(z[-2], z[-1])  # as the parent sees it
        aligned = mirror(child, backwards, grandparent / norm(grandparent))
        z.append(project(invert(aligned, z[-1])))
    return z[1:]


def head(width: int, d_out: int, dropout: float) -> nn.Module:
    return nn.Sequential(
        *(nn.Linear(width, 128), nn.ReLU(), Dropout(dropout)),
        *(nn.Linear(128, 64), nn.ReLU(), Dropout(dropout)),
        nn.Linear(64, d_out),
    )


class WLLayer(nn.Module):
    """h_v ← MLP(h_v + Σ_{u∈N(v)} h_u), with MLP = Lin → ReLU → BN → Lin → ReLU.

    With `bonds`, a neighbour sends ReLU(h_u + e_uv), as in OGB's GIN.
    """

    def __init__(self, width: int, bonds: Sequence[int] = ()) -> None:
        super().__init__()
        self.bonds = Encoder(bonds, width) if bonds else None
        self.first, self.norm, self.second = nn.Linear(width, width), BatchNorm(width), nn.Linear(width, width)

    def forward(self, h: Tensor, batch: Batch) -> Tensor:
        sent = rows(h, batch.edge_index[0])
        if self.bonds is not None:
            sent = (sent + self.bonds(batch.edge_attr)).relu()
        return self.second(self.norm(self.first(h + message_sum(sent, batch)).relu(), batch.node_mask)).relu()


class WLHN(nn.Module):
    """logits = MLP(Σ_v log₀(zᵀ_v)), where z lays the tree of WL colours out in the Poincaré ball.

    `train_encoder=False` lets no gradient through to the layers, as in the authors' code.
    `molecular` adds OGB's atom and bond encoders.
    """

    def __init__(
        self,
        d_in: int,
        d_out: int,
        *,
        width: int,
        depth: int,
        tau: float = 1.0,
        dropout: float = 0.2,
        train_encoder: bool = True,
        molecular: bool = False,
        categories: Sequence[int] = (),
        edge_categories: Sequence[int] = (),
    ) -> None:
        super().__init__()
        require_number("tau", tau)
        self.tau, self.train_encoder = tau, train_encoder
        self.atoms = Encoder(categories or [d_in], width) if molecular else nn.Identity()
        self.embed = nn.Linear(width if molecular else d_in, width)
        self.layers = nn.ModuleList(WLLayer(width, edge_categories if molecular else ()) for _ in range(depth))
        self.head = head(width, d_out, dropout)

    def points(self, batch: Batch) -> list[Tensor]:
        """z⁰…zᵀ"""
        history = [self.embed(self.atoms(batch.x)).relu()]
        for layer in self.layers:
            history.append(layer(history[-1], batch))
        if not self.train_encoder:
            history = [h.detach() for h in history]
        return lay_out(history, self.tau)

    def forward(self, batch: Batch) -> Tensor:
        return self.head(pool_sum(log0(self.points(batch)[-1]), batch))
