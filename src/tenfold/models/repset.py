"""RepSet and ApproxRepSet: Skianis, Nikolentzos, Limnios and Vazirgiannis (2020).

Each of m learned hidden sets Y gives a set X one number, from F_ij = ReLU(x_i · y_j). Here F is [nodes, m, |Y|].
"""

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor, nn

from tenfold.models.batch import Batch
from tenfold.models.classifier import dense_head
from tenfold.models.layers import pool_max, pool_sum


def affinities(x: Tensor, hidden: Tensor) -> Tensor:
    return (x @ hidden.flatten(0, 1).T).relu().unflatten(1, hidden.shape[:2])


def matching(f: Tensor, batch: Batch) -> Tensor:
    """The weight of a maximum-weight matching in F: [sets, m]. The gradient flows through the chosen entries."""
    values = f.detach().nan_to_num().cpu().numpy()
    chosen = np.zeros(values.shape, bool)
    for start, size in zip(batch.ptr.tolist(), batch.sizes.tolist(), strict=False):
        for hidden in range(f.shape[1]):
            i, j = linear_sum_assignment(values[start : start + size, hidden], maximize=True)
            chosen[start + i, hidden, j] = True
    return pool_sum((f * torch.from_numpy(chosen).to(f.device)).sum(dim=2), batch)


def relaxed_matching(f: Tensor, batch: Batch, *, as_coded: bool = False) -> Tensor:
    """Each element of the smaller set takes its best partner, or with `as_coded` each element of X does."""
    of_x = pool_sum(f.amax(dim=2), batch)
    if as_coded:
        return of_x
    of_y = pool_max(f.flatten(1), batch).unflatten(1, f.shape[1:]).sum(dim=2)
    return torch.where(batch.sizes[:, None] >= f.shape[2], of_y, of_x)


class RepSet(nn.Module):
    """logits = Lin(the matchings). `as_coded` divides them by |X|, as the authors' code does."""

    def __init__(self, d_in: int, d_out: int, *, hidden_sets: int, elements: int, as_coded: bool = False) -> None:
        super().__init__()
        self.hidden, self.as_coded = nn.Parameter(torch.randn(hidden_sets, elements, d_in)), as_coded
        self.head = nn.Linear(hidden_sets, d_out)

    def forward(self, batch: Batch) -> Tensor:
        weights = matching(affinities(batch.x, self.hidden), batch)
        return self.head(weights / batch.sizes.clamp(min=1)[:, None] if self.as_coded else weights)


class ApproxRepSet(nn.Module):
    """logits = MLP(the relaxed matchings)"""

    def __init__(self, d_in: int, d_out: int, *, hidden_sets: int, elements: int, as_coded: bool = False) -> None:
        super().__init__()
        self.hidden, self.as_coded = nn.Parameter(torch.empty(hidden_sets, elements, d_in).uniform_(-1, 1)), as_coded
        self.head = dense_head(hidden_sets, 32, d_out)

    def forward(self, batch: Batch) -> Tensor:
        return self.head(relaxed_matching(affinities(batch.x, self.hidden), batch, as_coded=self.as_coded))
