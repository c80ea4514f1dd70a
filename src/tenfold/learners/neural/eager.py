"""The plain engine: any module, with any optimiser. The faster engines must agree with it."""

from typing import Any

import torch
from torch import Tensor, nn

from tenfold.learners.neural.objective import logits_of, loss_of
from tenfold.learners.neural.recipe import Recipe, Schedule
from tenfold.models.batch import Batch


class EagerEngine:
    mode = "eager"

    def __init__(self, network: nn.Module, recipe: Recipe, device: str = "cpu") -> None:
        self.device, self.clip_norm = device, recipe.clip_norm
        self.network = network.to(device)
        self.parameters: list[Tensor] = [p for p in network.parameters() if p.requires_grad]
        self.optimizer = recipe.new_optimizer(self.parameters)
        self.schedule = Schedule(recipe, self.optimizer)

    def step(self, batch: Batch, y: Tensor) -> Tensor:
        if not self.network.training:
            self.network.train()
        loss = loss_of(self.network(batch), y)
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
        output = self.network(batch)
        return logits_of(output), loss_of(output, y)

    def snapshot(self) -> Any:
        return {name: tensor.clone() for name, tensor in self.network.state_dict().items()}

    def restore(self, snapshot: Any) -> None:
        self.network.load_state_dict(snapshot)
