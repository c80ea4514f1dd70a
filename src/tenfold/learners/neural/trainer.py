"""One training, from fresh weights to the outcomes of the trials that share it."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor

from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Trial
from tenfold.learners.neural.batches import cut, epochs, evaluation_batches
from tenfold.learners.neural.recipe import Recipe
from tenfold.learners.neural.stopping import Epoch, Tracker, observe
from tenfold.models.batch import Batch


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


def train(engine: Engine, problem: Problem, trials: Sequence[Trial]) -> list[Outcome]:
    """`trials` differ only in how they stop, so the training goes on until the last of them has."""
    trial, graphs, device = trials[0], problem.graphs, engine.device
    assert trial.valid, "a network stops early, so its trials hold validation graphs"
    trackers = [Tracker(Recipe(**each.candidate), problem.metric) for each in trials]
    batch_size = trackers[0].recipe.batch_size

    def batch(ids: np.ndarray, y: np.ndarray, part: np.ndarray) -> tuple[Batch, Tensor]:
        return cut(graphs, ids[part], device), torch.from_numpy(y[part]).to(device)

    def in_order(ids: np.ndarray, y: np.ndarray) -> list[tuple[Batch, Tensor]]:
        return [batch(ids, y, part) for part in evaluation_batches(len(ids), batch_size, graphs)]

    def evaluate(batches: list[tuple[Batch, Tensor]]) -> tuple[np.ndarray, float]:
        logits, losses = zip(*(engine.evaluate(*each) for each in batches), strict=True)
        return torch.cat(logits).cpu().numpy(), _mean_over_graphs(losses, [len(y) for _, y in batches])

    def predict(weights: Any) -> np.ndarray:
        assert trial.predict is not None
        engine.restore(weights)
        torch.manual_seed(trial.seed)  # a network that predicts at random must not depend on when training ended
        return evaluate(in_order(trial.predict, np.zeros_like(trial.predict)))[0]

    predicts = trial.predict is not None
    validation = in_order(trial.valid.ids, trial.valid.y)
    for parts in epochs(len(trial.train.ids), batch_size, trial.seed):
        losses = [engine.step(*batch(trial.train.ids, trial.train.y, part)) for part in parts]
        logits, valid_loss = evaluate(validation)
        train_loss = _mean_over_graphs(losses, [len(part) for part in parts])
        epoch = Epoch(train_loss, valid_loss, problem.metric.score(trial.valid.y, logits))
        if not observe(trackers, epoch, engine.snapshot if predicts else None):
            break
        engine.end_epoch(valid_loss)
    return [tracker.outcome(predict if predicts else None, device=device, mode=engine.mode) for tracker in trackers]


def _mean_over_graphs(losses: Sequence[Tensor], counts: list[int]) -> float:
    return sum(loss * count for loss, count in zip(torch.stack(list(losses)).tolist(), counts, strict=True)) / sum(
        counts
    )
