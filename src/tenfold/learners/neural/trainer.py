"""One training on its own."""

from collections.abc import Iterator
from typing import Any, Protocol

import torch
from torch import Tensor

from tenfold.core.trials import Outcome
from tenfold.learners.neural.training import Training
from tenfold.models.batch import Batch

MOST_KEPT_BATCHES = 128  # of the validation graphs; more are cut again in each epoch, to save memory


class Engine(Protocol):
    """A network's weights and optimiser."""

    device: str
    mode: str

    def step(self, batch: Batch, y: Tensor) -> Tensor:
        """Update the weights, and return the loss."""

    def evaluate(self, batch: Batch, y: Tensor) -> tuple[Tensor, Tensor]:
        """The logits and the loss."""

    def end_epoch(self, validation_loss: float) -> None: ...

    def snapshot(self) -> Any: ...

    def restore(self, snapshot: Any) -> None: ...


def train(engine: Engine, training: Training) -> list[Outcome]:
    def batches() -> Iterator[tuple[Batch, Tensor]]:
        return (training.tensors(part, engine.device) for part in training.validation)

    kept = list(batches()) if len(training.validation) <= MOST_KEPT_BATCHES else []
    while training.running:
        losses = [engine.step(*training.tensors(part, engine.device)) for part in training.begin_epoch()]
        logits, valid_losses = zip(*(engine.evaluate(*each) for each in kept or batches()), strict=True)
        epoch = training.end_epoch(
            torch.stack(losses).tolist(),
            torch.cat(logits).cpu().numpy(),
            torch.stack(valid_losses).tolist(),
            engine.snapshot,
        )
        engine.end_epoch(epoch.valid_loss)

    def logits_with(snapshot: Any, batch: Batch, y: Tensor) -> Tensor:
        engine.restore(snapshot)
        return engine.evaluate(batch, y)[0]

    return training.outcomes(logits_with, device=engine.device, mode=engine.mode)
