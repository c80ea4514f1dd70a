"""The protocol of the Open Graph Benchmark (Hu et al. 2020): one shipped split, and ten seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from tenfold.core.errors import require_integer
from tenfold.core.folds import Fold
from tenfold.core.nested import Tree
from tenfold.core.task import Task
from tenfold.core.trials import Outcome, Traits, Trial, trial_seed
from tenfold.protocols.base import Assessed, Rounds, best, predictions


@dataclass(frozen=True)
class OGB:
    """The keys of `conf/protocol/ogb.yaml`."""

    over: ClassVar[str] = "seeds"
    seeds: int = 10

    def __post_init__(self) -> None:
        require_integer("protocol.seeds", self.seeds, least=2)

    def trials(self, folds: int, candidates: int, traits: Traits) -> int:
        return candidates * (candidates > 1) + (self.seeds if traits.seeded else 1)

    def assess(
        self, task: Task, folds: Sequence[Fold], candidates: Sequence[Tree], seed: int, traits: Traits
    ) -> Rounds:
        """Select on the validation graphs, then test the winner at its best epoch under each seed."""
        (fold,) = folds
        train, valid = task.labelled(fold.train), task.labelled(fold.valid)
        if traits.stops_early:
            candidates = [{"tie": "first"} | candidate for candidate in candidates]

        tried: list[Outcome] = []
        if len(candidates) > 1:
            (tried,) = yield [[Trial(each, trial_seed(seed, 0, 0, each), train, valid) for each in candidates]]
        winner = best(tried, task.metric.sign, "the selection")[0] if tried else 0

        seeds = [trial_seed(seed, 0, n + 1, candidates[winner]) for n in range(self.seeds if traits.seeded else 1)]
        (runs,) = yield [[Trial(candidates[winner], each, train, valid, fold.test) for each in seeds]]

        # The only line that reads test labels.
        scores = [task.score(fold.test, predictions(run, f"seed {n + 1}")) for n, run in enumerate(runs)]
        assessed = [
            Assessed(fold, tried, winner, run.score or 0, [run], [s]) for run, s in zip(runs, scores, strict=True)
        ]
        return assessed * (self.seeds // len(runs))  # what ignores the seed scores the same under each
