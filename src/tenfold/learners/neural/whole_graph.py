"""The trainer's parts for one graph: each step sees all of it, and is asked about some nodes or pairs."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from tenfold.core.graphs import Graphs
from tenfold.core.task import Labelled, Problem
from tenfold.core.trials import Trial
from tenfold.learners.neural.batches import as_tensor, cut
from tenfold.learners.neural.eager import EagerEngine
from tenfold.learners.neural.objective import Output, logits_of
from tenfold.learners.neural.training import Training
from tenfold.models.batch import Batch, identity
from tenfold.models.gae import link_scores, reconstruction_loss

ALL = 1 << 40  # as a batch size
DENSEST_SPARSE = 0.15


@dataclass(frozen=True)
class Question:
    graph: Batch  # all that the network gets
    about: Tensor  # nodes, or [pairs, 2]


def whole(graph: Graphs, network: nn.Module, device: str = "cpu") -> Batch:
    """`x` is sparse if it is mostly zeros and the network `takes_sparse`."""
    if not getattr(network, "takes_sparse", False):
        return cut(graph, np.array([0]), device)
    if len(graph.categories):
        return replace(
            cut(replace(graph, categories=np.zeros(0)), np.array([0]), device), x=identity(len(graph.x), device)
        )
    batch = cut(graph, np.array([0]), device)
    return (
        replace(batch, x=batch.x.to_sparse()) if batch.x.count_nonzero() < DENSEST_SPARSE * batch.x.numel() else batch
    )


class WholeGraphTraining(Training):
    def __init__(self, problem: Problem, trials: list[Trial], graph: Batch) -> None:
        super().__init__(problem, trials, ALL)
        self.graph = graph

    def tensors(self, part: Labelled, device: str) -> tuple[Any, Tensor]:
        return Question(self.graph, as_tensor(part.ids, device)), as_tensor(part.y, device)


class NodeEngine(EagerEngine):
    """The network gives every node's logits."""

    def output(self, batch: Question) -> Output:
        output = super().output(batch.graph)
        return logits_of(output).index_select(0, batch.about), _extra(output)


class LinkEngine(EagerEngine):
    """The network gives every node's vector, and learns to rebuild its graph from their inner products."""

    def output(self, batch: Question) -> Output:
        return link_scores(logits_of(super().output(batch.graph)), batch.about)[:, None]

    def training_loss(self, batch: Question, y: Tensor) -> Tensor:
        output, edges = super().output(batch.graph), batch.about.T
        return reconstruction_loss(logits_of(output), torch.cat([edges, edges.flip(0)], dim=1)) + _extra(output)


def _extra(output: Output) -> Tensor:
    return output.new_zeros(()) if isinstance(output, Tensor) else output[1]
