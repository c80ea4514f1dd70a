"""Set Transformer: Lee et al. (2019), with padding masked out. Sets are dense here: [sets, elements, width]."""

import torch
from torch import Tensor, nn

from tenfold.core.errors import require_heads
from tenfold.models.batch import Batch
from tenfold.models.layers import to_dense


class MAB(nn.Module):
    """O + ReLU(Lin(O)), where per head O = Q + softmax(QKᵀ/√width) V, with Q = Lin(x) and K, V = Lin(y)."""

    def __init__(self, d_x: int, d_y: int, width: int, heads: int) -> None:
        super().__init__()
        require_heads(heads, width)
        self.query, self.key, self.value = nn.Linear(d_x, width), nn.Linear(d_y, width), nn.Linear(d_y, width)
        self.out, self.heads, self.scale = nn.Linear(width, width), heads, width**-0.5

    def forward(self, x: Tensor, y: Tensor, present: Tensor | None = None) -> Tensor:
        """`present` [sets, elements] marks the real rows of y."""
        q, k, v = (
            t.unflatten(2, (self.heads, -1)).transpose(1, 2) for t in (self.query(x), self.key(y), self.value(y))
        )
        scores = (q * self.scale) @ k.mT
        if present is None:
            weights = scores.softmax(dim=3)
        else:
            weights = scores.masked_fill(~present[:, None, None], -1e9).softmax(dim=3) * present[:, None, None]
        o = (q + weights @ v).transpose(1, 2).flatten(2)
        return o + self.out(o).relu()


class PMA(nn.Module):
    """MAB(S, x), with `count` learned queries S."""

    def __init__(self, d_in: int, width: int, heads: int, count: int) -> None:
        super().__init__()
        self.seeds = nn.Parameter(nn.init.xavier_uniform_(torch.empty(1, count, width)))
        self.attend = MAB(width, d_in, width, heads)

    def forward(self, x: Tensor, present: Tensor) -> Tensor:
        return self.attend(self.seeds, x, present)


class ISAB(nn.Module):
    """MAB(x, MAB(I, x)), with learned inducing points I."""

    def __init__(self, d_in: int, width: int, heads: int, points: int) -> None:
        super().__init__()
        self.induce, self.attend = PMA(d_in, width, heads, points), MAB(d_in, width, width, heads)

    def forward(self, x: Tensor, present: Tensor) -> Tensor:
        return self.attend(x, self.induce(x, present))


class LoneSAB(nn.Module):
    """MAB(x, x) for a set of one, whose attention is 1 whatever its key."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.value, self.out = (nn.Linear(width, width) for _ in range(3))

    def forward(self, x: Tensor) -> Tensor:
        o = self.query(x) + self.value(x)
        return o + self.out(o).relu()


class SetTransformer(nn.Module):
    """ISAB → ISAB → PMA → SAB → SAB → Lin"""

    def __init__(self, d_in: int, d_out: int, *, width: int = 128, heads: int = 4, points: int = 32) -> None:
        super().__init__()
        self.first, self.second = ISAB(d_in, width, heads, points), ISAB(width, width, heads, points)
        self.pool = PMA(width, width, heads, 1)
        self.head = nn.Sequential(LoneSAB(width), LoneSAB(width), nn.Linear(width, d_out))

    def forward(self, batch: Batch) -> Tensor:
        x = to_dense(batch.x, batch, batch.max_nodes)
        present = torch.arange(batch.max_nodes, device=x.device) < batch.sizes[:, None]
        return self.head(self.pool(self.second(self.first(x, present), present), present)[:, 0])
