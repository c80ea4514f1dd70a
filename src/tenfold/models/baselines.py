"""The structure-agnostic baselines, for graphs those of Errica et al. (2020). They never read an edge."""

from torch import Tensor, nn

from tenfold.models.batch import Batch
from tenfold.models.layers import pool_sum
from tenfold.models.node_classifier import Dense, NodeClassifier, chain


class MolecularFingerprint(nn.Module):
    """logits = MLP(Σ_v x_v). `rectify_logits` ends in a ReLU, as the authors' code does."""

    def __init__(self, d_in: int, d_out: int, *, width: int, rectify_logits: bool = False) -> None:
        super().__init__()
        last = nn.ReLU() if rectify_logits else nn.Identity()
        self.head = nn.Sequential(nn.Linear(d_in, width), nn.ReLU(), nn.Linear(width, d_out), last)

    def forward(self, batch: Batch) -> Tensor:
        return self.head(pool_sum(batch.x, batch))


class DeepMultisets(nn.Module):
    """logits = MLP(Σ_v ReLU(Lin(x_v)))"""

    def __init__(self, d_in: int, d_out: int, *, width: int) -> None:
        super().__init__()
        self.embed = nn.Linear(d_in, width)
        self.head = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, d_out))

    def forward(self, batch: Batch) -> Tensor:
        return self.head(pool_sum(self.embed(batch.x).relu(), batch))


class NodeMLP(NodeClassifier):
    """logits_v = MLP(x_v)"""

    def __init__(self, d_in: int, d_out: int, *, width: int, depth: int, dropout: float) -> None:
        super().__init__(chain(Dense, d_in, width, depth, d_out), dropout)
