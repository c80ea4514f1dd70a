"""Estimating a job's time from a shortened copy of it."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from tenfold.core.task import Labelled
from tenfold.core.trials import Trial
from tenfold.learners.neural.recipe import Recipe

BATCHES = 6  # of a shortened epoch
PROBE_SECONDS = 0.4  # of each measurement, where one shortened epoch takes less


def likely_epochs(recipe: Recipe) -> float:
    """Patience ends a training somewhere between `patience` and the cap. This is within a small factor of both."""
    patience = min(recipe.patience or recipe.max_epochs, recipe.max_epochs)
    return min(recipe.max_epochs, 1.2 * math.sqrt(patience * recipe.max_epochs))


def time_job(fit: Callable[[Sequence[Trial]], object], trials: Sequence[Trial]) -> float:
    recipe = Recipe(**trials[0].candidate)
    share = min(1.0, BATCHES * recipe.batch_size / len(trials[0].train.ids))

    def part(graphs: Labelled | None) -> Labelled:
        assert graphs
        count = math.ceil(share * len(graphs.ids))
        places = [place * len(graphs.ids) // count for place in range(count)]  # evenly, as files are often sorted
        return Labelled(graphs.ids[places], graphs.y[places])

    def seconds(epochs: int) -> float:
        limits = {"max_epochs": epochs, "patience": None}
        short = [replace(t, candidate=t.candidate | limits, train=part(t.train), valid=part(t.valid)) for t in trials]
        start = time.perf_counter()
        fit(short)
        return time.perf_counter() - start

    seconds(1)  # loads libraries and fills caches
    one = seconds(1)
    more = max(1, min(30, round(PROBE_SECONDS / one)))
    per_epoch = max(seconds(1 + more) - one, 0.1 * one) / more
    return max(one - per_epoch, 0) + likely_epochs(recipe) * per_epoch / share
