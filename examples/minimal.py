"""The least that a network needs: a PyG batch in, a row of logits per graph out."""

from torch import Tensor, nn
from torch_geometric.data import Batch
from torch_geometric.nn import GCNConv, global_add_pool


class Minimal(nn.Module):
    def __init__(self, d_in: int, d_out: int, width: int) -> None:  # tenfold fills in d_in and d_out
        super().__init__()
        self.first, self.second = GCNConv(d_in, width), GCNConv(width, width)
        self.head = nn.Linear(width, d_out)

    def forward(self, batch: Batch) -> Tensor:
        h = self.first(batch.x, batch.edge_index).relu()
        h = self.second(h, batch.edge_index).relu()
        return self.head(global_add_pool(h, batch.batch, batch.num_graphs))
