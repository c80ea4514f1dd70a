"""What a network returns, and what it is trained to minimise."""

import torch
from torch import Tensor
from torch.nn import functional as F

from tenfold.models.layers import masked_mean

Output = Tensor | tuple[Tensor, Tensor]  # logits, or logits and an extra loss


def logits_of(output: Output) -> Tensor:
    return output if isinstance(output, Tensor) else output[0]


def loss_of(output: Output, y: Tensor, graph_mask: Tensor | None = None) -> Tensor:
    """The mean cross-entropy of the real graphs, plus the network's own loss."""
    logits = logits_of(output)
    if graph_mask is None:
        loss = F.cross_entropy(logits, y)
    else:
        logits = torch.where(graph_mask[:, None], logits, 0)
        loss = -masked_mean(logits.log_softmax(dim=1).gather(1, y[:, None]), graph_mask)[0]
    return loss if isinstance(output, Tensor) else loss + output[1]
