"""Training a model on all the data, to keep."""

import logging
import re
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import numpy as np
from threadpoolctl import threadpool_limits

from tenfold.api.composing import compose
from tenfold.api.options import Datasets, Options, expand
from tenfold.api.planning import Plan, plan_cells
from tenfold.api.saved import Saved, code_of, write_model
from tenfold.api.search import searched_keys
from tenfold.api.setup import Setup
from tenfold.core.errors import ConfigError, TenfoldError
from tenfold.core.nested import flatten, label
from tenfold.data.dataset import Dataset, load_dataset
from tenfold.data.spec import DatasetSpec
from tenfold.learners.calibration import calibrate
from tenfold.protocols.base import Assessed, predictions
from tenfold.protocols.errica import Errica
from tenfold.protocols.production import calibration_parts, select, whole_fold
from tenfold.record.store import Record
from tenfold.report.commands import command
from tenfold.runner.scheduler import Scheduler
from tenfold.runner.study import Study

log = logging.getLogger(__name__)


def fit(
    dataset: Datasets = None, model: str | None = None, output: str | Path | None = None, **options: Unpack[Options]
) -> Path:
    """Select a candidate on a holdout of all the data, train it as a final run, and save it for `predict`.

    Returns where it is saved: `output`, or else a file in the `models` folder of `runs_dir`.
    """
    sweep = expand(dataset, model, options)
    if len(sweep.requests) > 1:
        raise ConfigError("fit saves one model. Give it one dataset, one model and one value for each key.")
    if (level := compose(sweep.catalog, sweep.requests[0])[1]["level"]) != "graphs":
        raise ConfigError(
            f"fit saves models of whole graphs, not of {level}. `tenfold export` gives held-out predictions."
        )
    (plan,) = plan_cells(sweep, sweep.setup.hardware, _without_test_folds)
    record, cell, task, learner = Record(sweep.setup.runs_dir), plan.cell, plan.dataset.task, plan.study.learner
    exempt = sweep.catalog.get("model", cell.model)[1].get("exempt", {})
    reason = "struc2vec embeds all graphs together" if plan.dataset.features == "struc2vec" else None
    if reason := reason or exempt.get("batch-mates"):
        raise ConfigError(f"A saved {cell.model} could not score new graphs: {reason}. Fit another model, such as wl.")
    name = re.sub(r"[^\w.-]+", "_", f"{cell.dataset}.{cell.model}")
    path = Path(output).expanduser() if output else record.folder / "models" / f"{name}.{cell.id[:8]}.tenfold"
    if path.is_dir():
        raise ConfigError(f"{path} is a folder. Name a file for the model, such as {path / 'model.tenfold'}.")

    needs_calibration = not learner.gives_logits and task.targets.kind != "regression"
    parts = calibration_parts(task, plan.dataset.spec.fold_seed) if needs_calibration else []
    chosen = _select(plan, parts, record, sweep.setup)
    winner = plan.candidates[chosen.winner]
    searched = label({key: value for key, value in flatten(winner).items() if key in searched_keys(plan.candidates)})
    log.info(
        "Training %s; its validation %s was %s.",
        searched or cell.row,
        task.metric.title,
        task.metric.show(chosen.validation),
    )
    with threadpool_limits(1):
        arrays = learner.keep(Errica().final(task, chosen.fold, 0, winner, cell.config["seed"], 1, learner.traits))

    held_out = [predictions(run, "the calibration") for run in chosen.finals]
    saved = Saved(
        learner=cell.learner,
        candidate=winner,
        targets=task.targets,
        metric=task.metric.name,
        validation=chosen.validation,
        calibration=calibrate(np.concatenate(held_out), task.y[np.concatenate(parts)]) if parts else [],
        encoding=plan.dataset.encoding,
        reader=plan.dataset.spec.reader,
        columns={key: getattr(plan.dataset.spec, key) for key in ("smiles", "id")},
        command=command(cell).replace("tenfold run", "tenfold fit", 1),
        config_dir=cell.config_dir,
        code=code_of(winner),
        versions=cell.versions,
    )
    write_model(path, saved, arrays)
    return path


def _without_test_folds(spec: DatasetSpec) -> Dataset:
    dataset = load_dataset(spec)
    fold = whole_fold(dataset.task, spec.fold_seed)
    if spec.split == "ogb":  # its validation graphs are held out by scaffold
        fold = replace(fold, train=np.setdiff1d(fold.known, dataset.folds[0].valid), valid=dataset.folds[0].valid)
    return replace(
        dataset, folds=[fold], fold_origin="all the data, with a tenth held out to select on", fold_remarks=[]
    )


def _select(plan: Plan, parts: list[np.ndarray], record: Record, setup: Setup) -> Assessed:
    task, learner = plan.dataset.task, plan.study.learner
    rounds = select(task, plan.dataset.folds[0], plan.candidates, plan.cell.config["seed"], parts)
    study = Study(plan.study.title, task.problem, learner, rounds, len(plan.candidates) + len(parts))
    record.prepare()
    study.advance(record, setup.limits)
    with closing(setup.pool([study])) as pool:
        scheduler = Scheduler([study], record, pool, setup.limits, setup.save_every)
        scheduler.rehearse()
        scheduler.run()
    if study.folds is None:
        cause = study.failures[0] if study.failures else f"a trial ran {study.out_of_resources}"
        raise TenfoldError(f"No model was saved, as {cause}. Mend that, and fit again.")
    return study.folds[0]
