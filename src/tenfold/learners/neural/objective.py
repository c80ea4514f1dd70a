"""What a network returns, and what it is trained to minimise."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional as F

from tenfold.core.task import Problem
from tenfold.models.layers import masked_mean

Output = Tensor | tuple[Tensor, Tensor]  # logits, or logits and an extra loss
Criterion = str | Callable[[Tensor, Tensor], Tensor]  # one of ours by name, or the user's
PER_LABEL: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "binary": lambda logits, y: F.softplus(logits) - y * logits,
    "rmse": lambda values, y: (values - y).square(),
    "mae": lambda values, y: (values - y).abs(),
}


def usual_criterion(problem: Problem) -> str:
    return problem.metric.name if problem.targets.kind == "regression" else problem.targets.kind


def logits_of(output: Output) -> Tensor:
    return output if isinstance(output, Tensor) else output[0]


def loss_of(
    output: Output, y: Tensor, graph_mask: Tensor | None = None, criterion: Criterion = "classification"
) -> Tensor:
    """The mean over the labels that the real graphs have, plus the network's own loss."""
    logits = logits_of(output)
    if not isinstance(criterion, str):
        known = ~y.isnan()
        loss = criterion(logits, y) if known.all() else criterion(logits[known], y[known])
        loss = loss if known.any() else 0 * logits.sum()
    elif criterion in PER_LABEL:
        known = ~y.isnan() if graph_mask is None else ~y.isnan() & graph_mask[:, None]
        losses = PER_LABEL[criterion](torch.where(known, logits, 0), torch.where(known, y, 0))
        loss = (losses * known).sum() / known.sum().clamp(min=1)
    elif graph_mask is None:
        loss = F.cross_entropy(logits, y)
    else:
        logits = torch.where(graph_mask[:, None], logits, 0)
        loss = -masked_mean(logits.log_softmax(dim=1).gather(1, y[:, None]), graph_mask)[0]
    return loss if isinstance(output, Tensor) else loss + output[1]
