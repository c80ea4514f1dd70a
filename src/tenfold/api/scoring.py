"""From a protocol's outcomes to the scores that a cell holds."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean, median

import numpy as np

from tenfold.api.search import searched_keys
from tenfold.core.metrics import METRICS, Metric
from tenfold.core.nested import Tree, flatten
from tenfold.core.task import Task
from tenfold.data.dataset import Dataset
from tenfold.protocols.base import Assessed
from tenfold.record.cell import Cell, FoldResult


def completed(cell: Cell, dataset: Dataset, candidates: list[Tree], assessed: Sequence[Assessed]) -> Cell:
    searched = searched_keys(candidates)
    folds = [
        _fold(dataset, each, {k: v for k, v in flatten(candidates[each.winner]).items() if k in searched})
        for each in assessed
    ]
    # By key, because seeds share one selection.
    tried = {outcome.key: outcome for each in assessed for outcome in each.tried}.values()
    finals = {outcome.key: outcome for each in assessed for outcome in each.finals}.values()
    notes = list(cell.notes)
    if diverged := sum(outcome.diverged for outcome in tried):
        notes.append(f"{diverged} of {len(tried)} selection trials diverged, and lost")
    if capped := sum(not outcome.converged for outcome in finals):
        notes.append(f"{capped} of {len(finals)} final fits stopped at max_iter")
    seconds = round(sum(outcome.seconds for outcome in {each.key: each for each in [*tried, *finals]}.values()), 2)
    if per_epoch := [outcome.seconds / outcome.epochs for outcome in finals if outcome.epochs]:
        engines = sorted({f"{outcome.device}, {outcome.mode}" for outcome in finals})
        cell = replace(cell, epoch_seconds=median(per_epoch), engines=engines)
    return replace(cell, status="complete", folds=folds, notes=notes, seconds=seconds)


def _fold(dataset: Dataset, assessed: Assessed, selected: Tree) -> FoldResult:
    task, fold = dataset.task, assessed.fold
    truth, runs = task.y[fold.test], [run.predictions for run in assessed.finals if run.predictions is not None]
    new = ~dataset.has_twin_in_training(fold)
    per_target = (
        np.mean([task.metric.per_target(truth, run) for run in runs], axis=0) if len(task.targets.names) > 1 else []
    )
    return FoldResult(
        score=fmean(assessed.scores),
        runs=assessed.scores,
        validation=assessed.validation,
        selected=selected,
        trials=[outcome.key for outcome in assessed.finals],
        train_size=len(fold.known),
        test_size=len(fold.test),
        score_without_twins=_defined(fmean(task.metric.score(truth[new], run[new]) for run in runs))
        if new.any()
        else None,
        other_metrics={
            metric.name: _defined(fmean(metric.score(truth, run) for run in runs)) for metric in _other_metrics(task)
        },
        per_target=[*map(_defined, per_target)],
    )


def _other_metrics(task: Task) -> list[Metric]:
    """Those that say something more of the same predictions."""
    if task.level == "links":  # whose scores only rank
        return [metric for metric in METRICS.values() if metric is not task.metric and metric.reads == "score"]
    # An SVM's votes among several classes do not rank the graphs.
    ranks = task.targets.kind != "classification" or task.targets.outputs == 2
    idle = {task.metric.name, "error", *["nmi"] * (task.level != "nodes")}
    return [
        m for m in METRICS.values() if m.name not in idle and m.fits(task.targets) and (ranks or m.reads != "score")
    ]


def _defined(score: float) -> float | None:
    return None if math.isnan(score) else float(score)
