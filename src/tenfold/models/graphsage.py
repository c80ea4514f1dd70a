"""GraphSAGE: Hamilton et al. (2017), as benchmarked by Errica et al. (2020), with no sampling and no self weight."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tenfold.core.errors import require_choice
from tenfold.models.batch import Batch
from tenfold.models.layers import closed_max, closed_mean, closed_sum, pool_max

AGGREGATORS = {"sum": closed_sum, "mean": closed_mean, "max": closed_max}


class SAGELayer(nn.Module):
    """h_v ← AGG(h_u W, over v and its neighbours u) + b"""

    def __init__(self, d_in: int, width: int, aggregator: str) -> None:
        super().__init__()
        require_choice("aggregator", aggregator, AGGREGATORS)
        self.linear = nn.Linear(d_in, width)
        self.aggregate = AGGREGATORS[aggregator]

    def forward(self, h: Tensor, batch: Batch) -> Tensor:
        """[nodes, d_in] -> [nodes, width]"""
        return self.aggregate(F.linear(h, self.linear.weight), batch) + self.linear.bias


class GraphSAGE(nn.Module):
    """logits = MLP(max_v h¹_v ‖ … ‖ hᴸ_v). Only `max` has a non-linearity between layers: one shared ReLU(Lin).

    `normalise` scales each layer's output to unit length, as PyG did before 1.3.1.
    """

    def __init__(
        self, d_in: int, d_out: int, *, width: int, depth: int, aggregator: str = "mean", normalise: bool = False
    ) -> None:
        super().__init__()
        self.layers = nn.ModuleList(SAGELayer(width if n else d_in, width, aggregator) for n in range(depth))
        self.between = nn.Sequential(nn.Linear(width, width), nn.ReLU()) if aggregator == "max" else nn.Identity()
        self.head = nn.Sequential(nn.Linear(depth * width, width), nn.ReLU(), nn.Linear(width, d_out))
        self.normalise = normalise

    def forward(self, batch: Batch) -> Tensor:
        h, outputs = batch.x, []
        for layer in self.layers:
            h = layer(h, batch)
            h = self.between(F.normalize(h) if self.normalise else h)
            outputs.append(h)
        return self.head(pool_max(torch.cat(outputs, dim=1), batch))
