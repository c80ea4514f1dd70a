"""What this machine offers a run."""

from joblib import cpu_count

from tenfold.learners.base import Hardware
from tenfold.runner.workers import InlineWorker, Worker


def choose_hardware(device: str, compile: str) -> Hardware:
    return Hardware(device, compile)


def hire_workers(count: int | None) -> list[Worker]:
    """By default one per usable core, within a container's limit. With 0, the calling process works."""
    return [InlineWorker()] if count == 0 else [Worker() for _ in range(count or cpu_count())]
