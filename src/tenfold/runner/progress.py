"""The progress bar, on standard error. Without a terminal it is a line every minute."""

import logging
import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from tenfold.learners.base import Job
from tenfold.runner.study import Study

log = logging.getLogger(__name__)
SECONDS_BETWEEN_LINES = 60


class ProgressBar:
    """Time remaining is the estimated cost still to do, at the pace of the cost done."""

    def __init__(self, studies: Sequence[Study]) -> None:
        self.studies = [study for study in studies if not study.idle]
        self.cost_done = 0.0
        self.start = self.last_line = self.last_refresh = time.monotonic()
        console = Console(stderr=True)
        self.live = console.is_terminal or console.is_jupyter
        columns = BarColumn(), TextColumn("{task.description}", markup=False)
        self.bar = Progress(*columns, console=console, transient=True, disable=not self.live, redirect_stdout=False)
        self.task = self.bar.add_task("starting", total=None)

    def __enter__(self) -> Self:
        if self.live:
            self.bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self.live:
            self.bar.stop()

    def count(self, job: Job) -> None:
        self.cost_done += job.cost

    def refresh(self, running: Sequence[Job]) -> None:
        now = time.monotonic()
        if now - self.last_refresh < 0.25:
            return
        self.last_refresh = now
        cost_left = sum(job.cost for job in running) / 2 + sum(study.cost_left for study in self.studies)
        text = f"{sum(study.done for study in self.studies)}/{sum(study.total for study in self.studies)} trials"
        if self.cost_done:
            text += f", about {timedelta(seconds=round((now - self.start) * cost_left / self.cost_done))} left"
        self.bar.update(self.task, completed=self.cost_done, total=self.cost_done + cost_left, description=text)
        if not self.live and now - self.last_line >= SECONDS_BETWEEN_LINES:
            self.last_line = now
            log.info(text)
