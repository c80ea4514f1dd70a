"""What the scheduler knows of an executor, and the local one."""

import time
from collections.abc import Callable, Sequence
from multiprocessing.connection import wait
from typing import Protocol

from joblib import cpu_count

from tenfold.core.processes import usable_bytes
from tenfold.learners.base import GPU_SLOTS
from tenfold.learners.monitor import SavedState
from tenfold.runner.limits import Limits
from tenfold.runner.tasks import Done, Task
from tenfold.runner.workers import WATCH_SECONDS, InlineWorker, Worker


class Slot(Protocol):
    """Does one task at a time. See `Worker`."""

    machine: str  # whose memory and GPUs it shares
    gpu: int | None

    def start(self) -> None: ...

    def send(self, task: Task, limits: Limits) -> None: ...

    def receive(self, save: Callable[[SavedState], None]) -> Done | None: ...

    def stop(self) -> None: ...


class Pool(Protocol):
    def slots(self) -> Sequence[Slot]:
        """Those that there are now."""

    def memory(self, machine: str) -> int:
        """The bytes that its slots may take together."""

    def wait(self, busy: Sequence[Slot]) -> Sequence[Slot]:
        """For a moment at most. Gives those of `busy` that may have something to receive."""

    def close(self) -> None: ...


class LocalPool:
    """By default a process per usable core, within a container's limit. With 0, the calling process works."""

    def __init__(self, count: int | None, gpus: int) -> None:
        self.workers = [Worker(gpu) for gpu in local_gpus(count, gpus)] if count != 0 else []
        self.inline = [] if self.workers else [InlineWorker(0 if gpus else None)]
        self.bytes, self.watched = usable_bytes(), 0.0

    def slots(self) -> Sequence[Slot]:
        return self.workers or self.inline

    def memory(self, machine: str) -> int:
        return self.bytes

    def wait(self, busy: Sequence[Slot]) -> Sequence[Slot]:
        if not busy:
            time.sleep(WATCH_SECONDS)
        workers = {slot.connection: slot for slot in busy if isinstance(slot, Worker)}
        ready = wait(list(workers), WATCH_SECONDS) if workers else []
        if ready and time.monotonic() - self.watched < WATCH_SECONDS:
            return [slot for connection, slot in workers.items() if connection in ready]
        self.watched = time.monotonic()
        return busy  # so that each checks its limits

    def close(self) -> None:
        for worker in self.workers:
            if worker.process:
                worker.connection.close()  # all first, so that they wind down side by side
        for worker in self.workers:
            worker.stop()


def local_gpus(count: int | None, gpus: int) -> list[int | None]:
    """Each worker's GPU. Only as many get one as it has slots, because each one's CUDA context takes memory."""
    return [number % gpus if number < GPU_SLOTS * gpus else None for number in range(count or max(cpu_count(), gpus))]
