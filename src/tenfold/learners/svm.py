"""A C-SVM on a kernel's cosine-normalised Gram matrix."""

import time
import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tenfold.core.digest import digest
from tenfold.core.errors import require_integer, require_number
from tenfold.core.graphs import Graphs
from tenfold.core.nested import Tree
from tenfold.core.schema import parse
from tenfold.core.targets import build
from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Trial
from tenfold.learners.base import Hardware, Job, build_checked

GRAM_CACHE_BYTES = 1 << 30
RECORDING_SECONDS = 0.001  # of one trial
_grams: dict[str, np.ndarray] = {}  # of this worker, least recently used first


@dataclass(frozen=True)
class SVMRecipe:
    """The keys of a kernel's YAML."""

    kernel: Tree
    C: float = 1.0
    max_iter: int = 1_000_000

    def __post_init__(self) -> None:
        require_number("model.C", self.C)
        require_integer("model.max_iter", self.max_iter)


class SVMLearner:
    stops_early = False
    gpus = 0

    def __init__(self, problem: Problem, candidates: Sequence[Tree], hardware: Hardware) -> None:
        self.problem = problem
        self.notices: list[str] = []
        kernels = [build_checked("model.kernel", parse(SVMRecipe, c, "model.").kernel) for c in candidates]
        self.reads = "node_labels" if getattr(kernels[0], "reads_labels", True) else None

    def jobs(self, trials: Sequence[Trial]) -> list[Job]:
        """All values of C share a kernel's rows and columns for a fold."""
        groups: dict[tuple[str, str], list[Trial]] = defaultdict(list)
        for trial in trials:
            groups[digest(trial.candidate["kernel"]), trial.train.fingerprint].append(trial)
        # Equal costs keep the jobs of one kernel together, and so its matrix in the cache.
        seconds = 0.003 + 3e-8 * len(self.problem.graphs) ** 2
        return [Job(groups[key], seconds * len(groups[key])) for key in sorted(groups)]

    def fit(self, trials: Sequence[Trial], gpu: int | None = None) -> list[Outcome]:
        gram = cached_gram(trials[0].candidate["kernel"], self.problem.graphs)
        train = trials[0].train.ids
        among_train = gram[np.ix_(train, train)]
        return [self._fit_one(trial, gram, among_train) for trial in trials]

    def estimate(self, jobs: Sequence[Job], later_trials: int, workers: int) -> float:
        from sklearn import svm  # noqa: F401  (so that its import is not timed)

        job, kernels = jobs[len(jobs) // 2], len({digest(job.trials[0].candidate["kernel"]) for job in jobs})
        start = time.perf_counter()
        cached_gram(job.trials[0].candidate["kernel"], self.problem.graphs)
        middle = time.perf_counter()
        self.fit(job.trials)
        per_fit = (time.perf_counter() - middle) / len(job.trials)
        fits = sum(len(each.trials) for each in jobs) + later_trials
        return kernels * (middle - start) + fits * (
            per_fit / workers + RECORDING_SECONDS
        )  # each worker needs each matrix

    def _fit_one(self, trial: Trial, gram: np.ndarray, among_train: np.ndarray) -> Outcome:
        from sklearn import config_context
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import SVC

        def votes(ids: np.ndarray) -> np.ndarray:
            seen = svm.decision_function(gram[np.ix_(ids, trial.train.ids)])
            # Rounding leaves the one-against-one votes, whose ties go to the first class, as in LIBSVM.
            seen = np.stack([-seen, seen], axis=1) if seen.ndim == 1 else seen.round()
            every = np.repeat(seen.min(axis=1, keepdims=True) - 1, self.problem.outputs, axis=1)
            every[:, svm.classes_] = seen
            return every

        recipe = SVMRecipe(**trial.candidate)
        svm = SVC(kernel="precomputed", C=recipe.C, max_iter=recipe.max_iter)
        with warnings.catch_warnings(), config_context(assume_finite=True):
            warnings.simplefilter("ignore", ConvergenceWarning)  # the outcome says so instead
            svm.fit(among_train, trial.train.y)
            return Outcome(
                score=self.problem.metric.score(trial.valid.y, votes(trial.valid.ids)) if trial.valid else None,
                predictions=None if trial.predict is None else votes(trial.predict),
                converged=svm.fit_status_ == 0,
            )


def normalised_gram(kernel: Any, graphs: Graphs) -> np.ndarray:
    """K_ij / √(K_ii K_jj). A graph without features resembles nothing."""
    gram = np.asarray(kernel.gram(graphs), np.float64)
    lengths = np.sqrt(gram.diagonal())
    lengths[lengths == 0] = 1
    for row, length in zip(gram, lengths, strict=True):
        row /= length * lengths
    if not np.isfinite(gram).all():
        raise ValueError(f"{type(kernel).__name__} gave a Gram matrix that is not finite.")
    return gram


def cached_gram(kernel: Tree, graphs: Graphs) -> np.ndarray:
    key = digest(kernel, graphs.fingerprint)
    _grams[key] = _grams.pop(key) if key in _grams else normalised_gram(build(kernel), graphs)
    while len(_grams) > 1 and sum(gram.nbytes for gram in _grams.values()) > GRAM_CACHE_BYTES:
        del _grams[next(iter(_grams))]
    return _grams[key]
