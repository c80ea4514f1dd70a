"""Timing a little of each cell's work in a real worker, while watching that worker's memory."""

from collections.abc import Sequence
from dataclasses import dataclass

import psutil

from tenfold.core.errors import ConfigError
from tenfold.learners.base import Job, Learner
from tenfold.runner.study import Study
from tenfold.runner.workers import Failure, Worker, dismiss, finished


@dataclass(frozen=True)
class Probe:
    learner: Learner
    jobs: list[Job]
    later_trials: int
    workers: int

    def __call__(self, gpu: int | None) -> float:
        return self.learner.estimate(self.jobs, self.later_trials, self.workers)


def probe(studies: Sequence[Study], workers: int) -> list[tuple[float, int]]:
    """For each study, its wall seconds and the peak bytes of a worker."""
    return [(0.0, 0) if study.idle else _probe(study, workers) for study in studies]


def _probe(study: Study, workers: int) -> tuple[float, int]:
    worker, peak = Worker(), 0  # a new one for each cell, so that no cell counts another's memory
    try:
        worker.send(Probe(study.learner, study.queue, study.later_trials, workers))
        assert worker.process
        process = psutil.Process(worker.process.pid)
        while not finished([worker], timeout=0.02):
            peak = max(peak, process.memory_info().rss)
        seconds = worker.receive()
    finally:
        dismiss([worker])
    if isinstance(seconds, Failure):
        raise ConfigError(f"{study.title} fails at once, with {seconds.summary}. `tenfold run` saves the traceback.")
    return seconds, peak
