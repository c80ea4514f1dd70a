"""The learner of every kernel: a C-SVM, or ridge regression with the penalty 1/C, on the normalised kernel."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from tenfold.core.building import build, build_checked, is_built_in
from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError, require_integer, require_number
from tenfold.core.graphs import from_arrays
from tenfold.core.nested import Tree
from tenfold.core.schema import parse
from tenfold.core.segments import chunks
from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Traits, Trial
from tenfold.learners.base import WORKER_BYTES, Arrays, Hardware, Job
from tenfold.learners.common import grouped, rehearsal_ids
from tenfold.learners.grams import cached_gram, normalised_gram, raw_gram
from tenfold.learners.matrices import CACHE_BYTES, cached
from tenfold.learners.monitor import Monitor

if TYPE_CHECKING:
    from tenfold.learners.heads import Heads  # imports scikit-learn, which only workers need

LARGEST_GRAM = 15_000  # graphs, and so 1.8 GB. Beyond it, a linear model reads the kernel's sparse features
PREDICTED_AT_ONCE, TIMED_GRAPHS = 2000, 60
RECORDING_SECONDS = 0.001  # of one trial


@dataclass(frozen=True)
class SVMRecipe:
    """The keys of a kernel's YAML."""

    kernel: Tree
    C: float = 1.0
    max_iter: int = 1_000_000
    largest_gram: int = LARGEST_GRAM

    def __post_init__(self) -> None:
        require_number("model.C", self.C)
        require_integer("model.max_iter", self.max_iter)
        require_integer("model.largest_gram", self.largest_gram, least=0)


