"""The side of a Dask worker. It does jobs in a child process, just as the local executor does, and shares no disk.

Each Dask task is a short visit to that child, so saved states come back while a job goes on, and a child whose
command has died is stopped when the visits cease.
"""

import io
import multiprocessing
import pickle
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.files import cache_folder, cached_folder
from tenfold.core.graphs import Graphs, from_arrays, open_graphs
from tenfold.learners.monitor import SavedState
from tenfold.runner.limits import Limits
from tenfold.runner.tasks import Done, Send, Task
from tenfold.runner.workers import WATCH_SECONDS, Worker

VISIT_SECONDS, ABANDONED_SECONDS = 2, 60
_children: dict[str, Worker] = {}
_visited: dict[str, float] = {}
_graphs: dict[str, Graphs] = {}  # of a child


@dataclass(frozen=True)
class Parcel:
    """A task, pickled with a fingerprint in place of each dataset."""

    content: bytes

    @classmethod
    def of(cls, task: Task) -> tuple["Parcel", dict[str, Graphs]]:
        datasets: dict[str, Graphs] = {}

        class Pickler(pickle.Pickler):
            def persistent_id(self, value: object) -> str | None:
                return datasets.setdefault(value.fingerprint, value).fingerprint if isinstance(value, Graphs) else None

        Pickler(file := io.BytesIO()).dump(task)
        return cls(file.getvalue()), datasets

    def __call__(self, gpu: int | None, send: Send) -> Any:
        class Unpickler(pickle.Unpickler):
            def persistent_load(self, fingerprint: str) -> Graphs:
                if fingerprint not in _graphs:
                    if (graphs := open_graphs(_received(fingerprint))).fingerprint != fingerprint:
                        raise RuntimeError(f"{graphs.folder} is damaged; delete it")
                    _graphs[fingerprint] = graphs
                return _graphs[fingerprint]

        return Unpickler(io.BytesIO(self.content)).load()(gpu, send)


@dataclass(frozen=True)
class Cargo:
    """Goes to each worker once. An object, because Dask would look through a dict for tasks."""

    name: str
    content: Mapping[str, Any]  # a dataset's arrays, or the user's source files by path

    @classmethod
    def of_code(cls, files: Mapping[str, bytes]) -> "Cargo":
        return cls(digest({path: source.hex() for path, source in files.items()}), files)

    def unload(self) -> Path:
        if not (folder := _received(self.name)).exists():
            with cached_folder(folder) as draft:
                if any(isinstance(each, np.ndarray) for each in self.content.values()):
                    from_arrays(self.content).save(draft)
                    return folder
                for path, source in self.content.items():
                    (draft / path).parent.mkdir(parents=True, exist_ok=True)
                    (draft / path).write_bytes(source)
        return folder


@dataclass(frozen=True)
class Request:
    parcel: Parcel
    limits: Limits
    gpu: int | None
    fresh: bool  # in a new process


def arrive(cargo: Cargo) -> Cargo:
    """As a task's result, cargo is made again if all workers that held it have died."""
    return cargo


def begin(slot: str, request: Request, code: Cargo, *datasets: Cargo) -> tuple[list[SavedState], Done | None]:
    multiprocessing.current_process().daemon = False  # or a nanny's worker could have no child
    for dataset in datasets:
        dataset.unload()
    if request.fresh:
        dismiss(slot)
    if slot not in _children:
        _children[slot], _visited[slot] = Worker(request.gpu, first_path=str(code.unload())), time.monotonic()
        threading.Thread(target=_dismiss_when_abandoned, args=(slot, _children[slot]), daemon=True).start()
    _visited[slot] = float("inf")
    _children[slot].send(request.parcel, request.limits)
    return visit(slot)


def visit(slot: str) -> tuple[list[SavedState], Done | None]:
    states: list[SavedState] = []
    child, end = _children[slot], time.monotonic() + VISIT_SECONDS
    _visited[slot] = end
    while not (done := child.receive(states.append)) and not states and time.monotonic() < end:
        child.connection.poll(WATCH_SECONDS)
    return states, done


def dismiss(prefix: str) -> None:
    for slot in [slot for slot in _children if slot.startswith(prefix)]:
        if child := _children.pop(slot, None):
            child.stop()


def _dismiss_when_abandoned(slot: str, child: Worker) -> None:
    while _children.get(slot) is child:
        time.sleep(1)
        if time.monotonic() - _visited[slot] > ABANDONED_SECONDS:
            dismiss(slot)


def _received(name: str) -> Path:
    return cache_folder() / "received" / name
