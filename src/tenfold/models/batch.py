"""What a network is given."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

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
    extras: dict[str, Tensor] = field(default_factory=dict)  # as `node.pos`, which reads as `batch.pos`

    def __getattr__(self, name: str) -> Any:
        """An extra attribute, or whatever else PyG's own batch has."""
        if name.startswith("_") or name in ("extras", "pyg"):
            raise AttributeError(name)
        found = [values for key, values in self.extras.items() if key.partition(".")[2] == name]
        return (
            found[0].flatten(0, 1) if f"graph.{name}" in self.extras else found[0] if found else getattr(self.pyg, name)
        )

    def __getitem__(self, key: Any) -> Any:
        return getattr(self, key) if isinstance(key, str) else self.pyg[key]

    def __contains__(self, key: str) -> bool:
        return key in self.pyg

    def __len__(self) -> int:
        return self.num_graphs

    def to(self, device: Any) -> "Batch":
        tensors = {name: getattr(self, name) for name in ("x", "edge_index", "edge_attr", "batch", "ptr")}
        moved = {name: tensor.to(device) for name, tensor in tensors.items() if tensor is not None}
        return replace(self, **moved, extras={name: values.to(device) for name, values in self.extras.items()})

    def to_data_list(self) -> list[Any]:
        from torch_geometric.data import Data

        sizes, edge_counts = self.sizes.tolist(), self.batch[self.edge_index[0]].bincount(minlength=len(self)).tolist()
        parts = (
            {"node.x": self.x} | ({} if self.edge_attr is None else {"edge.edge_attr": self.edge_attr}) | self.extras
        )
        split = {
            name.partition(".")[2]: t.unbind()
            if name.startswith("graph.")
            else t.split(sizes if name.startswith("node.") else edge_counts)
            for name, t in parts.items()
        }
        edges = zip(self.edge_index.split(edge_counts, dim=1), self.ptr, strict=False)
        return [
            Data(edge_index=e - start, **{name: each[g] for name, each in split.items()})
            for g, (e, start) in enumerate(edges)
        ]

    @cached_property
    def pyg(self) -> Any:
        """The same graphs as a `torch_geometric.data.Batch`. A network that uses it is neither compiled nor stacked."""
        from torch_geometric.data import Batch as PyGBatch

        return PyGBatch.from_data_list(self.to_data_list())

    @property
    def num_edges(self) -> int:
        return self.edge_index.shape[1]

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
        ones = torch.ones_like(targets, dtype=torch.get_default_dtype())
        return ones.new_zeros(self.num_nodes).scatter_add(0, targets, ones)[:, None]


def identity(count: int, device: torch.device | str = "cpu") -> Tensor:
    """Sparse: each node's one-hot name."""
    places, ones = torch.arange(count, device=device).expand(2, count), torch.ones(count, device=device)
    return torch.sparse_coo_tensor(places, ones, (count, count), is_coalesced=True, check_invariants=False)
