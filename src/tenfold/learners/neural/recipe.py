"""How one network is built and trained."""

from dataclasses import dataclass, field

import torch
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LRScheduler, ReduceLROnPlateau

from tenfold.core.errors import require_choice, require_integer, require_number
from tenfold.core.nested import Tree
from tenfold.core.targets import TARGET, build
from tenfold.core.task import Problem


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
    stop: str = "accuracy"  # or loss: what picks the best epoch, on the validation graphs
    max_epochs: int = 1000
    patience: int | None = None

    def __post_init__(self) -> None:
        require_number("model.lr", self.lr)
        require_number("model.weight_decay", self.weight_decay, zero=True)
        require_integer("model.batch_size", self.batch_size)
        require_integer("model.max_epochs", self.max_epochs)
        require_choice("model.stop", self.stop, ["accuracy", "loss"])
        if self.patience is not None:
            require_integer("model.patience", self.patience)
        if self.clip_norm is not None:
            require_number("model.clip_norm", self.clip_norm)

    def new_network(self, problem: Problem, seed: int) -> nn.Module:
        """Always initialised on the CPU, so that a seed means the same weights on every device."""
        torch.manual_seed(seed)
        network: nn.Module = build(self.network, **network_sizes(problem))
        return network

    def new_optimizer(self, parameters: list[Tensor]) -> Optimizer:
        optimizer: Optimizer = build(self.optimizer, parameters, **self.optimizer_arguments())
        return optimizer

    def optimizer_arguments(self) -> Tree:
        return {"lr": self.lr, "weight_decay": self.weight_decay, "fused": True}


def network_sizes(problem: Problem) -> Tree:
    """What a network's constructor may ask for, by name."""
    graphs = problem.graphs
    return {
        "d_in": graphs.x.shape[1],
        "d_edge": graphs.edge_attr.shape[1],
        "d_out": problem.outputs,
        "sizes": graphs.sizes.tolist(),
        "equal_inputs": graphs.has_equal_inputs,
    }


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
