"""From requests to cells that are ready to run. Whatever can be refused is refused here, before anything trains."""

from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import cast

import numpy as np

from tenfold.api.catalog import BUILT_IN, Catalog, interpolate
from tenfold.api.options import Sweep
from tenfold.api.search import Budget, apply_cases, candidates, changes, searched_keys
from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError, require_choice, require_integer
from tenfold.core.folds import Fold, fingerprint_folds
from tenfold.core.nested import Tree, flatten, merge, under
from tenfold.core.schema import parse
from tenfold.core.source import versions
from tenfold.core.targets import locate
from tenfold.core.trials import Outcome
from tenfold.data.dataset import Dataset, DatasetSpec, load_dataset
from tenfold.learners.base import Hardware, LearnerType
from tenfold.protocols.errica import Errica
from tenfold.record.cell import Cell, FoldResult
from tenfold.runner.study import Study

# By path, so that a run of kernels never imports torch.
LEARNERS = {"svm": "tenfold.learners.svm.SVMLearner", "neural": "tenfold.learners.neural.learner.NeuralLearner"}


@dataclass(frozen=True)
class Plan:
    cell: Cell  # not yet complete
    dataset: Dataset
    candidates: list[Tree]
    study: Study

    def result(self) -> Cell:
        """The cell, once its study has ended."""
        if self.study.folds is None:
            return replace(self.cell, notes=list(dict.fromkeys(self.study.failures)))
        searched = searched_keys(self.candidates)
        folds = [
            FoldResult(
                score=sum(assessed.scores) / len(assessed.scores),
                runs=assessed.scores,
                validation=cast(float, assessed.tried[assessed.winner].score),
                selected={k: v for k, v in flatten(self.candidates[assessed.winner]).items() if k in searched},
                trials=[outcome.key for outcome in assessed.finals],
                train_size=len(fold.known),
                test_size=len(fold.test),
                score_without_twins=self._score_without_twins(fold, assessed.finals),
            )
            for fold, assessed in zip(self.dataset.folds, self.study.folds, strict=True)
        ]
        tried = [outcome for fold in self.study.folds for outcome in fold.tried]
        finals = [outcome for fold in self.study.folds for outcome in fold.finals]
        notes = []
        if diverged := sum(outcome.diverged for outcome in tried):
            notes.append(f"{diverged} of {len(tried)} selection trials diverged, and lost")
        if capped := sum(not outcome.converged for outcome in finals):
            notes.append(f"{capped} of {len(finals)} final fits stopped at max_iter")
        seconds = round(sum(outcome.seconds for outcome in tried + finals), 2)
        return replace(self.cell, status="complete", folds=folds, notes=notes, seconds=seconds)

    def _score_without_twins(self, fold: Fold, finals: list[Outcome]) -> float | None:
        if not (new := ~self.dataset.has_twin_in_training(fold)).any():
            return None
        predictions = (cast(np.ndarray, outcome.predictions) for outcome in finals)
        return fmean(self.dataset.task.score(fold.test[new], each[new]) for each in predictions)


def plan_cells(sweep: Sweep, hardware: Hardware) -> list[Plan]:
    configs = [compose(sweep.catalog, request) for request in sweep.requests]  # all names, before any download
    datasets: dict[str, Dataset] = {}
    plans: dict[str, Plan] = {}
    for request, config in configs:
        if (key := digest(config["dataset"])) not in datasets:
            datasets[key] = load_dataset(parse(DatasetSpec, config["dataset"], "dataset."))
        plan = _plan(sweep.catalog, request, config, datasets[key], hardware)
        if plans.setdefault(plan.cell.slot, plan).cell.id != plan.cell.id:
            raise ConfigError(f"name={plan.cell.name} would label several variants alike. Drop it, or run them apart.")
    return list(plans.values())


def compose(catalog: Catalog, request: Tree) -> tuple[Tree, Tree]:
    """The request with its proper names and absolute paths, and the config that it resolves to.

    The model's overrides are not laid over it here, because one that sets a searched parameter changes the grid.
    """
    config = catalog.defaults() | {key: value for key, value in request.items() if "." not in key}
    request = dict(request)
    site_name = str(request.get("dataset.name")).lower()
    if (
        str(config["dataset"]).lower() == "tu"
        and "dataset.path" not in request
        and site_name in catalog.files("dataset")
    ):
        config["dataset"] = request.pop("dataset.name")  # so that it gets its published folds
    for group in ("dataset", "model", "budget", "protocol"):
        if config[group] is None:
            raise ConfigError(f"No {group} is chosen. Try dataset=mutag model=wl; `tenfold list` shows the others.")
        request[group], content = catalog.get(group, config[group])
        config[group] = dict(content)

    named_folds = ["stratified", *config["dataset"].get("fold_files", {})]
    for key in ("dataset.path", "dataset.folds"):
        if request.get(key) and not (key == "dataset.folds" and request[key] in named_folds):
            request[key] = str(Path(str(request[key])).expanduser().absolute())
    config = interpolate({key: config[key] for key in ("dataset", "model", "budget", "protocol", "seed")})
    for group in ("dataset", "budget", "protocol"):
        config[group] = merge(config[group], under(group, request))
    return request, config


