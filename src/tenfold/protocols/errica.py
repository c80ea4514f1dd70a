"""The fair comparison of Errica, Podda, Bacciu and Micheli (ICLR 2020)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from tenfold.core.digest import derive_seed
from tenfold.core.errors import require_choice, require_integer
from tenfold.core.folds import Fold
from tenfold.core.nested import Tree
from tenfold.core.task import Task
from tenfold.core.trials import Traits, Trial, trial_seed
from tenfold.protocols.base import Assessed, Rounds, best, predictions


@dataclass(frozen=True)
class Errica:
    """The keys of `conf/protocol/errica.yaml`."""

    over: ClassVar[str] = "folds"
    repeats: int = 3
    final_holdout: str = "fresh"  # as in the paper; `selection` reuses the selection's, as the authors' code does

    def __post_init__(self) -> None:
        require_integer("protocol.repeats", self.repeats)
        require_choice("protocol.final_holdout", self.final_holdout, ["fresh", "selection"])

    def trials(self, folds: int, candidates: int, traits: Traits) -> int:
        return folds * (candidates + (self.repeats if traits.seeded else 1))

    def assess(
        self, task: Task, folds: Sequence[Fold], candidates: Sequence[Tree], seed: int, traits: Traits
    ) -> Rounds:
        """Per outer fold: select on the inner holdout, train the winner again, and test it."""
        tried = yield [self.selection(task, fold, n, candidates, seed) for n, fold in enumerate(folds)]
        won = [best(outcomes, task.metric.sign, f"fold {n + 1}") for n, outcomes in enumerate(tried)]

        repeats = range(1, (self.repeats if traits.seeded else 1) + 1)
        tested = yield [
            [self.final(task, fold, n, candidates[won[n][0]], seed, repeat, traits) for repeat in repeats]
            for n, fold in enumerate(folds)
        ]

        # The only line that reads test labels.
        scores = [
            [task.score(f.test, predictions(run, f"fold {n + 1}")) for run in tested[n]] for n, f in enumerate(folds)
        ]
        return [Assessed(fold, tried[n], *won[n], tested[n], scores[n]) for n, fold in enumerate(folds)]

    def selection(self, task: Task, fold: Fold, number: int, candidates: Sequence[Tree], seed: int) -> list[Trial]:
        train, valid = task.labelled(fold.train), task.labelled(fold.valid)
        return [Trial(candidate, trial_seed(seed, number, 0, candidate), train, valid) for candidate in candidates]

    def final(self, task: Task, fold: Fold, number: int, winner: Tree, seed: int, repeat: int, traits: Traits) -> Trial:
        run_seed = trial_seed(seed, number, repeat, winner)
        if not traits.stops_early:
            return Trial(winner, run_seed, task.labelled(fold.known), predict=fold.test)
        train, valid = task.splitter.holdout(fold.known, derive_seed("holdout", seed, number, repeat))
        if self.final_holdout == "selection" or not task.can_score(valid):
            train, valid = fold.train, fold.valid
        return Trial(winner, run_seed, task.labelled(train), task.labelled(valid), predict=fold.test)
