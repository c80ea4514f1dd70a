"""What a worker is asked to do, and what it answers."""

import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from tenfold.core.errors import ConfigError, one_line
from tenfold.core.source import fingerprint_modules, versions
from tenfold.core.trials import Outcome, Trial
from tenfold.learners.base import Learner
from tenfold.learners.monitor import Begun, Monitor, SavedState

Send = Callable[[Begun | SavedState], None]
Task = Callable[[int | None, Send], Any]  # given the worker's GPU
Code = dict[tuple[str, ...], str]  # the modules behind some trials, and their fingerprint when planned
_loaded_code: Code = {}  # as this process first met it


@dataclass(frozen=True)
class Order:
    """The task of doing one job."""

    learner: Learner
    trials: Sequence[Trial]
    code: Code
    states: dict[str, bytes] = field(default_factory=dict)  # to resume from
    save_every: float = float("inf")  # seconds

    def __call__(self, gpu: int | None, send: Send) -> list[Outcome]:
        _require_planned(self.code)
        start, monitor = time.perf_counter(), Monitor(send, self.states, self.save_every)
        outcomes = self.learner.fit(self.trials, gpu if self.learner.gpus else None, monitor)
        share = (monitor.earlier + time.perf_counter() - start) / len(outcomes)
        return [replace(outcome, seconds=round(share, 4), versions=versions()) for outcome in outcomes]


@dataclass(frozen=True)
class Rehearsal:
    """The task of trying a model on a few graphs. It gives a complaint, or `None`."""

    learner: Learner
    code: Code

    def __call__(self, gpu: int | None, send: Send) -> str | None:
        _require_planned(self.code)
        send(Begun(0))
        try:
            self.learner.rehearse()
        except ConfigError as error:
            return str(error)
        return None


@dataclass(frozen=True)
class Failure:
    summary: str
    traceback: str = ""
    # It raised or crashed; went past a limit; was killed or refused memory; or its worker went away.
    kind: Literal["error", "time", "memory", "killed", "lost"] = "error"


@dataclass(frozen=True)
class Done:
    result: Any  # what the task returned, or a `Failure`
    peak_bytes: int = 0


def perform(task: Task, gpu: int | None, send: Send) -> Any:
    try:
        return task(gpu, send)
    except Exception as error:  # whatever a model raises costs its own trials and no others
        no_memory = "MemoryError" in type(error).__name__ or "can't allocate memory" in str(error)
        return Failure(one_line(error), traceback.format_exc(), "killed" if no_memory else "error")


def _require_planned(code: Code) -> None:
    for modules, planned in code.items():
        if modules not in _loaded_code:
            _loaded_code[modules] = fingerprint_modules(modules)
        if _loaded_code[modules] != planned:
            raise RuntimeError("the model's code changed after it was loaded, or differs on this worker; start again")
