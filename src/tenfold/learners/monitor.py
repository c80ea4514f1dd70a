"""A learner's line to the runner, while it does a job."""

import io
import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.trials import Trial


@dataclass(frozen=True)
class Begun:
    """A training, or a Gram matrix, against which the time limit now runs."""

    spent: float  # before an interruption


@dataclass(frozen=True)
class SavedState:
    name: str
    content: bytes


def state_name(trials: Sequence[Trial]) -> str:
    """Of the trials that are one training."""
    return digest(sorted(trial.fingerprint for trial in trials))


class Monitor:
    """Without arguments, it has nothing to resume from and tells nobody anything."""

    def __init__(
        self,
        send: Callable[[Begun | SavedState], None] = lambda _: None,
        states: Mapping[str, bytes] | None = None,
        every: float = math.inf,
    ) -> None:
        self.send, self.states, self.every = send, dict(states or {}), every
        self.earlier = 0.0  # the seconds behind the states that were loaded
        self.begun = self.saved = time.monotonic()

    def begin(self) -> None:
        self.begun = self.saved = time.monotonic()
        self.send(Begun(self.earlier))

    def load(self, trials: Sequence[Trial]) -> dict[str, np.ndarray] | None:
        if not (content := self.states.get(state_name(trials))):
            return None
        arrays = dict(np.load(io.BytesIO(content), allow_pickle=False))
        self.earlier = max(self.earlier, float(arrays.pop("seconds")))
        return arrays

    def is_due(self) -> bool:
        return time.monotonic() - self.saved >= self.every

    def save(self, trials: Sequence[Trial], arrays: Mapping[str, Any]) -> None:
        np.savez(file := io.BytesIO(), seconds=self.earlier + time.monotonic() - self.begun, **arrays)
        self.send(SavedState(state_name(trials), file.getvalue()))
        self.saved = time.monotonic()
