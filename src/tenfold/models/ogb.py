"""The GCN and GIN baselines of the Open Graph Benchmark: Hu et al. (2020)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from tenfold.core.errors import require_choice
from tenfold.models.batch import Batch
from tenfold.models.layers import BatchNorm, Dropout, Encoder, message_sum, pool_mean, rows


class GINConv(nn.Module):
    """MLP((1 + ε) h_v + Σ_{u∈N(v)} ReLU(h_u + e_uv)), with MLP = Lin(2w) → BN → ReLU → Lin(w)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.eps = nn.Parameter(torch.zeros(()))
        self.first, self.norm = nn.Linear(width, 2 * width), BatchNorm(2 * width)
        self.second = nn.Linear(2 * width, width)

    def forward(self, h: Tensor, e: Tensor | float, batch: Batch) -> Tensor:
        h = (1 + self.eps) * h + message_sum((rows(h, batch.edge_index[0]) + e).relu(), batch)
        return self.second(self.norm(self.first(h), batch.node_mask).relu())


class GCNConv(nn.Module):
    """Σ_{u∈N(v)} ReLU(y_u + e_uv) / √(d_u d_v) + ReLU(y_v + r) / d_v, with y = Lin(h) and d = degree + 1."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.linear, self.root = nn.Linear(width, width), nn.Parameter(torch.randn(width))

    def forward(self, h: Tensor, e: Tensor | float, batch: Batch) -> Tensor:
        y, d, u = self.linear(h), batch.degree + 1, batch.edge_index[0]
        return message_sum((rows(y, u) + e).relu() * rows(d.rsqrt(), u), batch) * d.rsqrt() + (y + self.root).relu() / d


class OGBNetwork(nn.Module):
    """Layers of conv → BN → ReLU → Drop, the last without its ReLU; then Lin(the mean over nodes)."""

    def __init__(
        self,
        d_in: int,
        d_edge: int,
        d_out: int,
        *,
        conv: str,
        width: int = 300,
        depth: int = 5,
        dropout: float = 0.5,
        categories: Sequence[int] = (),
        edge_categories: Sequence[int] = (),
    ) -> None:
        super().__init__()
        require_choice("conv", conv, convs := {"gcn": GCNConv, "gin": GINConv})
        self.atoms = Encoder(categories or [d_in], width)
        self.bonds = nn.ModuleList(Encoder(edge_categories or [d_edge], width) for _ in range(depth * bool(d_edge)))
        self.convs = nn.ModuleList(convs[conv](width) for _ in range(depth))
        self.norms = nn.ModuleList(BatchNorm(width) for _ in range(depth))
        self.drop, self.head = Dropout(dropout), nn.Linear(width, d_out)

    def forward(self, batch: Batch) -> Tensor:
        h = self.atoms(batch.x)
        for layer, (conv, norm) in enumerate(zip(self.convs, self.norms, strict=True)):
            h = norm(conv(h, self.bonds[layer](batch.edge_attr) if self.bonds else 0.0, batch), batch.node_mask)
            h = self.drop(h.relu() if layer < len(self.convs) - 1 else h)
        return self.head(pool_mean(h, batch))
