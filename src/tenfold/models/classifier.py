"""What turns any node-level layer into a model of whole graphs."""

from collections.abc import Callable

from torch import Tensor, nn

from tenfold.models.batch import Batch
from tenfold.models.layers import Dropout, pooling

Layer = Callable[[int, int], nn.Module]  # from its widths in and out. It is called as layer(h, batch)


def dense_head(d_in: int, width: int, d_out: int, dropout: float = 0.0) -> nn.Module:
    return nn.Sequential(nn.Linear(d_in, width), nn.ReLU(), Dropout(dropout), nn.Linear(width, d_out))


class Classifier(nn.Module):
    """h⁰ = x, hˡ = σ(layerₗ(hˡ⁻¹)), logits = MLP(readout(hᴸ))"""

    def __init__(
        self,
        layer: Layer,
        d_in: int,
        d_out: int,
        width: int,
        depth: int,
        readout: str,
        dropout: float,
        activation: Callable[[Tensor], Tensor] = Tensor.relu,
    ) -> None:
        super().__init__()
        self.layers = nn.ModuleList(layer(width if n else d_in, width) for n in range(depth))
        self.activation, self.pool = activation, pooling(readout)
        self.head = dense_head(width, width, d_out, dropout)

    def history(self, batch: Batch) -> list[Tensor]:
        """h¹…hᴸ"""
        history = [batch.x]
        for layer in self.layers:
            history.append(self.activation(layer(history[-1], batch)))
        return history[1:]

    def forward(self, batch: Batch) -> Tensor:
        return self.head(self.pool(self.history(batch)[-1], batch))
