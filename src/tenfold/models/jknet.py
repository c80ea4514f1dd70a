"""Jumping Knowledge: Xu et al. (2018), over GCN layers."""

import torch
from torch import Tensor

from tenfold.core.errors import require_choice
from tenfold.models.batch import Batch
from tenfold.models.classifier import Classifier, dense_head
from tenfold.models.gcn import GCNLayer


class JKNet(Classifier):
    """A node's vector is h¹ ‖ … ‖ hᴸ, or with `jump=max` their element-wise maximum."""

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
        history = torch.stack(self.history(batch), dim=1)
        return self.head(self.pool(history.flatten(1) if self.jump == "concat" else history.amax(dim=1), batch))
