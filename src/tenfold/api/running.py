"""Running a sweep."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Unpack

from tenfold.api.options import Datasets, Names, Options, expand
from tenfold.api.planning import Plan, plan_cells
from tenfold.api.results import table
from tenfold.api.setup import Setup
from tenfold.core.wording import count, duration
from tenfold.record.cell import Cell
from tenfold.record.store import Record
from tenfold.report.tracking import BackgroundMirror
from tenfold.runner.pools import Pool
from tenfold.runner.scheduler import Scheduler
from tenfold.runner.study import Study

log = logging.getLogger(__name__)
DAY = 24 * 3600


def run(dataset: Datasets = None, model: Names = None, **options: Unpack[Options]) -> list[Cell]:
    """Assess each model on each dataset, skipping the trials that `runs_dir` already holds.

    Raises `TenfoldError` on bad input, before anything trains. A cell whose trials fail comes back incomplete.
    Workers are spawned, so a script calls this under `if __name__ == "__main__":`.
    """
    sweep = expand(dataset, model, options)
    return run_plans(plan_cells(sweep, sweep.setup.hardware), sweep.setup)


def run_plans(plans: Sequence[Plan], setup: Setup, failures: Path | None = None) -> list[Cell]:
    record = Record(setup.runs_dir, failures)
    record.prepare()
    by_study = {plan.study: plan for plan in plans}
    for study in by_study:
        study.advance(record, setup.limits)

    with ExitStack() as stack:
        pool = stack.enter_context(closing(setup.pool(list(by_study))))
        scheduler = Scheduler(list(by_study), record, pool, setup.limits, setup.save_every)
        scheduler.rehearse()
        cells = {study: record.open_cell(plan.so_far()) for study, plan in by_study.items()}
        for labels in {plan.labels for plan in plans}:
            record.save_labels(labels)
        _announce(plans, pool)
        mirror = stack.enter_context(BackgroundMirror(record)) if setup.tracking == "mlflow" else None

        def on_change(study: Study) -> None:
            if not study.idle:
                record.open_cell(by_study[study].so_far())
                return
            cell = cells[study] = record.save_cell(by_study[study].result())
            log.info("%s: %s", study.title, cell.summary + f", {study.out_of_resources}" * (cell.status == "OOR"))
            if mirror:
                mirror.add([cell])

        scheduler.run(on_change)
        pool.close()  # MLflow may take a while yet
        if mirror:
            mirror.add(list(cells.values()), table(cells.values()))
    return list(cells.values())


def _announce(plans: Sequence[Plan], pool: Pool) -> None:
    studies = [plan.study for plan in plans]
    trials, done = sum(study.total for study in studies), sum(study.done for study in studies)
    trainings = sum(study.trainings_left for study in studies)
    workers = len(pool.slots()) if trainings else 0
    work = f"{count(trainings, 'training')} to do on {count(workers, 'worker')}" if trainings else "nothing to do"
    log.info("%s, %s, %s done already: %s.", count(len(plans), "cell"), count(trials, "trial"), f"{done:,}", work)

    if (seconds := sum(study.cost_left for study in studies) / (workers or 1)) >= DAY:
        cheaper = "standard" if any(plan.cell.budget not in ("standard", "quick") for plan in plans) else "quick"
        log.warning(
            "This may take %s. budget=%s costs far less, and `tenfold plan` with these overrides measures either.",
            duration(seconds),
            cheaper,
        )
