"""One training on its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

import torch
from torch import Tensor

from tenfold.core.trials import Outcome
from tenfold.learners.monitor import Monitor
from tenfold.learners.neural import resuming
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

    def dump(self) -> Any:
        """The weights and the optimiser's state."""

    def load(self, dumped: Any) -> None: ...


@contextmanager
def _subnormals_as_zero() -> Iterator[None]:
    """A sharp softmax and the moments of dead units fill with numbers below 1e-38, on which a CPU is very slow."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_subnormals_as_zero()
def train(engine: Engine, training: Training, monitor: Monitor | None = None) -> list[Outcome]:
    def batches() -> Iterator[tuple[Batch, Tensor]]:
        return (training.tensors(part, engine.device) for part in training.validation)

    kept = list(batches()) if len(training.validation) <= MOST_KEPT_BATCHES else []
    monitor, kind = monitor or Monitor(), f"{engine.mode} {engine.device} {torch.__version__}"
    if saved := resuming.resume(monitor, training, kind, engine.device, engine.end_epoch):
        engine.load(saved[0])
        resuming.set_random_state(saved[1])
    monitor.begin()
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
        if training.running and monitor.is_due():
            resuming.save(monitor, training, kind, [engine.dump(), resuming.random_state(engine.device)])

    def logits_with(snapshot: Any, batch: Batch, y: Tensor) -> Tensor:
        engine.restore(snapshot)
        return engine.evaluate(batch, y)[0]

    return training.outcomes(logits_with, device=engine.device, mode=engine.mode)
