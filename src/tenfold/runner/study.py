"""One cell's way through its protocol: what is known, what is still to do, and what went wrong."""

import logging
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
from tenfold.protocols.base import Assessed, NoScoreError, Rounds
from tenfold.record.store import Record
from tenfold.runner.workers import Failure, Order

log = logging.getLogger(__name__)
GIVE_UP_AFTER = 3  # failed jobs in a row


class Study:
    def __init__(self, title: str, problem: Problem, learner: Learner, rounds: Rounds, trials: int) -> None:
        self.title, self.problem, self.learner, self.rounds = title, problem, learner, rounds
        self.total, self.done = trials, 0
        self.later_trials = trials  # of the rounds not yet begun
        self.queue: list[Job] = []  # of this round, the longest last
        self.running = 0
        self.folds: list[Assessed] | None = None  # set once the protocol has run to its end
        self.failures: list[str] = []
        self.notices = set(learner.notices)
        self._round: list[list[str]] | None = None
        self._outcomes: dict[str, Outcome] = {}
        self._keys: dict[Trial, str] = {}
        self._failures_in_a_row = 0
        self._cost_per_training = 0.0
        self._fingerprint = cache(fingerprint_modules)

    @property
    def idle(self) -> bool:
        return not self.queue and not self.running

    @property
    def trainings_left(self) -> int:
        return sum(job.trainings for job in self.queue) + self.later_trials

    @property
    def cost_left(self) -> float:
        """Of the jobs not yet begun, taking a later trial to cost what a training of this round does."""
        return 0.0 if self.idle else sum(job.cost for job in self.queue) + self._cost_per_training * self.later_trials

    def code(self, candidates: Sequence[Tree]) -> dict[tuple[str, ...], str]:
        """The modules behind each of `candidates`, with their fingerprint."""
        groups = {tuple(sorted({type(self.learner).__module__} | target_modules(each))) for each in candidates}
        return {modules: self._fingerprint(modules) for modules in groups}

    def advance(self, record: Record) -> None:
        """Go on to the first round that has work left in it, or to the end."""
        while self.idle and not self.failures and self.folds is None:
            answers = None if self._round is None else [[self._outcomes[key] for key in row] for row in self._round]
            try:
                trials = next(self.rounds) if answers is None else self.rounds.send(answers)
            except StopIteration as end:
                self.folds = end.value
            except NoScoreError as error:
                self.failures.append(str(error))
                log.error("%s: %s.", self.title, error)
            else:
                self._open_round(trials, record)

    def _open_round(self, trials: list[list[Trial]], record: Record) -> None:
        self._keys = {trial: self._key(trial) for row in trials for trial in row}
        self._round = [[self._keys[trial] for trial in row] for row in trials]
        self._outcomes = {key: outcome for key in self._keys.values() if (outcome := record.outcome(key))}
        missing = [trial for trial, key in self._keys.items() if key not in self._outcomes]
        self.done += len(self._keys) - len(missing)
        self.later_trials -= len(self._keys)
        self.queue = sorted(self.learner.jobs(missing), key=lambda job: job.cost) if missing else []
        self._cost_per_training = sum(job.cost for job in self.queue) / (sum(job.trainings for job in self.queue) or 1)

    def _key(self, trial: Trial) -> str:
        return digest(self.problem.fingerprint, trial.fingerprint, *self.code([trial.candidate]).values())

    def order(self, job: Job) -> Order:
        self.running += 1
        return Order(self.learner, job.trials, self.code([trial.candidate for trial in job.trials]))

    def accept(self, job: Job, result: list[Outcome] | Failure, record: Record) -> None:
        self.running -= 1
        if isinstance(result, Failure):
            self._fail(job.trials[0], result, record)
            return
        self._failures_in_a_row = 0
        self.done += len(result)
        self.notices |= {outcome.notice for outcome in result if outcome.notice}
        for trial, outcome in zip(job.trials, result, strict=True):
            key = self._keys[trial]
            self._outcomes[key] = replace(outcome, key=key)
            record.save_outcome(trial, self._outcomes[key])

    def _fail(self, trial: Trial, failure: Failure, record: Record) -> None:
        path = record.save_failure(self._keys[trial], trial, failure.traceback)
        self.failures.append(f"a trial failed with {failure.summary}")
        log.error("%s: a trial failed with %s\n  Traceback: %s", self.title, failure.summary, path)
        self._failures_in_a_row += 1
        if self._failures_in_a_row >= GIVE_UP_AFTER and self.queue:
            log.error("%s: given up after %d failures in a row.", self.title, GIVE_UP_AFTER)
            self.queue.clear()
