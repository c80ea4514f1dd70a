"""Worker processes: spawned, single-threaded, kept warm from one job to the next, and held to their limits."""

import ctypes
import math
import multiprocessing
import os
import platform
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection

from threadpoolctl import threadpool_limits

from tenfold.core.errors import ConfigError
from tenfold.core.processes import die_with_parent, kill_tree, resident_bytes
from tenfold.learners.monitor import Begun, SavedState
from tenfold.runner.limits import Limits
from tenfold.runner.tasks import Done, Failure, Task, perform

THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
WATCH_SECONDS = 0.1  # between two looks at a worker's memory
KILLED, TERMINATED = -9, -15  # exit codes. The first is how the system ends a process for lack of memory


class Worker:
    """One process, started by its first task and again after it has died or been stopped."""

    def __init__(self, gpu: int | None = None, machine: str = "", first_path: str | None = None) -> None:
        self.gpu, self.machine, self.first_path = gpu, machine, first_path
        self.process: multiprocessing.process.BaseProcess | None = None
        self.connection: Connection
        self.limits, self.deadline, self.peak, self.watched = Limits(), math.inf, 0, 0.0

    def start(self) -> None:
        if self.process and self.process.is_alive():
            return
        self.stop()
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self.gpu, self.first_path))
        process.start()
        self.process, self.ready = process, False
        theirs.close()

    def send(self, task: Task, limits: Limits) -> None:
        self.start()
        self.limits, self.deadline, self.peak = limits, math.inf, 0
        with suppress(EOFError, OSError):  # it has died, which `receive` will find
            self.ready = self.ready or self.connection.recv()
            self.connection.send(task)

    def receive(self, save: Callable[[SavedState], None]) -> Done | None:
        """Without waiting: pass on the states that it has saved, and give the result if the task has ended."""
        done = None
        while not done and (message := self._next_message()):
            if isinstance(message, SavedState):
                save(message)
            elif isinstance(message, Begun):
                self.deadline = time.monotonic() + self.limits.time - message.spent
            else:
                done = message
        if self.process and (self.limits.memory < math.inf or time.monotonic() - self.watched > WATCH_SECONDS):
            self.peak, self.watched = max(self.peak, resident_bytes(self.process.pid or 0)), time.monotonic()
        if self.peak > self.limits.memory:
            self.stop()
            return Done(Failure(self.limits.describe("memory"), kind="memory"))
        if not done and time.monotonic() > self.deadline:
            self.stop()
            return Done(Failure(self.limits.describe("time"), kind="time"))
        return done and Done(done.result, self.peak)

    def stop(self) -> None:
        """An idle worker gets a moment to release what its libraries hold. None gets to finish its task."""
        if process := self.process:
            self.process = None
            self.connection.close()
            process.join(0.05)
            if process.exitcode is None:
                kill_tree(process.pid or 0)
            process.join()

    def _next_message(self) -> Begun | SavedState | Done | None:
        try:
            return self.connection.recv() if self.connection.poll() else None
        except (EOFError, OSError) as error:
            assert self.process
            self.process.join()
            if (code := self.process.exitcode) in (KILLED, TERMINATED):
                summary = "the worker was killed, perhaps for lack of memory"
                return Done(Failure(summary, kind="killed" if code == KILLED else "lost"))
            if not self.ready:
                raise ConfigError(
                    "A worker process could not start. In a script, call tenfold under "
                    "`if __name__ == '__main__':`, or set workers=0."
                ) from error
            return Done(Failure(summary := f"the worker died with exit code {code}", summary))


class InlineWorker:
    """Works in the calling process, where a debugger can reach the model."""

    machine = ""

    def __init__(self, gpu: int | None) -> None:
        self.gpu = gpu

    def send(self, task: Task, limits: Limits) -> None:
        self.task = task

    def receive(self, save: Callable[[SavedState], None]) -> Done:
        with threadpool_limits(1):
            return Done(perform(self.task, self.gpu, lambda each: save(each) if isinstance(each, SavedState) else None))

    def start(self) -> None:
        pass

    def stop(self) -> None:
        pass


def _serve(connection: Connection, gpu: int | None, first_path: str | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    die_with_parent()
    os.dup2(2, 1)  # standard output is for results, whatever a model prints
    # One thread each: faster than sharing cores, and sums come out the same on any number of them.
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    threadpool_limits(1)
    _keep_freed_memory()
    sys.path[:0] = [first_path] if first_path else []
    with suppress(EOFError, ConnectionError):
        connection.send(True)
        while True:
            connection.send(Done(perform(connection.recv(), gpu, connection.send)))


def _keep_freed_memory() -> None:
    """glibc hands each step's tensors back to the kernel, and the next step then faults every page in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 256 << 20)
        ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)
