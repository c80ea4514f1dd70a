"""What a network is given."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor


@dataclass
class Batch:
    """Graphs as one disjoint union, under PyG's names. It never holds targets.

    A padded batch ends in graphs, nodes and edges that are not real. They never touch the real ones, so only
    statistics over the whole batch need the masks, which are `None` when nothing is padded.
    """

    x: Tensor  # [nodes, d_in]
    edge_index: Tensor  # [2, edges], each edge in both directions
    edge_attr: Tensor | None  # [edges, d_edge]
    batch: Tensor  # [nodes]: each node's graph, ascending
    ptr: Tensor  # [graphs + 1]: each graph's first node
    max_nodes: int  # no real graph is larger
    node_mask: Tensor | None = None  # [nodes], true where real
    graph_mask: Tensor | None = None  # [graphs]

    @property
    def num_nodes(self) -> int:
        return self.x.shape[0]

    @property
    def num_graphs(self) -> int:
        return self.ptr.shape[0] - 1

    @cached_property
    def sizes(self) -> Tensor:
        """[graphs]: the number of real nodes."""
        sizes = self.ptr[1:] - self.ptr[:-1]
        return sizes if self.graph_mask is None else sizes * self.graph_mask

    @cached_property
    def degree(self) -> Tensor:
        """[nodes, 1]"""
        targets = self.edge_index[1]
        ones = torch.ones_like(targets, dtype=self.x.dtype)
        return self.x.new_zeros(self.num_nodes).scatter_add(0, targets, ones)[:, None]
