"""What a sweep still has to do, and what that will take."""

from dataclasses import dataclass
from typing import Unpack

from tenfold.api.options import Datasets, Names, Options, expand
from tenfold.api.planning import plan_cells
from tenfold.record.store import Record
from tenfold.runner.pools import local_gpus
from tenfold.runner.probing import probe

START_UP_SECONDS = 5.0  # of the command and its workers, when there is any work


@dataclass(frozen=True)
class CellEstimate:
    dataset: str
    model: str
    budget: str
    candidates: int
    trials: int
    done: int
    trainings: int  # still to do. Trials that differ only in how they stop are one training
    seconds: float  # by the wall clock, with all workers on this cell
    memory: int  # bytes, of one worker


@dataclass(frozen=True)
class Estimate:
    cells: list[CellEstimate]
    workers: int
    seconds: float


def plan(dataset: Datasets = None, model: Names = None, **options: Unpack[Options]) -> Estimate:
    """Count what `run` would do with the same arguments, and time a little of it. Nothing is recorded."""
    sweep = expand(dataset, model, options)
    plans, record = plan_cells(sweep, sweep.setup.hardware), Record(sweep.setup.runs_dir)
    for each in plans:
        each.study.advance(record, sweep.setup.limits)
    gpus = max(each.study.learner.gpus for each in plans)
    workers = 1 if sweep.setup.workers == 0 else len(local_gpus(sweep.setup.workers, gpus))
    cells = [
        CellEstimate(
            cell.column, cell.row, cell.budget, cell.candidates, study.total, study.done, study.trainings_left, *cost
        )
        for each, cost in zip(plans, probe([each.study for each in plans], workers), strict=True)
        for cell, study in [(each.cell, each.study)]
    ]
    seconds = sum(cell.seconds for cell in cells)
    return Estimate(cells, workers, seconds + START_UP_SECONDS * (seconds > 0))
