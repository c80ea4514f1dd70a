"""The fair comparison of Errica, Podda, Bacciu and Micheli (ICLR 2020)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tenfold.core.digest import derive_seed
from tenfold.core.errors import require_choice, require_integer
from tenfold.core.folds import Fold, stratified_holdout
from tenfold.core.nested import Tree
from tenfold.core.task import Task
from tenfold.core.trials import Outcome, Trial, trial_seed
from tenfold.protocols.base import Assessed, NoScoreError, Rounds


@dataclass(frozen=True)
class Errica:
    """The keys of `conf/protocol/errica.yaml`."""

    about: str = ""
    repeats: int = 3
    final_holdout: str = "fresh"  # as in the paper; `selection` reuses the selection's, as the authors' code does

    def __post_init__(self) -> None:
        require_integer("protocol.repeats", self.repeats)
        require_choice("protocol.final_holdout", self.final_holdout, ["fresh", "selection"])

    def final_runs(self, *, stops_early: bool) -> int:
        return self.repeats if stops_early else 1

    def assess(
        self, task: Task, folds: Sequence[Fold], candidates: Sequence[Tree], seed: int, *, stops_early: bool
    ) -> Rounds:
        """Per outer fold: select on the inner holdout, train the winner again, and test it."""

        def selection(number: int, fold: Fold) -> list[Trial]:
            train, valid = task.labelled(fold.train), task.labelled(fold.valid)
            return [Trial(candidate, trial_seed(seed, number, 0, candidate), train, valid) for candidate in candidates]

        def final(number: int, fold: Fold, winner: Tree, repeat: int) -> Trial:
            run_seed = trial_seed(seed, number, repeat, winner)
            if not stops_early:
                return Trial(winner, run_seed, task.labelled(fold.known), predict=fold.test)
            train, valid = fold.train, fold.valid
            if self.final_holdout == "fresh":
                holdout_seed = derive_seed("holdout", seed, number, repeat)
                train, valid = stratified_holdout(fold.known, task.y[fold.known], holdout_seed)
            return Trial(winner, run_seed, task.labelled(train), task.labelled(valid), predict=fold.test)

        tried = yield [selection(number, fold) for number, fold in enumerate(folds)]
        winners = [_best(outcomes, task.metric.sign, number) for number, outcomes in enumerate(tried)]

        repeats = range(1, self.final_runs(stops_early=stops_early) + 1)
        tested = yield [[final(n, fold, candidates[winners[n]], r) for r in repeats] for n, fold in enumerate(folds)]

        # The only line that reads test labels.
        scores = [[task.score(fold.test, _predictions(run, n)) for run in tested[n]] for n, fold in enumerate(folds)]
        return [Assessed(*fold) for fold in zip(tried, winners, tested, scores, strict=True)]


def _best(outcomes: list[Outcome], sign: int, fold: int) -> int:
    """The index of the best validation score. Ties go to the last candidate, and one that diverged loses."""
    ranked = [(sign * outcome.score, index) for index, outcome in enumerate(outcomes) if outcome.score is not None]
    if not ranked:
        raise NoScoreError(f"every candidate diverged in fold {fold + 1}; try a lower model.lr")
    return max(ranked)[1]


def _predictions(outcome: Outcome, fold: int) -> np.ndarray:
    if outcome.predictions is None:
        raise NoScoreError(f"a final run diverged in fold {fold + 1}; try a lower model.lr")
    return outcome.predictions
