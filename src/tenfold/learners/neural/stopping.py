"""Early stopping. Several trackers can follow one training, each as if it were alone."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tenfold.core.metrics import Metric
from tenfold.core.trials import Outcome
from tenfold.learners.neural.recipe import Recipe


@dataclass(frozen=True)
class Epoch:
    train_loss: float
    valid_loss: float
    valid_score: float


class Tracker:
    """Remembers the best epoch under one criterion. By default a tie counts as an improvement."""

    def __init__(self, recipe: Recipe, metric: Metric) -> None:
        self.recipe, self.metric = recipe, metric
        self.epochs: list[Epoch] = []
        self.best, self.best_epoch = -math.inf, 0
        self.weights: Any = None
        self.stopped = self.diverged = False

    def observe(self, epoch: Epoch) -> bool:
        """Is this the best epoch so far?"""
        if not math.isfinite(epoch.train_loss + epoch.valid_loss):
            self.stopped = self.diverged = True
            return False
        self.epochs.append(epoch)
        number = len(self.epochs)
        merit = {"loss": -epoch.valid_loss, "never": number}.get(self.recipe.stop, self.metric.sign * epoch.valid_score)
        if merit > self.best or (merit == self.best and self.recipe.tie == "last"):
            self.best, self.best_epoch = merit, number
        self.stopped = number >= self.recipe.max_epochs or number - self.best_epoch == self.recipe.patience
        return self.best_epoch == number

    def outcome(self, predict: Callable[[Any], np.ndarray] | None, *, device: str, mode: str) -> Outcome:
        """`predict` maps the best epoch's weights to the trial's predictions."""
        names = Epoch.__dataclass_fields__
        curve = {name: [float(f"{getattr(epoch, name):.5g}") for epoch in self.epochs] for name in names}
        predictions = predict(self.weights) if predict and not self.diverged else None
        if self.diverged or (predictions is not None and not np.isfinite(predictions).all()):
            return Outcome(None, curve=curve, diverged=True, device=device, mode=mode)
        score = self.epochs[self.best_epoch - 1].valid_score
        return Outcome(score, predictions, self.best_epoch, len(self.epochs), curve, device=device, mode=mode)


def observe(trackers: Sequence[Tracker], epoch: Epoch, snapshot: Callable[[], Any] | None) -> bool:
    """Show `epoch` to the trackers still running, and give a `snapshot` to those that it suits. Go on?"""
    improved = [tracker for tracker in trackers if not tracker.stopped and tracker.observe(epoch)]
    if improved and snapshot:
        weights = snapshot()
        for tracker in improved:
            tracker.weights = weights
    return not all(tracker.stopped for tracker in trackers)