def _plan(catalog: Catalog, request: Tree, config: Tree, dataset: Dataset, hardware: Hardware) -> Plan:
    require_integer("seed", config["seed"], least=0)
    name = dataset.name if request["dataset"] == "tu" else request["dataset"]
    model = apply_cases(config["model"], {"dataset": name, "features": dataset.features})
    if "learner" not in model:
        raise ConfigError(f"The model {request['model']} names no learner. Add `learner: neural` or `learner: svm`.")
    require_choice("model.learner", model["learner"], LEARNERS)
    learner_type = cast(LearnerType, locate(LEARNERS[model["learner"]]))
    stops_early = learner_type.stops_early

    budget = parse(Budget, config["budget"], "budget.")
    protocol = parse(Errica, config["protocol"], "protocol.")
    found = candidates(model, under("model", request), request["budget"], budget, stops_early=stops_early)
    try:
        learner = learner_type(dataset.task.problem, found, hardware)
    except ConfigError as error:
        raise ConfigError(f"{request['model']}: {error}") from error

    trials = len(dataset.folds) * (len(found) + protocol.final_runs(stops_early=stops_early))
    rounds = protocol.assess(dataset.task, dataset.folds, found, config["seed"], stops_early=stops_early)
    study = Study("", dataset.task.problem, learner, rounds, trials)
    fingerprints = {
        "data": dataset.task.fingerprint,
        "folds": fingerprint_folds(dataset.folds),
        "code": digest(sorted(study.code(found).values())),
        "search": digest(found, protocol.repeats, protocol.final_holdout, config["seed"]),
    }
    cell = Cell(
        id="",
        dataset=name,
        model=request["model"],
        name=str(request.get("name") or ""),
        budget=request["budget"],
        metric=dataset.task.metric.name,
        model_changes=changes(config["model"], under("model", request)),
        dataset_changes=_changed(catalog, "dataset", request, ignore=("url", "about", "source")),
        settings=_settings(catalog, request, stops_early=stops_early),
        protocol=request["protocol"],
        own_model=not catalog.files("model")[request["model"]].is_relative_to(BUILT_IN),
        learner=model["learner"],
        inputs=dataset.inputs[learner.reads] if learner.reads else "structure only",
        fold_origin=dataset.fold_origin,
        majority=dataset.task.majority_score,
        candidates=len(found),
        trials=trials,
        fingerprints=fingerprints,
        config=config | {"model": {"learner": model["learner"], "candidates": found}},
        overrides=request,
        config_dir=str(catalog.config_dir) if catalog.config_dir else None,
        versions=versions(),
    )
    study.title = f"{cell.row} on {cell.column}"
    identity = digest(cell.column, cell.model, cell.variant, cell.budget, cell.settings, fingerprints)
    return Plan(replace(cell, id=identity[:16]), dataset, found, study)


def _changed(catalog: Catalog, group: str, request: Tree, ignore: tuple[str, ...] = ()) -> Tree:
    plain = flatten(catalog.get(group, request[group])[1])
    return {k: v for k, v in under(group, request).items() if k not in ignore and (k not in plain or plain[k] != v)}


def _settings(catalog: Catalog, request: Tree, *, stops_early: bool) -> Tree:
    """The changes to seed, budget and protocol that can move this kind of model's scores."""
    budget = flatten(_changed(catalog, "budget", request, ignore=("about",)), "budget.")
    of_kernels = {key: value for key, value in budget.items() if key == "budget.kernel_candidates"}
    if not stops_early:
        return of_kernels
    seed = {"seed": request["seed"]} if request.get("seed", 0) != 0 else {}
    of_networks = {key: value for key, value in budget.items() if key not in of_kernels}
    return seed | of_networks | flatten(_changed(catalog, "protocol", request, ignore=("about",)), "protocol.")
