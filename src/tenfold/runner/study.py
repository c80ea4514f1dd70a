"""One cell's way through its protocol: what is known, what is still to do, and what went wrong."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from tenfold.core.building import target_modules
from tenfold.core.digest import digest
from tenfold.core.nested import Tree
from tenfold.core.source import fingerprint_modules
from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Trial
from tenfold.learners.base import Job, Learner
from tenfold.learners.common import grouped
from tenfold.learners.monitor import SavedState, state_name
from tenfold.protocols.base import Assessed, NoScoreError, Rounds
from tenfold.record.claims import Claims
from tenfold.record.store import Record
from tenfold.runner.limits import Limits
from tenfold.runner.tasks import Code, Done, Failure, Order

log = logging.getLogger(__name__)
GIVE_UP_AFTER = 3  # failed jobs in a row
MOST_LOSSES = 10  # of one job's worker, with no state saved in between


class Study:
    def __init__(self, title: str, problem: Problem, learner: Learner, rounds: Rounds, trials: int) -> None:
        self.title, self.problem, self.learner, self.rounds = title, problem, learner, rounds
        self.total, self.done = trials, 0
        self.later_trials = trials  # of the rounds not yet begun
        self.queue: list[Job] = []  # of this round, the next one last
        self.elsewhere: list[Job] = []  # that another command is at
        self.running, self.worked = 0, False
        self.trial_keys: list[str] = []  # of the rounds begun
        self.folds: list[Assessed] | None = None  # set once the protocol has run to its end
        self.failures: list[str] = []
        self.out_of_resources = ""  # which limit a trial went past
        self.modules: set[str] = set()  # that its candidates name
        self.notices = set(learner.notices)
        self._round: list[list[str]] | None = None
        self._outcomes: dict[str, Outcome] = {}
        self._keys: dict[Trial, str] = {}
        self._state_keys: dict[str, str] = {}  # of the trainings under way
        self._failures_in_a_row = self._losses = self._peak_bytes = 0
        self._cost_per_training = 0.0
        self._fingerprint = cache(fingerprint_modules)

    @property
    def idle(self) -> bool:
        return not (self.queue or self.running or self.elsewhere)

    @property
    def trainings_left(self) -> int:
        return 0 if self.idle else sum(job.trainings for job in self.queue) + self.later_trials

    @property
    def cost_left(self) -> float:
        """Of the jobs not yet begun, taking a later trial to cost what a training of this round does."""
        return 0.0 if self.idle else sum(job.cost for job in self.queue) + self._cost_per_training * self.later_trials

    def memory(self, job: Job) -> float:
        """The learner's estimate, until a worker has been seen to take more."""
        return math.inf if job.alone else max(job.memory, self._peak_bytes)

    def code(self, candidates: Sequence[Tree]) -> Code:
        groups = {tuple(sorted({type(self.learner).__module__} | target_modules(each))) for each in candidates}
        self.modules.update(*groups)
        return {modules: self._fingerprint(modules) for modules in groups}

    def keys(self, job: Job) -> list[str]:
        return [self._keys[trial] for trial in job.trials]

    def advance(self, record: Record, limits: Limits) -> bool:
        """Go on to the first round that has work left in it, or to the end. Was there a step to take?"""
        moved = False
        while self.idle and not (self.failures or self.out_of_resources) and self.folds is None:
            moved = True
            answers = None if self._round is None else [[self._outcomes[key] for key in row] for row in self._round]
            try:
                trials = next(self.rounds) if answers is None else self.rounds.send(answers)
            except StopIteration as end:
                self.folds = end.value
            except NoScoreError as error:
                self.failures.append(str(error))
                log.error("%s: %s.", self.title, error)
            else:
                self._open_round(trials, record, limits)
        return moved

    def _open_round(self, trials: list[list[Trial]], record: Record, limits: Limits) -> None:
        self._keys = {trial: self._key(trial, trial.fingerprint) for row in trials for trial in row}
        self._round = [[self._keys[trial] for trial in row] for row in trials]
        self._outcomes = {}
        self.trial_keys += self._keys.values()
        self.later_trials -= len(self._keys)
        missing = self._still_missing(list(self._keys), record, limits)
        self.queue = sorted(self.learner.jobs(missing), key=lambda job: job.cost) if missing else []
        self._cost_per_training = sum(job.cost for job in self.queue) / (sum(job.trainings for job in self.queue) or 1)

    def _key(self, trial: Trial, name: str) -> str:
        return digest(self.problem.fingerprint, name, *self.code([trial.candidate]).values())

    def _still_missing(self, trials: list[Trial], record: Record, limits: Limits) -> list[Trial]:
        """Takes what the record has. Nothing is missing once a trial is known to go past these limits."""
        missing = []
        for trial in trials:
            if outcome := record.outcome(key := self._keys[trial], curve=False):
                self._outcomes[key], self.done = outcome, self.done + 1
                continue
            missing.append(trial)
            for resource, exceeded in record.exceeded(key).items() if limits != Limits() else ():
                if exceeded >= getattr(limits, resource):
                    self._run_out(limits.describe(resource))
        return [] if self.out_of_resources else missing

    def claim(self, claims: Claims, record: Record, limits: Limits) -> Job | None:
        """The next job, less what another command has done meanwhile."""
        if not claims.take(keys := self.keys(job := self.queue.pop())):
            self.elsewhere.append(job)
            return None
        job = replace(job, trials=self._still_missing(job.trials, record, limits))
        claims.release(sorted(set(keys) - set(self.keys(job))))
        return job if job.trials else None

    def revisit(self) -> None:
        self.queue[:0], self.elsewhere = self.elsewhere, []

    def order(self, job: Job, record: Record, save_every: float) -> Order:
        self.running, self.worked = self.running + 1, True
        self._state_keys |= (keys := self._states_of(job))
        states = {name: state for name, key in keys.items() if (state := record.state(key))}
        return Order(self.learner, job.trials, self.code([t.candidate for t in job.trials]), states, save_every)

    def _states_of(self, job: Job) -> dict[str, str]:
        trainings = grouped(job.trials, lambda trial: trial.course) if self.learner.traits.stops_early else []
        return {(name := state_name(trials)): self._key(trials[0], name) for trials in trainings}

    def save_state(self, record: Record, state: SavedState) -> None:
        self._losses = 0
        record.save_state(self._state_keys[state.name], state.content)

    def accept(self, job: Job, done: Done, record: Record, limits: Limits) -> None:
        self.running -= 1
        if isinstance(done.result, Failure):
            self._recover(job, done.result, record, limits)
            return
        self._failures_in_a_row = self._losses = 0
        self._peak_bytes = max(self._peak_bytes, done.peak_bytes)
        self.done += len(done.result)
        self.notices |= {outcome.notice for outcome in done.result if outcome.notice}
        for trial, key, outcome in zip(job.trials, self.keys(job), done.result, strict=True):
            record.save_outcome(trial, outcome := replace(outcome, key=key))
            self._outcomes[key] = replace(outcome, curve={}, embedding={})  # a week of curves would fill the memory
        for key in self._states_of(job).values():
            record.drop_state(key)

    def _recover(self, job: Job, failure: Failure, record: Record, limits: Limits) -> None:
        if self.out_of_resources:
            return
        self._losses += failure.kind == "lost"
        if failure.kind == "lost" and self._losses <= MOST_LOSSES:
            log.warning("%s: a worker went away, and its job goes to another.", self.title)
            self.queue.append(job)
        elif failure.kind in ("memory", "killed") and not job.alone:
            log.warning("%s: %s. The job runs again, alone.", self.title, failure.summary)
            self.queue.append(replace(job, alone=True))
        elif failure.kind == "killed":  # by no limit of the user's, so the next run tries again
            self._run_out(f"out of memory even alone ({failure.summary})")
        elif failure.kind in ("time", "memory"):
            for key in self.keys(job):
                record.save_exceeded(key, failure.kind, getattr(limits, failure.kind))
            self._run_out(failure.summary)
        else:
            self._fail(job.trials[0], failure, record)

    def _run_out(self, cause: str) -> None:
        self.out_of_resources, self.queue, self.elsewhere = cause, [], []

    def _fail(self, trial: Trial, failure: Failure, record: Record) -> None:
        path = record.save_failure(self._keys[trial], trial, failure.traceback or failure.summary)
        self.failures.append(f"a trial failed with {failure.summary}")
        log.error("%s: a trial failed with %s\n  Traceback: %s", self.title, failure.summary, path)
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= GIVE_UP_AFTER and (self.queue or self.elsewhere):
            log.error("%s: given up after %d failures in a row.", self.title, GIVE_UP_AFTER)
            self.queue, self.elsewhere = [], []
