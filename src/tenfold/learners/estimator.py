"""Any scikit-learn estimator, on a vector of features for each graph."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import is_classifier, is_regressor

from tenfold.core.building import build, build_checked, targets_in
from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError
from tenfold.core.graphs import Graphs
from tenfold.core.nested import Tree
from tenfold.core.schema import parse
from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Traits, Trial
from tenfold.learners.base import WORKER_BYTES, Arrays, Hardware, Job
from tenfold.learners.common import rehearsal_ids
from tenfold.learners.heads import Heads
from tenfold.learners.matrices import cached
from tenfold.learners.monitor import Monitor


@dataclass(frozen=True)
class EstimatorRecipe:
    """The keys of such a model's YAML."""

    features: Tree  # called on `Graphs`, it gives [graphs, d], dense or sparse
    estimator: Tree


class EstimatorLearner:
    traits = Traits(stops_early=False, seeded=True)
    gpus, reads_edge_attr = 0, True

    def __init__(self, problem: Problem, candidates: Sequence[Tree], hardware: Hardware) -> None:
        self.problem = problem
        self.notes: list[str] = []
        self.notices: list[str] = []
        self.recipes = [parse(EstimatorRecipe, candidate, "model.") for candidate in candidates]
        regression = problem.targets.kind == "regression"
        for recipe in self.recipes:
            features = build_checked("model.features", recipe.features)
            estimator = build_checked("model.estimator", recipe.estimator)
            if not hasattr(estimator, "fit") or (
                hasattr(estimator, "__sklearn_tags__") and (is_classifier if regression else is_regressor)(estimator)
            ):
                wanted = "regressor" if regression else "classifier"
                raise ConfigError(f"{type(estimator).__name__} cannot learn {problem.targets}. Name a {wanted}.")
        self.reads: str | None = getattr(features, "reads", "x")
        self.gives_logits = hasattr(estimator, "predict_proba")
        if self.reads == "text" and not problem.graphs.smiles:
            raise ConfigError(f"{type(features).__name__} needs SMILES, which this dataset lacks. Try model=baseline.")

    def rehearse(self) -> None:
        for spec in {digest(recipe.features): recipe.features for recipe in self.recipes}.values():
            _features(spec, self.problem.graphs.take(rehearsal_ids(self.problem)))

    def jobs(self, trials: Sequence[Trial]) -> list[Job]:
        return [
            Job([trial], 0.2 + 2e-3 * trial.train.y.size, memory=WORKER_BYTES + 3e4 * len(self.problem.graphs))
            for trial in trials
        ]

    def fit(self, trials: Sequence[Trial], gpu: int | None = None, monitor: Monitor | None = None) -> list[Outcome]:
        (monitor or Monitor()).begin()
        return [self._fit_one(trial).outcome(trial, self._inputs(trial).__getitem__, self.problem) for trial in trials]

    def estimate(self, jobs: Sequence[Job], later_trials: int, workers: int) -> float:
        start = time.perf_counter()
        self._inputs(trial := jobs[len(jobs) // 2].trials[0])
        middle = time.perf_counter()
        self.fit([trial])
        return middle - start + (time.perf_counter() - middle) * (len(jobs) + later_trials) / workers

    def keep(self, trial: Trial) -> Arrays:
        return {"heads": self._fit_one(trial).dump()}

    @staticmethod
    def predict(kept: Arrays, candidate: Tree, problem: Problem) -> np.ndarray:
        heads = Heads.load(kept["heads"], targets_in(candidate["estimator"]))
        return heads.predict(_features(candidate["features"], problem.graphs), problem)

    def _inputs(self, trial: Trial) -> Any:
        spec, graphs = trial.candidate["features"], self.problem.graphs
        return cached(["vectors", spec], graphs, lambda: _features(spec, graphs))

    def _fit_one(self, trial: Trial) -> Heads:
        def new() -> Any:
            return build(trial.candidate["estimator"], random_state=trial.seed)

        np.random.seed(trial.seed)  # for the estimators within an estimator
        return Heads.fit(new, self._inputs(trial)[trial.train.ids], trial.train.y, self.problem)


def _features(spec: Tree, graphs: Graphs) -> Any:
    found = build(spec)(graphs)
    found = found.tocsr() if hasattr(found, "tocsr") else np.asarray(found)
    if found.ndim != 2 or found.shape[0] != len(graphs):
        raise ConfigError(
            f"model.features gave the shape {list(found.shape)} for {len(graphs)} graphs. Give a row for each."
        )
    return found
