"""DiffPool: Ying et al. (2018), as benchmarked by Errica et al. (2020), with padding kept out of every statistic.

The first level works on the sparse graph, and no level builds a matrix of nodes by nodes.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tenfold.core.errors import require_integer
from tenfold.models.batch import Batch
from tenfold.models.layers import BatchNorm, masked_mean, neighbour_mean, neighbour_sum, pool_sum, to_dense

Average = Callable[[Tensor], Tensor]  # H -> R⁻¹AH, with R the row sums of A but at least 1


def cluster_counts(largest_graph: int, levels: int) -> list[int]:
    counts = [largest_graph]
    for _ in range(levels):
        counts.append(math.ceil(counts[-1] / (10 if levels == 1 else 4)))
    return counts[1:]


def coarsen(s: Tensor, z: Tensor, a_s: Tensor, a_squared: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """SᵀZ, SᵀAS and ‖A − SSᵀ‖² for each graph, from S, Z and AS [graphs, n, ·] and ‖A‖² [graphs]."""
    a = s.mT @ a_s
    trace = (s * a_s).sum((1, 2))
    return s.mT @ z, a, a_squared - 2 * trace + (s.mT @ s).square().sum((1, 2))


def assignment_loss(s: Tensor, row_mask: Tensor | None, errors: Tensor, sizes: Tensor) -> Tensor:
    """Link loss ‖A − SSᵀ‖_F / Σ n² over the whole batch, plus the mean entropy of the rows of S."""
    link = torch.where(sizes > 0, errors, 0).sum().clamp(min=1e-12).sqrt() / sizes.square().sum().clamp(min=1)
    return link + masked_mean(-s * (s + 1e-15).log(), row_mask).sum()


def dense_average(a: Tensor, h: Tensor) -> Tensor:
    """[graphs · n, d] -> the same, under the dense adjacency [graphs, n, n]."""
    return (a @ h.unflatten(0, (-1, a.shape[1])) / a.sum(2, keepdim=True).clamp(min=1)).flatten(0, 1)


class Block(nn.Module):
    """H₁ ‖ H₂ ‖ H₃ of three convolutions Lin(R⁻¹AH), the first two followed by ReLU → BN."""

    def __init__(self, d_in: int, hidden: int, d_out: int, normalise: bool) -> None:
        super().__init__()
        self.linears = nn.ModuleList([nn.Linear(d_in, hidden), nn.Linear(hidden, hidden), nn.Linear(hidden, d_out)])
        self.norms = nn.ModuleList([BatchNorm(hidden), BatchNorm(hidden)])
        self.normalise = normalise

    def forward(self, h: Tensor, average: Average, mask: Tensor | None) -> Tensor:
        outputs = []
        for linear, norm in zip(self.linears, [*self.norms, None], strict=True):
            h = linear(average(h))
            h = F.normalize(h) if self.normalise else h
            h = h if norm is None else norm(h.relu(), mask)
            outputs.append(h)
        return torch.cat(outputs, dim=1)


class Level(nn.Module):
    """S = softmax(Lin(Block(X))) and Z = Block(X), one row per node."""

    def __init__(self, d_in: int, hidden: int, embedding: int, clusters: int, normalise: bool) -> None:
        super().__init__()
        self.embed = Block(d_in, hidden, embedding, normalise)
        self.assign = Block(d_in, hidden, clusters, normalise)
        self.to_clusters = nn.Linear(2 * hidden + clusters, clusters)

    def forward(self, h: Tensor, average: Average, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        return self.to_clusters(self.assign(h, average, mask)).softmax(dim=1), self.embed(h, average, mask)


class DiffPool(nn.Module):
    """X ← SᵀZ and A ← SᵀAS per level; logits = MLP(the maxima over clusters of each X and of a last Block).

    `normalise` scales each convolution's output to unit length, as PyG did before 1.3.1.
    """

    def __init__(
        self,
        d_in: int,
        d_out: int,
        sizes: Sequence[int],
        *,
        levels: int,
        hidden: int,
        embedding: int,
        dense: int = 50,
        normalise: bool = False,
    ) -> None:
        super().__init__()
        require_integer("levels", levels)
        width = 2 * hidden + embedding
        first, *later = cluster_counts(int(max(sizes)), levels)
        self.first = Level(d_in, hidden, embedding, first, normalise)
        self.later = nn.ModuleList(Level(width, hidden, embedding, clusters, normalise) for clusters in later)
        self.last = Block(width, hidden, embedding, normalise)
        self.head = nn.Sequential(nn.Linear(width * (levels + 1), dense), nn.ReLU(), nn.Linear(dense, d_out))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The logits, and the loss on the assignments."""
        s, z = self.first(batch.x, partial(neighbour_mean, batch=batch), batch.node_mask)
        s_dense, z, a_s = (to_dense(h, batch, batch.max_nodes) for h in (s, z, neighbour_sum(s, batch)))
        x, a, errors = coarsen(s_dense, z, a_s, pool_sum(batch.degree, batch)[:, 0])
        loss = assignment_loss(s, batch.node_mask, errors, batch.sizes)
        readouts = [x.amax(dim=1)]

        for level in self.later:
            n, mask = x.shape[1], _cluster_mask(batch, x)
            s, z = level(x.flatten(0, 1), partial(dense_average, a), mask)
            s_dense = s.unflatten(0, (-1, n))
            x, a, errors = coarsen(s_dense, z.unflatten(0, (-1, n)), a @ s_dense, a.square().sum((1, 2)))
            loss = loss + assignment_loss(s, mask, errors, n * (batch.sizes > 0))
            readouts.append(x.amax(dim=1))

        z = self.last(x.flatten(0, 1), partial(dense_average, a), _cluster_mask(batch, x))
        readouts.append(z.unflatten(0, (-1, x.shape[1])).amax(dim=1))
        return self.head(torch.cat(readouts, dim=1)), loss


def _cluster_mask(batch: Batch, x: Tensor) -> Tensor | None:
    """[graphs · clusters]: true for the clusters of real graphs."""
    return None if batch.graph_mask is None else batch.graph_mask[:, None].expand(-1, x.shape[1]).flatten()
