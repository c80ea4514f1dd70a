"""Timing a little of each cell's work in a real worker, while watching that worker's memory."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from tenfold.core.errors import ConfigError
from tenfold.learners.base import Job, Learner
from tenfold.runner.limits import Limits
from tenfold.runner.pools import LocalPool
from tenfold.runner.study import Study
from tenfold.runner.tasks import Failure, Send


@dataclass(frozen=True)
class Probe:
    learner: Learner
    jobs: list[Job]
    later_trials: int
    workers: int

    def __call__(self, gpu: int | None, send: Send) -> float:
        return self.learner.estimate(self.jobs, self.later_trials, self.workers)


def probe(studies: Sequence[Study], workers: int) -> list[tuple[float, int]]:
    """For each study, its wall seconds and the peak bytes of a worker."""
    return [(0.0, 0) if study.idle else _probe(study, workers) for study in studies]


def _probe(study: Study, workers: int) -> tuple[float, int]:
    with closing(LocalPool(1, gpus=0)) as pool:  # a new one for each cell, so that no cell counts another's memory
        (worker,) = pool.slots()
        worker.send(Probe(study.learner, study.queue, study.later_trials, workers), Limits())
        while not (done := worker.receive(lambda _: None)):
            pool.wait([worker])
    if isinstance(done.result, Failure):
        raise ConfigError(
            f"{study.title} fails at once, with {done.result.summary}. `tenfold run` saves the traceback."
        )
    return done.result, done.peak_bytes
