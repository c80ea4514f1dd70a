"""Keeps every worker busy with the trials that the record lacks."""

from collections.abc import Callable, Sequence

from tenfold.learners.base import Job
from tenfold.record.store import Record
from tenfold.runner.progress import ProgressBar
from tenfold.runner.study import Study
from tenfold.runner.workers import Worker, finished


def run_studies(
    studies: Sequence[Study], record: Record, workers: Sequence[Worker], on_end: Callable[[Study], None]
) -> None:
    """Earlier cells go first, so that they finish early; later ones fill the gaps between their rounds."""
    busy: dict[Worker, tuple[Study, Job]] = {}

    def advance(study: Study) -> None:
        study.advance(record)
        if study.idle:
            on_end(study)

    def employ(worker: Worker) -> None:
        for study in studies:
            for place in reversed(range(len(study.queue))):
                if study.queue[place].on_gpu == (worker.gpu is not None):
                    busy[worker] = study, study.queue.pop(place)
                    worker.send(study.order(busy[worker][1]))
                    return

    for study in studies:
        advance(study)
    try:
        with ProgressBar(studies) as progress:
            on_cpu = sum(not job.on_gpu for study in studies for job in study.queue)
            for worker in [worker for worker in workers if worker.gpu is None][:on_cpu]:
                worker.start()  # side by side, because each takes a moment
            while not all(study.idle for study in studies):
                for worker in workers:
                    if worker not in busy:
                        employ(worker)
                for worker in finished(list(busy), timeout=1):
                    study, job = busy.pop(worker)
                    study.accept(job, worker.receive(), record)
                    progress.count(job)
                    advance(study)
                progress.refresh([job for _, job in busy.values()])
    finally:
        for worker in workers:
            worker.stop()
