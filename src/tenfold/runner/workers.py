"""Worker processes: spawned, single-threaded, and kept warm from one job to the next."""

import ctypes
import multiprocessing
import os
import platform
import signal
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, wait
from typing import Any

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from tenfold.core.errors import ConfigError, one_line
from tenfold.core.source import fingerprint_modules, versions
from tenfold.core.trials import Outcome, Trial
from tenfold.learners.base import GPU_SLOTS, Learner

THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_loaded_code: dict[tuple[str, ...], str] = {}  # each set of modules, as this process first met it


Task = Callable[[int | None], Any]  # given the worker's GPU


@dataclass(frozen=True)
class Order:
    """The task of doing one job."""

    learner: Learner
    trials: Sequence[Trial]
    code: dict[tuple[str, ...], str]  # the modules behind the trials, and their fingerprint when planned

    def __call__(self, gpu: int | None) -> list[Outcome]:
        _require_planned(self.code)
        start = time.perf_counter()
        outcomes = self.learner.fit(self.trials, gpu if self.learner.gpus else None)
        share = (time.perf_counter() - start) / len(outcomes)
        return [replace(outcome, seconds=round(share, 4), versions=versions()) for outcome in outcomes]


@dataclass(frozen=True)
class Rehearsal:
    """The task of trying a model on a few graphs. It gives a complaint, or `None`."""

    learner: Learner
    code: dict[tuple[str, ...], str]

    def __call__(self, gpu: int | None) -> str | None:
        _require_planned(self.code)
        try:
            self.learner.rehearse()
        except ConfigError as error:
            return str(error)
        return None


def _require_planned(code: dict[tuple[str, ...], str]) -> None:
    for modules, planned in code.items():
        if modules not in _loaded_code:
            _loaded_code[modules] = fingerprint_modules(modules)
        if _loaded_code[modules] != planned:
            raise RuntimeError("the model's code changed after it was loaded; start the run again")


@dataclass(frozen=True)
class Failure:
    summary: str
    traceback: str


def perform(task: Task, gpu: int | None) -> Any:
    try:
        return task(gpu)
    except Exception as error:  # whatever a model raises costs its own trials and no others
        return Failure(one_line(error), traceback.format_exc())


class Worker:
    """One process, started by its first task and again after a crash."""

    def __init__(self, gpu: int | None = None) -> None:
        self.gpu = gpu
        self.process: multiprocessing.process.BaseProcess | None = None
        self.connection: Connection

    def send(self, task: Task) -> None:
        self.start()
        if not self.ready:
            self._await_start()
        self.connection.send(task)

    def start(self) -> None:
        if self.process and self.process.is_alive():
            return
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self.gpu))
        process.start()
        self.process, self.ready = process, False
        theirs.close()

    def _await_start(self) -> None:
        try:
            self.ready = self.connection.recv()
        except (EOFError, OSError) as error:
            raise ConfigError(
                "A worker process could not start. In a script, call tenfold under "
                "`if __name__ == '__main__':`, or set workers=0."
            ) from error

    def receive(self) -> Any:
        """What the task returned, or a `Failure`."""
        try:
            return self.connection.recv()
        except (EOFError, OSError):
            assert self.process
            self.process.join()
            summary = f"the worker died with exit code {self.process.exitcode}, perhaps for lack of memory"
            return Failure(summary, summary)


class InlineWorker(Worker):
    """Works in the calling process, where a debugger can reach the model."""

    def send(self, task: Task) -> None:
        self.task = task

    def start(self) -> None:
        pass

    def receive(self) -> Any:
        with threadpool_limits(1):
            return perform(self.task, self.gpu)


def hire_workers(count: int | None, gpus: int) -> list[Worker]:
    """By default one per usable core, within a container's limit. With 0, the calling process works.

    Only as many get a GPU as it has slots, because each one's CUDA context takes memory.
    """
    if count == 0:
        return [InlineWorker(0 if gpus else None)]
    count = count or max(cpu_count(), gpus)
    return [Worker(number % gpus if number < GPU_SLOTS * gpus else None) for number in range(count)]


def dismiss(workers: Sequence[Worker]) -> None:
    """An idle worker gets a moment to release what its libraries hold. None gets to finish its task."""
    started = [(worker.process, worker.connection) for worker in workers if worker.process]
    for _, connection in started:
        connection.close()
    deadline = time.monotonic() + 0.1
    for process, _ in started:
        process.join(max(deadline - time.monotonic(), 0))
        process.kill()
    for process, _ in started:
        process.join()


def finished(busy: Sequence[Worker], timeout: float) -> list[Worker]:
    """Those of `busy` whose result can be received, waiting up to `timeout` seconds for one."""
    if inline := [worker for worker in busy if isinstance(worker, InlineWorker)]:
        return list(inline)
    ready = wait([worker.connection for worker in busy], timeout)
    return [worker for worker in busy if worker.connection in ready]


def _serve(connection: Connection, gpu: int | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_die_with_parent, daemon=True).start()
    os.dup2(2, 1)  # standard output is for results, whatever a model prints
    # One thread each: faster than sharing cores, and sums come out the same on any number of them.
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    threadpool_limits(1)
    _keep_freed_memory()
    try:
        connection.send(True)
        while True:
            connection.send(perform(connection.recv(), gpu))
    except (EOFError, ConnectionError):
        return


def _keep_freed_memory() -> None:
    """glibc hands each step's tensors back to the kernel, and the next step then faults every page in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 256 << 20)
        ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
