"""Jumping Knowledge: Xu et al. (2018), over GCN layers."""

import torch
from torch import Tensor

from tenfold.core.errors import require_choice
from tenfold.models.batch import Batch
from tenfold.models.classifier import Classifier, dense_head
from tenfold.models.gcn import GCNLayer
from tenfold.models.node_classifier import Dense, NodeClassifier, chain


def jumped(history: list[Tensor], jump: str) -> Tensor:
    """A node's vector is h¹ ‖ … ‖ hᴸ, or with `jump=max` their element-wise maximum."""
    return torch.cat(history, dim=1) if jump == "concat" else torch.stack(history, dim=1).amax(dim=1)


class JKNet(Classifier):
    def __init__(
        self,
        d_in: int,
        d_out: int,
        *,
        width: int,
        depth: int,
        jump: str = "concat",
        readout: str = "sum",
        dropout: float = 0.0,
    ) -> None:
        require_choice("jump", jump, ["concat", "max"])
        super().__init__(GCNLayer, d_in, d_out, width, depth, readout, dropout)
        self.jump, self.head = jump, dense_head(width * (depth if jump == "concat" else 1), width, d_out, dropout)

    def forward(self, batch: Batch) -> Tensor:
        return self.head(self.pool(jumped(self.history(batch), self.jump), batch))


class NodeJKNet(NodeClassifier):
    def __init__(self, d_in: int, d_out: int, *, width: int, depth: int, jump: str, dropout: float) -> None:
        require_choice("jump", jump, ["concat", "max"])
        head = Dense(width * (depth if jump == "concat" else 1), d_out)
        super().__init__([*chain(GCNLayer, d_in, width, depth, width), head], dropout)
        self.jump = jump

    def logits(self, batch: Batch) -> Tensor:
        return self.layers[-1](self.drop(jumped(self.history(batch)[1:], self.jump)), batch)
