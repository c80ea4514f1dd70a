"""Batches for a whole stack, gathered on the device and padded to one of a few static shapes."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from tenfold.core.graphs import Graphs
from tenfold.core.task import Labelled
from tenfold.learners.neural.batches import as_tensor
from tenfold.models.batch import Batch

NOBODY = -1  # fills a short batch. It indexes the empty graph that `Resident` keeps last


class Shape(NamedTuple):
    nodes: int
    edges: int
    max_nodes: int


def schedule(batches: list[list[Labelled]]) -> tuple[np.ndarray, np.ndarray]:
    """Each member's batches as ids and targets [steps, members, graphs].

    The last place of every batch stays free, for the graph that owns the padding.
    """
    size = len(max(batches, key=len)), len(batches), max(len(part.ids) for parts in batches for part in parts) + 1
    like = max(batches, key=len)[0].y
    ids, y = np.full(size, NOBODY), np.zeros(size + like.shape[1:], like.dtype)
    for member, parts in enumerate(batches):
        for step, part in enumerate(parts):
            ids[step, member, : len(part.ids)], y[step, member, : len(part.ids)] = part.ids, part.y
    return ids, y


def rung(size: int, per_doubling: int) -> int:
    """Round up to a geometric ladder, so that few shapes occur."""
    return math.ceil(2 ** (math.ceil(per_doubling * math.log2(max(size, 1))) / per_doubling))


class _OneHot:
    """`core.graphs.one_hot`, on the device."""

    def __init__(self, categories: np.ndarray, device: str) -> None:
        self.width, self.starts = int(categories.sum()), as_tensor(categories.cumsum() - categories, device)

    def __call__(self, values: Tensor) -> Tensor:
        if not self.width:
            return values if values.is_floating_point() else values.long()
        return torch.zeros(*values.shape[:-1], self.width, device=values.device).scatter_(-1, values + self.starts, 1.0)


class Resident:
    """A dataset on the device."""

    def __init__(self, graphs: Graphs, device: str) -> None:
        def tensor(array: np.ndarray, axis: int = 0) -> Tensor:
            """With a row of zeros at the end, for padding to read."""
            padded = np.pad(array, [(0, int(each == axis)) for each in range(array.ndim)])
            return as_tensor(padded, device) if array.dtype.kind == "f" else torch.from_numpy(padded).to(device)

        self.device = device
        self.host_sizes, self.host_edge_counts = np.append(graphs.sizes, 0), np.append(graphs.edge_counts, 0)
        self.sizes, self.edge_counts = tensor(graphs.sizes), tensor(graphs.edge_counts)
        self.first_node, self.first_edge = tensor(graphs.node_ptr[:-1]), tensor(graphs.edge_ptr[:-1])
        self.x, self.edge_attr, self.edges = tensor(graphs.x), tensor(graphs.edge_attr), tensor(graphs.edges, axis=1)
        self.node_columns, self.edge_columns = (_OneHot(c, device) for c in (graphs.categories, graphs.edge_categories))

    def shapes(self, ids: np.ndarray) -> list[Shape]:
        """For each step of a schedule, a shape that holds every member's batch and two padding nodes."""
        sizes = self.host_sizes[ids]
        needed = sizes.sum(2).max(1) + 2, self.host_edge_counts[ids].sum(2).max(1), sizes.max((1, 2))
        return [Shape(rung(n, 6), rung(e, 3), rung(m, 2)) for n, e, m in zip(*needed, strict=True)]

    def gather(self, ids: Tensor, shape: Shape) -> list[Tensor]:
        """The arguments of `as_batch`, each with the members first. Nothing here waits for the device."""
        ptr, graph, node, node_mask = _spread(self.first_node[ids], self.sizes[ids], shape.nodes)
        _, edge_graph, edge, edge_mask = _spread(self.first_edge[ids], self.edge_counts[ids], shape.edges)
        real_edges = self.edges[:, edge].transpose(0, 1) + ptr.gather(1, edge_graph)[:, None]

        # Padding edges lead from one half of the padding nodes to the other. No value can grow around a cycle,
        # and no one node takes all their atomic additions.
        half = (shape.nodes - ptr[:, -1:]) // 2
        source = ptr[:, -1:] + torch.arange(shape.edges, device=ids.device) % half
        edge_index = torch.where(edge_mask[:, None], real_edges, torch.stack([source, source + half], dim=1))
        ptr = torch.cat([ptr, torch.full_like(ptr[:, :1], shape.nodes)], dim=1)
        x, edge_attr = self.node_columns(self.x[node]), self.edge_columns(self.edge_attr[edge])
        return [x, edge_index, edge_attr, graph, ptr, node_mask, ids != NOBODY]


def as_batch(tensors: list[Tensor], shape: Shape) -> Batch:
    x, edge_index, edge_attr, graph, ptr, node_mask, graph_mask = tensors
    return Batch(
        x, edge_index, edge_attr if edge_attr.shape[1] else None, graph, ptr, shape.max_nodes, node_mask, graph_mask
    )


def _spread(starts: Tensor, counts: Tensor, length: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Lay each member's ranges [members, graphs] end to end in `length` places.

    Gives where each graph begins, and for each place its graph, its element and whether it is real.
    """
    ends = counts.cumsum(dim=1)
    begins = ends - counts
    place = torch.arange(length, device=counts.device).repeat(len(counts), 1)
    graph = torch.searchsorted(ends, place, right=True).clamp(max=counts.shape[1] - 1)
    real = place < ends[:, -1:]
    return begins, graph, torch.where(real, (starts - begins).gather(1, graph) + place, -1), real
