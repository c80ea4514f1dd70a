"""The learner of node vectors that need no labels. Links get their inner product, and nodes a head upon them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import normalize

from tenfold.core.building import build, build_checked
from tenfold.core.errors import ConfigError, require_choice, require_number
from tenfold.core.nested import Tree
from tenfold.core.schema import parse
from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Traits, Trial
from tenfold.learners.base import WORKER_BYTES, Hardware, Job
from tenfold.learners.common import outcome_of, training_graph
from tenfold.learners.heads import Heads
from tenfold.learners.monitor import Monitor

PICTURED_NODES, PICTURED_WIDTH = 1500, 32


@dataclass(frozen=True)
class LinkRecipe:
    """The keys of such a model's YAML."""

    embedding: Tree  # called on one graph and a seed, it gives [nodes, d]


@dataclass(frozen=True)
class NodeRecipe(LinkRecipe):
    """The head reads the vectors at unit length."""

    head: str = "linear"  # logistic or ridge regression; or kmeans
    C: float = 1.0

    def __post_init__(self) -> None:
        require_choice("model.head", self.head, ["linear", "kmeans"])
        require_number("model.C", self.C)


class EmbeddingLearner:
    traits = Traits(stops_early=False, seeded=True)
    gpus, reads_edge_attr = 0, False

    def __init__(self, problem: Problem, candidates: Sequence[Tree], hardware: Hardware) -> None:
        self.problem = problem
        self.notes: list[str] = []
        self.notices: list[str] = []
        self.recipes = [parse(LinkRecipe if problem.level == "links" else NodeRecipe, c, "model.") for c in candidates]
        for recipe in self.recipes:
            embedding = build_checked("model.embedding", recipe.embedding)
        self.reads: str | None = "x" if getattr(embedding, "reads_x", True) else None
        heads = {getattr(recipe, "head", "") for recipe in self.recipes}
        self.gives_logits = heads == {"linear"}
        if "kmeans" in heads and problem.targets.kind != "classification":
            raise ConfigError(f"k-means cannot learn {problem.targets}. Use model.head=linear.")
        self.notes += ["clustered by k-means"] * (heads == {"kmeans"})

    def rehearse(self) -> None:
        self._vectors(self.recipes[0].embedding, None)

    def jobs(self, trials: Sequence[Trial]) -> list[Job]:
        nodes = len(self.problem.graphs.x)
        return [Job([trial], 4e-3 * nodes, memory=WORKER_BYTES + 2e4 * nodes) for trial in trials]

    def fit(self, trials: Sequence[Trial], gpu: int | None = None, monitor: Monitor | None = None) -> list[Outcome]:
        (monitor or Monitor()).begin()
        return [self._fit_one(trial) for trial in trials]

    def estimate(self, jobs: Sequence[Job], later_trials: int, workers: int) -> float:
        start = time.perf_counter()
        self.fit(jobs[0].trials)
        return (time.perf_counter() - start) * (len(jobs) + later_trials) / workers

    def _vectors(self, spec: Tree, trial: Trial | None) -> np.ndarray:
        graph = training_graph(self.problem, trial)
        z = np.asarray(build(spec)(graph, trial.seed if trial else 0))
        if z.ndim != 2 or len(z) != len(graph.x):
            raise ConfigError(
                f"model.embedding gave the shape {list(z.shape)} for {len(graph.x)} nodes. Give a row each."
            )
        return z

    def _fit_one(self, trial: Trial) -> Outcome:
        if not np.isfinite(z := self._vectors(trial.candidate["embedding"], trial)).all():
            return Outcome(None, diverged=True)
        if self.problem.level == "links":
            return outcome_of(trial, lambda pairs: z[pairs].prod(axis=1).sum(axis=1, keepdims=True), self.problem)
        recipe, z = NodeRecipe(**trial.candidate), normalize(z)
        if recipe.head == "kmeans":
            outcome = outcome_of(trial, clustered(z, trial, self.problem.outputs).__getitem__, self.problem)
        else:
            regression = self.problem.targets.kind == "regression"
            new = partial(Ridge, 1 / recipe.C) if regression else partial(LogisticRegression, C=recipe.C, max_iter=1000)
            heads = Heads.fit(new, z[trial.train.ids], trial.train.y, self.problem)
            outcome = heads.outcome(trial, z.__getitem__, self.problem)
        return outcome if trial.predict is None else replace(outcome, embedding=_pictured(z))


def clustered(z: np.ndarray, trial: Trial, classes: int) -> np.ndarray:
    """[nodes, classes], one-hot. The training labels only name the clusters, one to one, which leaves NMI as it is."""
    cluster = KMeans(classes, n_init=10, random_state=trial.seed).fit_predict(z)
    agreement = np.zeros((classes, classes))
    np.add.at(agreement, (cluster[trial.train.ids], trial.train.y), 1)
    return np.eye(classes)[linear_sum_assignment(agreement, maximize=True)[1][cluster]]


def _pictured(z: np.ndarray) -> dict[str, np.ndarray]:
    """The leading principal components of a sample, which is all that a picture needs."""
    nodes = np.linspace(0, len(z) - 1, min(len(z), PICTURED_NODES)).astype(np.int32)
    directions, lengths, _ = np.linalg.svd(z[nodes] - z[nodes].mean(axis=0), full_matrices=False)
    return {"nodes": nodes, "vectors": (directions * lengths)[:, :PICTURED_WIDTH].astype(np.float16)}
