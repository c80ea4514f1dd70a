"""The learner of a distance between sets: the vote of the k nearest training sets."""

import time
from bisect import insort
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from tenfold.core.building import build, build_checked
from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError, require_integer
from tenfold.core.nested import Tree
from tenfold.core.schema import parse
from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Traits, Trial
from tenfold.learners.base import WORKER_BYTES, Hardware, Job
from tenfold.learners.common import grouped, outcome_of
from tenfold.learners.matrices import cached
from tenfold.learners.monitor import Monitor

TIMED_SETS = 5


@dataclass(frozen=True)
class NeighbourRecipe:
    """The keys of such a model's YAML."""

    distance: Tree  # with `between(sets, a, b)` and `lower_bounds(sets)`
    k: int = 1

    def __post_init__(self) -> None:
        require_integer("model.k", self.k)


class NeighbourLearner:
    traits = Traits(stops_early=False, seeded=False)
    gpus, gives_logits, reads, reads_edge_attr = 0, False, "x", False

    def __init__(self, problem: Problem, candidates: Sequence[Tree], hardware: Hardware) -> None:
        self.problem = problem
        self.notes: list[str] = []
        self.notices: list[str] = []
        if problem.targets.kind != "classification":
            raise ConfigError(f"its vote cannot learn {problem.targets}. Try deepsets.")
        for candidate in candidates:
            build_checked("model.distance", parse(NeighbourRecipe, candidate, "model.").distance)
        if (least := min(each.get("k", 1) for each in candidates)) > len(problem.graphs):
            raise ConfigError(f"model.k={least} is more than the {len(problem.graphs)} sets. Lower it.")

    def rehearse(self) -> None:
        """A distance has no shape to get wrong."""

    def jobs(self, trials: Sequence[Trial]) -> list[Job]:
        """All values of k share a fold's distances."""
        sets = self.problem.graphs
        groups = grouped(trials, lambda trial: (digest(trial.candidate["distance"]), trial.train.fingerprint))
        memory = WORKER_BYTES + 24 * len(sets) ** 2 + 5 * sets.x.nbytes
        return [Job(group, 1e-8 * len(sets.x) ** 2, memory=memory) for group in groups]

    def fit(self, trials: Sequence[Trial], gpu: int | None = None, monitor: Monitor | None = None) -> list[Outcome]:
        outcomes = []
        for trial in trials:
            (monitor or Monitor()).begin()
            outcomes.append(outcome_of(trial, partial(self._votes, trial), self.problem))
        return outcomes

    def estimate(self, jobs: Sequence[Job], later_trials: int, workers: int) -> float:
        trial, seconds = max(jobs[0].trials, key=lambda each: each.candidate.get("k", 1)), []
        for ids in (np.arange(0), np.setdiff1d(np.arange(len(self.problem.graphs)), trial.train.ids)[:TIMED_SETS]):
            start = time.perf_counter()
            self._votes(trial, ids)
            seconds.append(time.perf_counter() - start)
        return seconds[0] + seconds[1] / TIMED_SETS * len(self.problem.graphs) / workers

    def _votes(self, trial: Trial, ids: np.ndarray) -> np.ndarray:
        """Exact, but a distance is computed only where its lower bound could make it one of the k least."""
        recipe, sets, train = NeighbourRecipe(**trial.candidate), self.problem.graphs, trial.train
        distance = build(recipe.distance)
        bounds = cached(["bounds", recipe.distance], sets, lambda: distance.lower_bounds(sets))
        known = cached(["distances", recipe.distance], sets, lambda: np.full_like(bounds, np.nan))
        votes = np.zeros((len(ids), self.problem.outputs))
        for a, tally in zip(ids, votes, strict=True):
            nearest: list[tuple[float, int]] = []
            for place in np.argsort(bounds[a, train.ids]):
                if len(nearest) >= recipe.k and bounds[a, train.ids[place]] > nearest[recipe.k - 1][0]:
                    break
                if np.isnan(known[a, b := train.ids[place]]):
                    known[a, b] = known[b, a] = distance.between(sets, a, b)
                insort(nearest, (known[a, b], place))
            for rank, (_, place) in enumerate(nearest[: recipe.k], start=1):
                tally[train.y[place]] += 1 + 0.5**rank  # so that a tie goes to the class of the nearest
        return votes
