"""Keeps every worker busy with the trials that the record lacks and that no other command is at."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from tenfold.core.building import is_built_in
from tenfold.core.errors import ConfigError
from tenfold.learners.base import GPU_SLOTS, Job
from tenfold.record.claims import Claims
from tenfold.record.store import Record
from tenfold.runner.limits import Limits
from tenfold.runner.pools import Pool, Slot
from tenfold.runner.progress import ProgressBar
from tenfold.runner.study import Study
from tenfold.runner.tasks import Rehearsal

log = logging.getLogger(__name__)
REVISIT_SECONDS = 0.5  # between two looks at the jobs of other commands


class Scheduler:
    """Earlier cells go first, so that they finish early; later ones fill the gaps between their rounds."""

    def __init__(self, studies: Sequence[Study], record: Record, pool: Pool, limits: Limits, save_every: float) -> None:
        self.studies, self.record, self.pool, self.limits, self.save_every = studies, record, pool, limits, save_every
        self.busy: dict[Slot, tuple[Study, Job]] = {}
        self.said: set[str] = set()

    def rehearse(self) -> None:
        """Refuse a user's model whose output has the wrong shape. One that raises or crashes says so in its trials."""
        done = set()
        for study in self.studies:
            candidates = [trial.candidate for job in study.queue for trial in job.trials]
            if is_built_in(candidates) or study.title in done:
                continue
            done.add(study.title)
            while not (slots := self.pool.slots()):
                self.pool.wait([])
            slots[0].send(Rehearsal(study.learner, study.code(candidates)), self.limits)
            while not (answer := slots[0].receive(lambda _: None)):
                self.pool.wait(slots[:1])
            if isinstance(answer.result, str):
                raise ConfigError(f"{study.title}: {answer.result}")

    def run(self, on_change: Callable[[Study], None] = lambda _: None) -> None:
        """`on_change` hears of each new round, and of each study's end."""
        self.on_change, self.open = on_change, list(self.studies)
        for study in self.studies:
            self._advance(study)
        if not self.open:
            return
        for slot in self.pool.slots()[: sum(len(study.queue) for study in self.open)]:
            slot.start()  # side by side, because each takes a moment
        revisited = time.monotonic()
        with closing(Claims(self.record.folder)) as self.claims, ProgressBar(self.open) as progress:
            while self.open:
                self._employ()
                for slot in self.pool.wait(list(self.busy)) if self.open else []:
                    study, job = self.busy[slot]
                    if done := slot.receive(partial(study.save_state, self.record)):
                        del self.busy[slot]
                        study.accept(job, done, self.record, self.limits)
                        self.claims.release(study.keys(job))
                        progress.count(job)
                        self._advance(study)
                if time.monotonic() - revisited > REVISIT_SECONDS:
                    revisited = time.monotonic()
                    for study in self.open:
                        study.revisit()
                progress.refresh([job for _, job in self.busy.values()])

    def _advance(self, study: Study) -> None:
        for notice in sorted(study.notices - self.said) if not study.idle or study.worked else []:
            self.said.add(notice)
            log.warning("%s", notice)
        moved = study.advance(self.record, self.limits)
        if study.idle:
            self.open.remove(study)
        if study.idle or moved:
            self.on_change(study)

    def _employ(self) -> None:
        for slot in [slot for slot in self.pool.slots() if slot not in self.busy]:
            neighbours = {other: work for other, work in self.busy.items() if other.machine == slot.machine}
            taken = sum(job.gpu_slots for other, (_, job) in neighbours.items() if other.gpu == slot.gpu)
            free = 0 if slot.gpu is None else GPU_SLOTS - taken
            while study := next((each for each in self.open if each.queue and each.queue[-1].gpu_slots <= free), None):
                needed = sum(each.memory(job) for each, job in [*neighbours.values(), (study, study.queue[-1])])
                if neighbours and needed > self.pool.memory(slot.machine):
                    break  # and wait, as smaller jobs would keep a large one out for ever
                if job := study.claim(self.claims, self.record, self.limits):
                    self._send(slot, study, job)
                    break
                self._advance(study)

    def _send(self, slot: Slot, study: Study, job: Job) -> None:
        for other in self.pool.slots() if job.alone else []:
            if other.machine == slot.machine:
                other.stop()  # a warm worker holds memory too
        self.busy[slot] = study, job
        slot.send(study.order(job, self.record, self.save_every), self.limits)
