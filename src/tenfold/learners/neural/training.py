"""The course of one training: its batches, its trackers and its outcomes. It holds no weights."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tenfold.core.targets import Scale
from tenfold.core.task import Labelled, Problem
from tenfold.core.trials import Outcome, Trial
from tenfold.learners.neural.batches import as_tensor, cut, epochs, evaluation_batches
from tenfold.learners.neural.recipe import Recipe
from tenfold.learners.neural.stopping import Epoch, Tracker, observe
from tenfold.models.batch import Batch


class Training:
    """`trials` differ only in how they stop, so one training serves them all, until the last has stopped."""

    def __init__(self, problem: Problem, trials: Sequence[Trial], batch_size: int | None = None) -> None:
        self.problem, self.trials, self.trial = problem, trials, trials[0]
        assert self.trial.valid, "a network stops early, so its trials hold validation graphs"
        self.valid = self.trial.valid
        self.trackers = [Tracker(Recipe(**trial.candidate), problem.metric) for trial in trials]
        self.recipe = self.trackers[0].recipe
        self.batch_size = batch_size or self.recipe.batch_size
        self.scale = Scale.of(self.trial.train.y) if problem.targets.kind == "regression" else None
        self.validation = self._in_order(self.valid)
        self.batches: list[Labelled] = []  # of the epoch under way
        self.epochs: list[Epoch] = []
        self.running = True
        self._orders = epochs(len(self.trial.train.ids), self.batch_size, self.trial.seed)

    def begin_epoch(self) -> list[Labelled]:
        train = self.trial.train
        self.batches = [self._part(train, places) for places in next(self._orders)]
        return self.batches

    def end_epoch(
        self, losses: Sequence[float], logits: np.ndarray, valid_losses: Sequence[float], snapshot: Callable[[], Any]
    ) -> Epoch:
        """Takes the loss of each training and validation batch, and the logits of the validation graphs."""
        score = self.problem.metric.score(self.valid.y, self._in_units(logits))
        epoch = Epoch(_mean(losses, self.batches), _mean(valid_losses, self.validation), score)
        self.observe(epoch, None if self.trial.predict is None else snapshot)
        return epoch

    def observe(self, epoch: Epoch, snapshot: Callable[[], Any] | None) -> None:
        self.epochs.append(epoch)
        self.running = observe(self.trackers, epoch, snapshot)

    def outcomes(self, logits: Callable[[Any, Batch, Tensor], Tensor], *, device: str, mode: str) -> list[Outcome]:
        """`logits` applies a snapshot to a batch. The graphs to predict are seen here and nowhere else."""
        ids = self.trial.predict

        def predict(snapshot: Any) -> np.ndarray:
            assert ids is not None
            torch.manual_seed(self.trial.seed)  # a network that predicts at random must not depend on when it stopped
            parts = self._in_order(Labelled(ids, self.problem.targets.made_up(len(ids))))
            return self._in_units(torch.cat([logits(snapshot, *self.tensors(p, device)) for p in parts]).cpu().numpy())

        return [
            tracker.outcome(None if ids is None else predict, device=device, mode=mode) for tracker in self.trackers
        ]

    def tensors(self, part: Labelled, device: str) -> tuple[Batch, Tensor]:
        return cut(self.problem.graphs, part.ids, device), as_tensor(part.y, device)

    def _in_order(self, graphs: Labelled) -> list[Labelled]:
        parts = evaluation_batches(len(graphs.ids), self.batch_size, self.problem.graphs)
        return [self._part(graphs, places) for places in parts]

    def _part(self, graphs: Labelled, places: np.ndarray) -> Labelled:
        """With the targets as the network is to give them."""
        return Labelled(graphs.ids[places], self.scale.apply(graphs.y[places]) if self.scale else graphs.y[places])

    def _in_units(self, outputs: np.ndarray) -> np.ndarray:
        return self.scale.undo(outputs) if self.scale else outputs


def _mean(losses: Sequence[float], batches: list[Labelled]) -> float:
    """Over graphs, not over batches."""
    counts = [len(batch.ids) for batch in batches]
    return sum(loss * count for loss, count in zip(losses, counts, strict=True)) / sum(counts)
