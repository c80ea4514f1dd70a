"""How one network is built and trained."""

from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler, ReduceLROnPlateau

from tenfold.core.building import TARGET, build
from tenfold.core.errors import require_choice, require_integer, require_number
from tenfold.core.nested import Tree
from tenfold.core.task import Problem
from tenfold.learners.neural.batches import cut
from tenfold.learners.neural.objective import Criterion, usual_criterion
from tenfold.learners.neural.transforms import seed_everything


@dataclass(frozen=True)
class Recipe:
    """The keys of a network's YAML."""

    network: Tree
    lr: float = 1e-3
    weight_decay: float = 0.0
    batch_size: int = 32
    clip_norm: float | None = None
    optimizer: Tree = field(default_factory=lambda: {TARGET: "torch.optim.Adam"})
    scheduler: Tree | None = None  # stepped once per epoch
    loss: Tree | None = None  # in place of the one that the task implies
    pre_transform: Tree | list[Tree] | None = None  # of each graph, once
    transform: Tree | list[Tree] | None = None  # of each training graph, in each epoch
    categories: str = "one-hot"  # or indices: how categorical features reach the network
    stop: str = "metric"  # or loss: what picks the best epoch, on the validation graphs; or never, which keeps the last
    tie: str = "last"  # or first: which of equally good epochs is the best
    max_epochs: int = 1000
    patience: int | None = None

    def __post_init__(self) -> None:
        require_number("model.lr", self.lr)
        require_number("model.weight_decay", self.weight_decay, zero=True)
        require_integer("model.batch_size", self.batch_size)
        require_integer("model.max_epochs", self.max_epochs)
        require_choice("model.stop", self.stop, ["metric", "accuracy", "loss", "never"])  # papers say accuracy
        require_choice("model.tie", self.tie, ["last", "first"])
        require_choice("model.categories", self.categories, ["one-hot", "indices"])
        if self.patience is not None:
            require_integer("model.patience", self.patience)
        if self.clip_norm is not None:
            require_number("model.clip_norm", self.clip_norm)

    @property
    def name(self) -> str:
        return str(self.network[TARGET]).rpartition(".")[2]

    def new_network(self, problem: Problem, seed: int) -> nn.Module:
        """Always initialised on the CPU, so that a seed means the same weights on every device."""
        seed_everything(seed)
        return materialised(build(self.network, **network_sizes(problem)), problem)

    def criterion(self, problem: Problem) -> Criterion:
        return build(self.loss) if self.loss else usual_criterion(problem)

    def new_optimizer(self, parameters: list[Tensor]) -> Optimizer:
        optimizer: Optimizer = build(self.optimizer, parameters, lr=self.lr, weight_decay=self.weight_decay, fused=True)
        return optimizer


def network_sizes(problem: Problem) -> Tree:
    """What a network's constructor may ask for, by name."""
    graphs = problem.graphs
    return {
        "d_in": graphs.d_in,
        "d_edge": graphs.d_edge,
        "categories": graphs.categories.tolist(),
        "edge_categories": graphs.edge_categories.tolist(),
        "d_out": problem.outputs,
        "sizes": graphs.sizes.tolist(),
        "equal_inputs": graphs.has_equal_inputs,
    }


def materialised(network: nn.Module, problem: Problem) -> nn.Module:
    """A layer such as `GCNConv(-1, 64)` gets its weights from its first batch."""
    if any(map(nn.parameter.is_lazy, network.parameters())):
        with torch.no_grad():
            network.eval()(cut(problem.graphs, np.zeros(2, int)))
    return network.train()


class Schedule:
    """Moves an optimiser's learning rate at the end of each epoch."""

    def __init__(self, recipe: Recipe, optimizer: Optimizer) -> None:
        self.optimizer = optimizer
        self.scheduler: LRScheduler | None = build(recipe.scheduler, optimizer) if recipe.scheduler else None

    def step(self, validation_loss: float) -> None:
        if isinstance(self.scheduler, ReduceLROnPlateau):
            self.scheduler.step(validation_loss)
        elif self.scheduler:
            self.scheduler.step()
