"""DGCNN: Zhang et al. (2018)."""

import math
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from tenfold.core.errors import require_integer, require_number
from tenfold.models.batch import Batch
from tenfold.models.layers import Dropout, closed_mean, rows, to_dense

LEAST_K = 10  # the head's pooling and convolution need that many rows


def nodes_kept(sizes: Sequence[int], quantile: float) -> int:
    """The ⌈qN⌉-th smallest of the N graphs' sizes."""
    require_number("quantile", quantile, most=1)
    return max(LEAST_K, int(sorted(sizes)[math.ceil(round(quantile * len(sizes), 6)) - 1]))


def sort_pool(h: Tensor, batch: Batch, k: int) -> Tensor:
    """Each graph's k nodes with the largest last channel: [nodes, d] -> [graphs, k, d]

    tanh saturates, so ties are real. The sum of the channels breaks them, where node order otherwise would.
    """
    order = h.sum(dim=1).argsort(descending=True, stable=True)
    order = order.gather(0, h[:, -1].gather(0, order).argsort(descending=True, stable=True))
    order = order.gather(0, batch.batch.gather(0, order).argsort(stable=True))
    return to_dense(rows(h, order), batch, k)


class DGCNN(nn.Module):
    """Hˡ = tanh(D̃⁻¹ Ã Lin(Hˡ⁻¹)); SortPooling of H¹ ‖ … ‖ Hᴸ⁺¹; a 1-D convolutional head.

    `k` defaults to the `quantile` of the graphs' `sizes`. `sort_channels` first sorts the values within each
    node, as PyG did up to 1.4.3, which the benchmark's code pins.
    """

    def __init__(
        self,
        d_in: int,
        d_out: int,
        sizes: Sequence[int],
        *,
        width: int,
        depth: int,
        quantile: float = 0.6,
        k: int | None = None,
        dense: int = 128,
        dropout: float = 0.5,
        sort_channels: bool = False,
    ) -> None:
        super().__init__()
        self.k = nodes_kept(sizes, quantile) if k is None else k
        require_integer("k", self.k, LEAST_K)
        self.sort_channels = sort_channels
        self.layers = nn.ModuleList(nn.Linear(a, b) for a, b in pairwise([d_in, *[width] * depth, 1]))
        # Both 1-D convolutions are affine maps of windows of rows: one row, then five.
        self.per_row = nn.Linear(depth * width + 1, 16)
        self.per_window = nn.Linear(16 * 5, 32)
        self.head = nn.Sequential(
            nn.Linear(32 * (self.k // 2 - 4), dense), nn.ReLU(), Dropout(dropout), nn.Linear(dense, d_out)
        )

    def forward(self, batch: Batch) -> Tensor:
        h, outputs = batch.x, []
        for linear in self.layers:
            h = closed_mean(linear(h), batch).tanh()
            outputs.append(h)
        h = torch.cat(outputs, dim=1)
        pairs = self.k // 2  # max-pooling by twos never reads an odd last row
        h = sort_pool(h.sort(dim=1).values if self.sort_channels else h, batch, 2 * pairs)
        # The maps are applied to matrices, because a Linear of a 3-D tensor cannot be compiled for any batch size.
        h = self.per_row(h.flatten(0, 1)).relu().view(-1, pairs, 2, 16).amax(dim=2)
        windows = torch.cat([h[:, start : start + pairs - 4] for start in range(5)], dim=2)
        return self.head(self.per_window(windows.flatten(0, 1)).relu().view(-1, 32 * (pairs - 4)))
