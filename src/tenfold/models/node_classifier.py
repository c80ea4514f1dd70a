"""What turns any node-level layer into a model of nodes."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn

from tenfold.core.errors import require_integer
from tenfold.models.batch import Batch
from tenfold.models.classifier import Layer
from tenfold.models.layers import Dropout


def chain(layer: Layer, d_in: int, width: int, depth: int, d_out: int) -> list[nn.Module]:
    require_integer("depth", depth)
    return [layer(width if n else d_in, width if n < depth - 1 else d_out) for n in range(depth)]


class NodeClassifier(nn.Module):
    """h⁰ = x, hˡ = σ(layerₗ(dropout(hˡ⁻¹))), and the logits are the last layer's output without σ.

    `penalty` adds that many times ½‖W‖², of the first layer alone, to the loss.
    """

    takes_sparse = True  # bags of words are mostly zeros

    def __init__(
        self,
        layers: Iterable[nn.Module],
        dropout: float,
        penalty: float = 0.0,
        activation: Callable[[Tensor], Tensor] = Tensor.relu,
    ) -> None:
        super().__init__()
        self.layers, self.dropout = nn.ModuleList(layers), Dropout(dropout)
        self.penalty, self.activation = penalty, activation

    def drop(self, h: Tensor) -> Tensor:
        if not h.is_sparse:
            return self.dropout(h)
        values = self.dropout(h.values())
        return torch.sparse_coo_tensor(h.indices(), values, h.shape, is_coalesced=True, check_invariants=False)

    def history(self, batch: Batch) -> list[Tensor]:
        """h⁰…hᴸ⁻¹"""
        history = [batch.x]
        for layer in self.layers[:-1]:
            history.append(self.activation(layer(self.drop(history[-1]), batch)))
        return history

    def logits(self, batch: Batch) -> Tensor:
        return self.layers[-1](self.drop(self.history(batch)[-1]), batch)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        squares = [weights.square().sum() for weights in self.layers[0].parameters() if weights.ndim > 1]
        return self.logits(batch), self.penalty / 2 * torch.stack(squares).sum()


class Dense(nn.Linear):
    """A layer that reads no edges."""

    def forward(self, h: Tensor, batch: Batch) -> Tensor:  # type: ignore[override]
        return super().forward(h)
