"""The steps that several learners take alike."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

import numpy as np

from tenfold.core.graphs import Graphs
from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Trial

T = TypeVar("T")


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def outcome_of(trial: Trial, predict: Callable[[np.ndarray], np.ndarray], problem: Problem) -> Outcome:
    """Of a fitted model, which `predict`s examples by their ids."""
    valid, unseen = (
        None if ids is None else predict(ids) for ids in (trial.valid.ids if trial.valid else None, trial.predict)
    )
    if not all(each is None or np.isfinite(each).all() for each in (valid, unseen)):
        return Outcome(None, diverged=True)
    return Outcome(problem.metric.score(trial.valid.y, valid) if trial.valid and valid is not None else None, unseen)


def training_graph(problem: Problem, trial: Trial | None) -> Graphs:
    """The one graph, which for links has the training edges alone. Without a trial those are made up."""
    if problem.level != "links":
        return problem.graphs
    path = np.arange(len(problem.graphs.x) - 1)[:, None] + [0, 1]
    return problem.graphs.with_edges(trial.train.ids if trial else path)


def rehearsal_ids(problem: Problem, count: int = 7) -> np.ndarray:
    """Graphs of middling size."""
    by_size = np.argsort(problem.graphs.sizes, kind="stable")
    return by_size[np.linspace(len(by_size) // 4, len(by_size) // 2, count).astype(int)]
