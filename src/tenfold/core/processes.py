"""The life and the memory of processes."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

PR_SET_PDEATHSIG = 1
_bound = False


def die_with_parent() -> None:
    """A thread watches the parent. On Linux the kernel does too, as C code may keep that thread from running."""
    global _bound

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            kill_tree(os.getpid())

    threading.Thread(target=watch, daemon=True).start()
    _bound = True
    _on_parents_death(kill=True)


@contextmanager
def having_children() -> Iterator[None]:
    """Leave it to the thread, which takes the children along."""
    _on_parents_death(kill=False)
    try:
        yield
    finally:
        _on_parents_death(kill=True)


def _on_parents_death(*, kill: bool) -> None:
    if sys.platform == "linux" and _bound:
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL * kill)


def kill_tree(pid: int) -> None:
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for process in [*root.children(recursive=True), root]:
            with suppress(psutil.Error):
                process.kill()


def resident_bytes(pid: int) -> int:
    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.Error:
        return 0


def usable_bytes(root: Path = Path("/")) -> int:
    """What is free on this machine, within the limit of its container or Slurm job."""
    found, groups = [int(psutil.virtual_memory().available)], root / "proc/self/cgroup"
    for _, controllers, name in (line.split(":", 2) for line in groups.read_text().split()) if groups.exists() else ():
        mount, file = ("memory", "memory.limit_in_bytes") if "memory" in controllers else ("", "memory.max")
        for group in [own := Path(name.lstrip("/")), *own.parents]:
            with suppress(OSError, ValueError):  # no such file, or "max"
                found.append(int((root / "sys/fs/cgroup" / mount / group / file).read_text()))
    return min(found)
