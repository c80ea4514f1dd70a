"""The layers that all built-in networks share, and that yours may use.

They respect padding, and no shape in them depends on a tensor's values. That is what lets the trainer compile a
network or stack many copies of it. They index with `gather` and `scatter`, which `vmap` turns into one operation;
`index_add` would become a loop over the stack.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tenfold.core.errors import require_choice, require_number
from tenfold.models.batch import Batch


def rows(h: Tensor, index: Tensor) -> Tensor:
    """`h[index]`: [n, d] -> [*index.shape, d]"""
    return h.gather(0, index.reshape(-1, 1).expand(-1, h.shape[1])).view(*index.shape, h.shape[1])


def _sum_into(count: int, index: Tensor, values: Tensor) -> Tensor:
    return values.new_zeros(count, values.shape[1]).scatter_add(0, index[:, None].expand_as(values), values)


def _max_into(start: Tensor, index: Tensor, values: Tensor) -> Tensor:
    return start.scatter_reduce(0, index[:, None].expand_as(values), values, "amax")


def message_sum(messages: Tensor, batch: Batch) -> Tensor:
    """Σ_{u∈N(v)} m_uv: [edges, d] -> [nodes, d]"""
    return _sum_into(batch.num_nodes, batch.edge_index[1], messages)


def neighbour_sum(h: Tensor, batch: Batch) -> Tensor:
    """Σ_{u∈N(v)} h_u: [nodes, d] -> [nodes, d]"""
    return message_sum(rows(h, batch.edge_index[0]), batch)


def neighbour_mean(h: Tensor, batch: Batch) -> Tensor:
    """The mean over N(v); zero for an isolated node."""
    return neighbour_sum(h, batch) / batch.degree.clamp(min=1)


def neighbour_max(h: Tensor, batch: Batch) -> Tensor:
    """The element-wise maximum over N(v); zero for an isolated node."""
    found = _max_into(torch.full_like(h, torch.finfo(h.dtype).min), batch.edge_index[1], rows(h, batch.edge_index[0]))
    return torch.where(batch.degree > 0, found, 0)


def closed_sum(h: Tensor, batch: Batch) -> Tensor:
    """The sum over v and its neighbours."""
    return h + neighbour_sum(h, batch)


def closed_mean(h: Tensor, batch: Batch) -> Tensor:
    """The mean over v and its neighbours."""
    return closed_sum(h, batch) / (batch.degree + 1)


def closed_max(h: Tensor, batch: Batch) -> Tensor:
    """The element-wise maximum over v and its neighbours."""
    return _max_into(h, batch.edge_index[1], rows(h, batch.edge_index[0]))


def pool_sum(h: Tensor, batch: Batch) -> Tensor:
    """[nodes, d] -> [graphs, d]. Every pooling gives zero for a graph without nodes."""
    return _sum_into(batch.num_graphs, batch.batch, h)


def pool_mean(h: Tensor, batch: Batch) -> Tensor:
    return pool_sum(h, batch) / batch.sizes.clamp(min=1)[:, None]


def pool_max(h: Tensor, batch: Batch) -> Tensor:
    lowest = h.new_full((batch.num_graphs, h.shape[1]), torch.finfo(h.dtype).min)
    return torch.where(batch.sizes[:, None] > 0, _max_into(lowest, batch.batch, h), 0)


def pooling(readout: str) -> Callable[[Tensor, Batch], Tensor]:
    choices = {"sum": pool_sum, "mean": pool_mean, "max": pool_max}
    require_choice("readout", readout, choices)
    return choices[readout]


def to_dense(h: Tensor, batch: Batch, count: int) -> Tensor:
    """Each graph's first `count` rows, filled up with zeros: [nodes, d] -> [graphs, count, d]"""
    place = torch.arange(count, device=h.device)
    present = place < batch.sizes[:, None]
    return torch.where(present[..., None], rows(h, (batch.ptr[:-1, None] + place) * present), 0)


def masked_mean(h: Tensor, mask: Tensor | None) -> Tensor:
    """The mean of the real rows: [n, d] -> [d]"""
    if mask is None:
        return h.mean(0)
    return torch.where(mask[:, None], h, 0).sum(0) / mask.sum().clamp(min=1)


def glorot(d_in: int, d_out: int, *, bias: bool = True) -> nn.Linear:
    """With Xavier-uniform weights and a zero bias."""
    linear = nn.Linear(d_in, d_out, bias)
    nn.init.xavier_uniform_(linear.weight)
    if bias:
        nn.init.zeros_(linear.bias)
    return linear


class Encoder(nn.Module):
    """The sum of one embedding for each categorical feature, as a product with their one-hot columns."""

    def __init__(self, categories: Sequence[int], width: int) -> None:
        super().__init__()
        self.tables = nn.Parameter(torch.cat([nn.init.xavier_uniform_(torch.empty(n, width)) for n in categories]))

    def forward(self, one_hot: Tensor) -> Tensor:
        return one_hot @ self.tables


class BatchNorm(nn.Module):
    """`nn.BatchNorm1d` with its defaults, over the real rows alone."""

    running_mean: Tensor
    running_var: Tensor
    momentum = 0.1
    eps = 1e-5

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(width))
        self.bias = nn.Parameter(torch.zeros(width))
        self.register_buffer("running_mean", torch.zeros(width))
        self.register_buffer("running_var", torch.ones(width))

    def forward(self, h: Tensor, mask: Tensor | None) -> Tensor:
        """[n, width] -> [n, width], where `mask` is the batch's `node_mask` or `graph_mask`."""
        mean, var = self.running_mean, self.running_var
        if mask is None and h.shape[0] > 1:
            return F.batch_norm(h, mean, var, self.weight, self.bias, self.training, self.momentum, self.eps)
        if self.training:
            mask = h.new_ones(h.shape[0], dtype=torch.bool) if mask is None else mask
            count = mask.sum().to(h.dtype)
            mean = masked_mean(h, mask)
            var = masked_mean((h - mean).square(), mask)
            unbiased = var * count / (count - 1).clamp(min=1)
            self.running_mean.add_(self.momentum * (mean.detach() - self.running_mean))
            self.running_var.add_(self.momentum * (unbiased.detach() - self.running_var))
        return (h - mean) * (self.weight * torch.rsqrt(var + self.eps)) + self.bias


class Dropout(nn.Module):
    """Inverted dropout. The trainer may swap `rate` for a tensor, to run several rates through one step."""

    def __init__(self, rate: float, *, at_evaluation: bool = False) -> None:
        super().__init__()
        require_number("dropout", rate, zero=True, most=0.99)
        self.rate: float | Tensor = float(rate)
        self.at_evaluation = at_evaluation

    def forward(self, h: Tensor) -> Tensor:
        if not (self.training or self.at_evaluation) or (isinstance(self.rate, float) and self.rate == 0):
            return h
        return h * (self._kept(h).to(h.dtype) / (1 - self.rate))

    def _kept(self, h: Tensor) -> Tensor:
        return torch.rand(h.shape, device=h.device) >= self.rate


class Uniform(nn.Module):
    """Draws from [0, 1) in the shape of a tensor. Outside training, or unless `at_random`, each row is evenly spaced.

    Take all other chance from here, so that the trainer can turn it off when it compares two ways to run a network.
    """

    def __init__(self, at_random: bool = True) -> None:
        super().__init__()
        self.at_random = at_random

    def forward(self, like: Tensor) -> Tensor:
        if self.training and self.at_random:
            return torch.rand(like.shape, device=like.device)
        return ((torch.arange(like.shape[-1], device=like.device) + 0.5) / like.shape[-1]).expand(like.shape)
