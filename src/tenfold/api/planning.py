"""From requests to cells that are ready to run. Whatever can be refused is refused here, before anything trains."""

import logging
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any, cast

from tenfold.api.assessing import assessment_for, parse_protocol
from tenfold.api.catalog import Catalog
from tenfold.api.composing import changed, compose, settings
from tenfold.api.loading import load_for_run, warn_of_unread
from tenfold.api.options import Sweep
from tenfold.api.scoring import completed
from tenfold.api.search import Budget, apply_cases, candidates, changes
from tenfold.core.building import locate, target_modules
from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError, require_choice, require_integer
from tenfold.core.folds import fingerprint_folds
from tenfold.core.nested import Tree, under
from tenfold.core.schema import parse
from tenfold.core.source import forget_edited, versions
from tenfold.data.dataset import Dataset, load_dataset
from tenfold.data.spec import DatasetSpec
from tenfold.learners.base import LEARNERS, ONE_GRAPH_LEARNERS, Hardware, LearnerType
from tenfold.record.cell import Cell
from tenfold.record.labels import Labels
from tenfold.runner.study import Study

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    cell: Cell  # not yet complete
    dataset: Dataset
    labels: Labels
    candidates: list[Tree]
    study: Study

    def so_far(self) -> Cell:
        return replace(self.cell, begun=self.study.trial_keys)

    def result(self) -> Cell:
        """The cell, once its study has ended."""
        if self.study.out_of_resources and not self.study.failures:
            return replace(self.so_far(), status="OOR", notes=[self.study.out_of_resources])
        if self.study.folds is None:
            return replace(self.so_far(), notes=list(dict.fromkeys(self.study.failures)))
        return completed(self.cell, self.dataset, self.candidates, self.study.folds)


def plan_cells(sweep: Sweep, hardware: Hardware, load: Callable[[DatasetSpec], Dataset] = load_dataset) -> list[Plan]:
    configs = [compose(sweep.catalog, request) for request in sweep.requests]  # all names, before any download
    datasets: dict[str, tuple[Dataset, Labels]] = {}
    plans: dict[str, Plan] = {}
    for request, config in configs:
        splits = getattr(parse_protocol(config["protocol"]), "splits", 0)
        if (key := digest(config["dataset"], config["level"], splits)) not in datasets:
            spec = parse(DatasetSpec, config["dataset"], "dataset.")
            dataset = load_for_run(spec, config["level"], splits, load)
            task = dataset.task
            truth = task.y if task.pairs is None else task.pairs[task.y[:, 0] == 1]
            datasets[key] = dataset, Labels(task.targets, dataset.ids, truth)
        plan = _plan(sweep.catalog, request, config, *datasets[key], hardware)
        if plans.setdefault(plan.cell.slot, plan).cell.id != plan.cell.id:
            raise ConfigError(f"name={plan.cell.name} would label several variants alike. Drop it, or run them apart.")
    for dataset, _ in datasets.values():
        warn_of_unread(
            dataset, {each.cell.row: each.study.learner for each in plans.values() if each.dataset is dataset}
        )
    return list(plans.values())


def _plan(catalog: Catalog, request: Tree, config: Tree, dataset: Dataset, labels: Labels, hardware: Hardware) -> Plan:
    require_integer("seed", config["seed"], least=0)
    task, spec = dataset.task, dataset.spec
    is_named = catalog.get("dataset", request["dataset"])[1].keys() & {"name", "path"}
    name = request["dataset"] if is_named and (spec.expect or "dataset.path" not in request) else dataset.name
    facts = {"dataset": name, "features": dataset.features, "task": task.targets.kind, "metric": task.metric.name}
    model = apply_cases(config["model"], facts | {"predicts": task.level})
    if "learner" not in model:
        raise ConfigError(f"The model {request['model']} names no learner. Add `learner: neural` or `learner: svm`.")
    learners = ONE_GRAPH_LEARNERS if spec.is_one_graph else LEARNERS
    require_choice("model.learner", model["learner"], learners)
    learner_type = cast(LearnerType, locate(learners[model["learner"]]))
    traits, protocol = learner_type.traits, assessment_for(request, config, dataset)

    budget = parse(Budget, config["budget"], "budget.")
    found = candidates(model, under("model", request), request["budget"], budget, stops_early=traits.stops_early)
    forget_edited(target_modules(found))
    try:
        learner = learner_type(task.problem, found, hardware)
    except ConfigError as error:
        raise ConfigError(f"{request['model']}: {error}") from error

    trials = protocol.trials(len(dataset.folds), len(found), traits)
    rounds = protocol.assess(task, dataset.folds, found, config["seed"], traits)
    study = Study("", task.problem, learner, rounds, trials)
    fingerprints = {
        "data": task.fingerprint,
        "folds": fingerprint_folds(dataset.folds),
        "code": digest(sorted(study.code(found).values())),
        "search": digest(found, asdict(cast(Any, protocol)), config["seed"]),
    }
    cell = Cell(
        id="",
        dataset=name,
        model=request["model"],
        name=str(request.get("name") or ""),
        budget=request["budget"],
        metric=task.metric.name,
        notes=learner.notes,
        model_changes=changes(config["model"], under("model", request)),
        dataset_changes=changed(catalog, "dataset", request),
        settings=settings(catalog, request, traits),
        protocol=request["protocol"],
        over=protocol.over,
        level=task.level,
        own_model=not catalog.is_built_in("model", request["model"]),
        learner=model["learner"],
        inputs=dataset.inputs[learner.reads],
        task=str(task.targets),
        targets=list(task.targets.names),
        labels=labels.key,
        logits=learner.gives_logits,
        left_out=sum(map(len, dataset.left_out.values())),
        fold_origin=dataset.fold_origin,
        majority=task.majority_score,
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
    return Plan(replace(cell, id=identity[:16]), dataset, labels, found, study)
