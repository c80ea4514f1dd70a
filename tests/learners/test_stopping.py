import math

import numpy as np
import pytest

from tenfold.core.metrics import ACCURACY
from tenfold.learners.neural.batches import epochs
from tenfold.learners.neural.recipe import Recipe
from tenfold.learners.neural.stopping import Epoch, Tracker, observe


def follow(scores, losses, **recipe):
    """The outcome, in which the prediction is the number of the epoch whose weights were kept."""
    tracker = Tracker(Recipe({}, **recipe), ACCURACY)
    for number, (score, loss) in enumerate(zip(scores, losses, strict=True), start=1):
        if not observe([tracker], Epoch(0.0, loss, score), lambda number=number: number):
            break
    return tracker.outcome(np.array, device="cpu", mode="eager")


def test_a_tie_counts_as_an_improvement_and_resets_the_patience():
    outcome = follow([50, 70, 60, 70, 60, 60, 99], [1] * 7, patience=2)
    assert (outcome.best_epoch, outcome.score, outcome.predictions, len(outcome.curve["valid_loss"])) == (4, 70, 4, 6)


def test_an_epoch_picked_by_loss_is_scored_by_accuracy():
    outcome = follow([90, 60, 80], [3, 1, 2], stop="loss")
    assert (outcome.best_epoch, outcome.score) == (2, 60)


def test_the_cap_returns_the_best_epoch_and_not_the_last():
    assert follow([50, 70, 60, 99], [1] * 4, max_epochs=3).predictions == 2


def test_a_training_that_diverges_has_no_score():
    outcome = follow([90, 50, 99], [1, math.nan, 1])
    assert (outcome.diverged, outcome.score, outcome.predictions) == (True, None, None)


@pytest.mark.parametrize(
    ("count", "size", "expected"), [(10, 4, [4, 4, 2]), (9, 4, [4, 5]), (8, 4, [4, 4]), (3, 4, [3]), (2, 1, [1, 1])]
)
def test_an_epoch_holds_each_graph_once_and_no_lone_graph(count, size, expected):
    parts = next(epochs(count, size, seed=0))
    assert [len(part) for part in parts] == expected
    assert sorted(np.concatenate(parts)) == list(range(count))
