"""Keeps every worker busy with the trials that the record lacks."""

import logging
from collections.abc import Callable, Iterable, Sequence

from tenfold.core.building import is_built_in
from tenfold.core.errors import ConfigError
from tenfold.learners.base import GPU_SLOTS, Job
from tenfold.record.store import Record
from tenfold.runner.progress import ProgressBar
from tenfold.runner.study import Study
from tenfold.runner.workers import Rehearsal, Worker, dismiss, finished

log = logging.getLogger(__name__)


def rehearse(studies: Sequence[Study], workers: Sequence[Worker]) -> None:
    """Refuse a user's model whose output has the wrong shape. One that raises or crashes says so in its trials."""
    try:
        for study in studies:
            if study.queue and not is_built_in(candidates := [t.candidate for job in study.queue for t in job.trials]):
                workers[0].send(Rehearsal(study.learner, study.code(candidates)))
                if isinstance(complaint := workers[0].receive(), str):
                    raise ConfigError(f"{study.title}: {complaint}")
    except BaseException:
        dismiss(workers)
        raise


def run_studies(
    studies: Sequence[Study], record: Record, workers: Sequence[Worker], on_end: Callable[[Study], None]
) -> None:
    """Earlier cells go first, so that they finish early; later ones fill the gaps between their rounds."""
    busy: dict[Worker, tuple[Study, Job]] = {}

    said: set[str] = set()

    def announce(notices: Iterable[str]) -> None:
        for notice in notices:
            if notice not in said:
                said.add(notice)
                log.warning("%s", notice)

    def advance(study: Study) -> None:
        study.advance(record)
        if study.idle:
            on_end(study)

    def employ(worker: Worker) -> None:
        taken = sum(job.gpu_slots for other, (_, job) in busy.items() if other.gpu == worker.gpu)
        free = 0 if worker.gpu is None else GPU_SLOTS - taken
        for study in studies:
            if study.queue and study.queue[-1].gpu_slots <= free:
                busy[worker] = study, study.queue.pop()
                worker.send(study.order(busy[worker][1]))
                return

    for study in studies:
        advance(study)
        announce(study.notices if study.queue else [])
    try:
        with ProgressBar(studies) as progress:
            for worker in workers[: sum(len(study.queue) for study in studies)]:
                worker.start()  # side by side, because each takes a moment
            while not all(study.idle for study in studies):
                for worker in workers:
                    if worker not in busy:
                        employ(worker)
                for worker in finished(list(busy), timeout=1):
                    study, job = busy.pop(worker)
                    study.accept(job, worker.receive(), record)
                    announce(study.notices)
                    progress.count(job)
                    advance(study)
                progress.refresh([job for _, job in busy.values()])
    finally:
        dismiss(workers)
