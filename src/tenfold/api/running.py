"""Running a sweep."""

import logging
from contextlib import ExitStack
from typing import Unpack

from tenfold.api.options import Names, Options, Sweep, expand
from tenfold.api.planning import plan_cells
from tenfold.learners.base import Hardware
from tenfold.record.cell import Cell
from tenfold.record.store import Record
from tenfold.report.tracking import BackgroundMirror
from tenfold.runner.scheduler import run_studies
from tenfold.runner.study import Study
from tenfold.runner.workers import hire_workers

log = logging.getLogger(__name__)


def run(dataset: Names = None, model: Names = None, **options: Unpack[Options]) -> list[Cell]:
    """Assess each model on each dataset, skipping the trials that `runs_dir` already holds.

    Raises `TenfoldError` on bad input, before anything trains. A cell whose trials fail comes back incomplete.
    Workers are spawned, so a script calls this under `if __name__ == "__main__":`.
    """
    return run_sweep(expand(dataset, model, options))


def run_sweep(sweep: Sweep) -> list[Cell]:
    hardware = Hardware(sweep.setup.device, sweep.setup.compile)
    plans = {plan.study: plan for plan in plan_cells(sweep, hardware)}
    record = Record(sweep.setup.runs_dir)
    record.prepare()
    cells = {study: record.open_cell(plan.cell) for study, plan in plans.items()}

    workers = hire_workers(sweep.setup.workers, max(study.learner.gpus for study in plans))
    with ExitStack() as stack:
        mirror = stack.enter_context(BackgroundMirror(record)) if sweep.setup.tracking == "mlflow" else None

        def on_end(study: Study) -> None:
            cell = cells[study] = record.save_cell(plans[study].result())
            score = f"{cell.mean:.1f} ± {cell.std:.1f}" if cell.status == "complete" else cell.status
            log.info("%s: %s", study.title, score)
            if mirror:
                mirror.add(cell)

        run_studies(list(plans), record, workers, on_end)
    return list(cells.values())
