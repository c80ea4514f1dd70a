"""Fitting stacks into a GPU's memory."""

import gc
import math
from collections.abc import Sequence

import torch

from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Trial
from tenfold.learners.monitor import Monitor
from tenfold.learners.neural.padding import Resident
from tenfold.learners.neural.probe import training_bytes
from tenfold.learners.neural.recipe import Recipe
from tenfold.learners.neural.stack import train_stack
from tenfold.learners.neural.training import Training

USABLE = 0.8  # of the free memory


def train_in_stacks(
    problem: Problem, shared: Sequence[Sequence[Trial]], device: str, monitor: Monitor | None = None
) -> list[list[Outcome]]:
    """Train each group of trials, in stacks as large as should fit, and half as large whenever one does not."""
    data, size = Resident(problem.graphs, device), len(shared)
    if device == "cuda":
        each = training_bytes(Recipe(**shared[0][0].candidate), problem, device)
        _release()
        size = max(1, int(USABLE * torch.cuda.mem_get_info()[0] / each))

    outcomes: list[list[Outcome]] = []
    while left := shared[len(outcomes) :]:
        size = math.ceil(len(left) / math.ceil(len(left) / size))  # evenly, so that no stack is nearly empty
        try:
            outcomes += train_stack([Training(problem, trials) for trials in left[:size]], data, monitor)
        except torch.OutOfMemoryError:
            if size == 1:
                raise
            size = math.ceil(size / 2)
        _release()
    return outcomes


def _release() -> None:
    gc.collect()
    torch.cuda.empty_cache()
