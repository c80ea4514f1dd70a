"""A network with positional encodings, edge features and a loss of its own."""

import torch
from torch import Tensor, nn
from torch_geometric.data import Batch
from torch_geometric.nn import GINEConv, global_add_pool


class Positional(nn.Module):
    """GINE on [x, pe]. The extra loss asks each node's final state to still know its position."""

    def __init__(self, d_in: int, d_edge: int, d_out: int, steps: int, width: int, depth: int, weight: float) -> None:
        super().__init__()
        self.weight = weight
        self.embed = nn.Linear(d_in + steps, width)
        self.layers = nn.ModuleList(
            GINEConv(nn.Sequential(nn.Linear(width, width), nn.ReLU()), edge_dim=max(d_edge, 1)) for _ in range(depth)
        )
        self.head, self.position = nn.Linear(width, d_out), nn.Linear(width, steps)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        edge_attr = batch.x.new_ones(batch.num_edges, 1) if batch.edge_attr is None else batch.edge_attr
        h = self.embed(torch.cat([batch.x, batch.pe], dim=1))
        for layer in self.layers:
            h = h + layer(h, batch.edge_index, edge_attr)
        logits = self.head(global_add_pool(h, batch.batch, batch.num_graphs))
        return logits, self.weight * nn.functional.mse_loss(self.position(h), batch.pe)