class SVMLearner:
    traits = Traits(stops_early=False, seeded=False)
    gpus, gives_logits = 0, False

    def __init__(self, problem: Problem, candidates: Sequence[Tree], hardware: Hardware) -> None:
        self.problem = problem
        self.notices: list[str] = []
        recipes = [parse(SVMRecipe, candidate, "model.") for candidate in candidates]
        self.kernels = list({digest(recipe.kernel): recipe.kernel for recipe in recipes}.values())
        self.linear = len(problem.graphs) > recipes[0].largest_gram
        self.notes = [f"a linear model on the kernel's features, as there are over {recipes[0].largest_gram:,} graphs"]
        self.notes *= self.linear
        for kernel in (build_checked("model.kernel", spec) for spec in self.kernels):
            self._check(kernel)
        self.reads = "node_labels" if getattr(kernel, "reads_labels", True) else None
        self.slow = getattr(kernel, "is_slow", False)
        self.reads_edge_attr = not is_built_in(self.kernels)

    def _check(self, kernel: Any) -> None:
        name = type(kernel).__name__
        if not any(hasattr(kernel, method) for method in ("gram", "fit_transform", "transform")):
            raise ConfigError(f"{name} is no kernel. Give it fit_transform(graphs), which returns the Gram matrix.")
        if hasattr(kernel, "check"):
            kernel.check(self.problem.graphs)
        if self.linear and not hasattr(kernel, "unit_features"):
            size = len(self.problem.graphs)
            raise ConfigError(
                f"{name} has no sparse features, and its Gram matrix would take {8e-9 * size**2:.1f} GB in each "
                f"worker. To allow that, add model.largest_gram={size}."
            )

    def rehearse(self) -> None:
        for spec in self.kernels:
            raw_gram(build(spec), self.problem.graphs.take(rehearsal_ids(self.problem)))

    def jobs(self, trials: Sequence[Trial]) -> list[Job]:
        """All values of C share a kernel's rows and columns for a fold. Slow kernels go to a worker each."""
        groups = grouped(trials, _kernel_of if self.slow else _inputs_of)
        groups.sort(key=lambda group: _kernel_of(group[0]))
        # Equal costs keep the jobs of one kernel together, and so its matrix in the cache.
        size = len(self.problem.graphs)
        seconds = (0.003 + (1e-4 * size if self.linear else 3e-8 * size**2)) * len(self.problem.targets.names)
        memory = WORKER_BYTES + (
            400 * self.problem.graphs.sizes.sum() if self.linear else CACHE_BYTES * (size > 3000) + 24 * size**2
        )
        return [Job(group, seconds * len(group), memory=memory) for group in groups]

    def fit(self, trials: Sequence[Trial], gpu: int | None = None, monitor: Monitor | None = None) -> list[Outcome]:
        from tenfold.learners import heads, machines  # noqa: F401  (so that their import is not timed)

        monitor, outcomes = monitor or Monitor(), {}
        for group in grouped(trials, _inputs_of):
            monitor.begin()
            inputs = self._inputs(group[0])
            of_train = inputs(group[0].train.ids)
            for trial in group:
                monitor.begin()
                outcomes[trial] = self._fit_one(trial, of_train).outcome(trial, inputs, self.problem)
        return [outcomes[trial] for trial in trials]

    def estimate(self, jobs: Sequence[Job], later_trials: int, workers: int) -> float:
        import tenfold.learners.machines  # noqa: F401  (so that its import is not timed)

        job, kernels = jobs[len(jobs) // 2], len({_kernel_of(job.trials[0]) for job in jobs})
        fits = sum(len(each.trials) for each in jobs) + later_trials
        if self.slow:  # so a sample is timed, and scaled by its number of pairs
            graphs = self.problem.graphs
            sample = graphs.take(np.linspace(0, len(graphs) - 1, min(len(graphs), TIMED_GRAPHS)).astype(int))
            kernel, seconds = build(job.trials[0].candidate["kernel"]), []
            for part in (sample.take([0]), sample.take(np.arange(0, len(sample), 2)), sample):
                start = time.perf_counter()
                raw_gram(kernel, part)
                seconds.append(time.perf_counter() - start)
            power = np.log2(seconds[2] / seconds[1]).clip(1, 2)
            of_matrices = kernels * seconds[2] * (len(graphs) / len(sample)) ** power
            return float(of_matrices / min(workers, kernels) + fits * job.cost / len(job.trials) / workers)
        start = time.perf_counter()
        self._inputs(job.trials[0])
        middle = time.perf_counter()
        self.fit(job.trials)
        per_fit = (time.perf_counter() - middle) / len(job.trials)
        of_matrices = kernels * (middle - start)  # each worker needs each
        return of_matrices + fits * (per_fit / workers + RECORDING_SECONDS)

    def keep(self, trial: Trial) -> Arrays:
        heads = self._fit_one(trial, self._inputs(trial)(trial.train.ids))
        train = self.problem.graphs.take(trial.train.ids)
        if self.linear:
            return {"heads": heads.dump(), "patterns": build(trial.candidate["kernel"]).unit_features(train)[1]}
        featureless = replace(train, x=np.ones((len(train.x), 1), np.float32))  # as new graphs are, for kernels
        return {"heads": heads.dump(), **featureless.arrays()}

    @staticmethod
    def predict(kept: Arrays, candidate: Tree, problem: Problem) -> np.ndarray:
        from tenfold.learners.heads import Heads

        heads = Heads.load(kept["heads"], ["tenfold.learners.machines.KernelRidge"])
        kernel, new = build(candidate["kernel"]), problem.graphs
        if "patterns" in kept:
            return heads.predict(kernel.unit_features(new, kept["patterns"])[0], problem)
        train, found = from_arrays(kept), []
        for ids in chunks(len(new), PREDICTED_AT_ONCE):
            gram = normalised_gram(kernel, train.followed_by(new.take(ids)))
            found.append(heads.predict(gram[len(train) :, : len(train)], problem))
        return np.concatenate(found)

    def _inputs(self, trial: Trial) -> Callable[[np.ndarray], Any]:
        """Maps graphs to their kernel values with the training graphs, or to the features that those have."""
        kernel, graphs, train = trial.candidate["kernel"], self.problem.graphs, trial.train.ids
        if not self.linear:
            gram = cached_gram(kernel, graphs)
            return lambda ids: gram[np.ix_(ids, train)]
        features = cached(["features", kernel], graphs, lambda: build(kernel).unit_features(graphs)[0])
        seen = np.flatnonzero(np.bincount(features[train].indices))
        return lambda ids: features[ids][:, seen]

    def _fit_one(self, trial: Trial, of_train: Any) -> "Heads":
        from tenfold.learners.heads import Heads
        from tenfold.learners.machines import machine

        recipe, regression = SVMRecipe(**trial.candidate), self.problem.targets.kind == "regression"
        new = partial(machine, recipe.C, recipe.max_iter, regression=regression, linear=self.linear)
        return Heads.fit(new, of_train, trial.train.y, self.problem, pairwise=not self.linear)


def _kernel_of(trial: Trial) -> str:
    return digest(trial.candidate["kernel"])


def _inputs_of(trial: Trial) -> tuple[str, str]:
    return _kernel_of(trial), trial.train.fingerprint
