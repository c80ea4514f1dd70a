"""The plain engine: any module, with any optimiser. The faster engines must agree with it."""

from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn

from tenfold.learners.neural.objective import Criterion, Output, logits_of, loss_of
from tenfold.learners.neural.recipe import Recipe, Schedule
from tenfold.learners.neural.transforms import build_transform, transformed
from tenfold.models.batch import Batch


class EagerEngine:
    mode = "eager"

    def __init__(
        self, network: nn.Module, recipe: Recipe, device: str = "cpu", criterion: Criterion = "classification"
    ) -> None:
        self.device, self.clip_norm = device, recipe.clip_norm
        self.criterion = criterion.to(device) if isinstance(criterion, nn.Module) else criterion
        self.transform = build_transform("model.transform", recipe.transform) if recipe.transform else None
        self.network = network.to(device)
        self.parameters: list[Tensor] = [p for p in network.parameters() if p.requires_grad]
        self.optimizer = recipe.new_optimizer(self.parameters)
        self.schedule = Schedule(recipe, self.optimizer)

    def output(self, batch: Any) -> Output:
        return self.network(replace(batch))  # a copy, as a network may assign to its batch, and this one may come again

    def training_loss(self, batch: Any, y: Tensor) -> Tensor:
        batch = transformed(batch, self.transform) if self.transform else batch
        return loss_of(self.output(batch), y, None, self.criterion)

    def step(self, batch: Batch, y: Tensor) -> Tensor:
        if not self.network.training:
            self.network.train()
        loss = self.training_loss(batch, y)
        self.optimizer.zero_grad()
        loss.backward()
        if self.clip_norm:
            nn.utils.clip_grad_norm_(self.parameters, self.clip_norm)
        self.optimizer.step()
        return loss.detach()

    def end_epoch(self, validation_loss: float) -> None:
        self.schedule.step(validation_loss)

    @torch.no_grad()
    def evaluate(self, batch: Batch, y: Tensor) -> tuple[Tensor, Tensor]:
        if self.network.training:
            self.network.eval()
        output = self.output(batch)
        return logits_of(output), loss_of(output, y, None, self.criterion)

    def snapshot(self) -> Any:
        return {name: tensor.clone() for name, tensor in self.network.state_dict().items()}

    def restore(self, snapshot: Any) -> None:
        self.network.load_state_dict(snapshot)

    def dump(self) -> Any:
        return [self.network.state_dict(), self.optimizer.state_dict()]

    def load(self, dumped: Any) -> None:
        self.network.load_state_dict(dumped[0])
        self.optimizer.load_state_dict(dumped[1])
