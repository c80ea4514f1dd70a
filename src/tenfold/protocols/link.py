"""Link prediction, after Kipf and Welling (2016), but on ten splits where they have ten seeds on one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from tenfold.core.errors import require_integer
from tenfold.core.folds import Fold
from tenfold.core.nested import Tree
from tenfold.core.task import Task
from tenfold.core.trials import Traits, Trial, trial_seed
from tenfold.protocols.base import Assessed, Rounds, best, predictions


@dataclass(frozen=True)
class Link:
    """The keys of `conf/protocol/link.yaml`."""

    over: ClassVar[str] = "splits"
    splits: int = 10

    def __post_init__(self) -> None:
        require_integer("protocol.splits", self.splits, least=2)

    def trials(self, folds: int, candidates: int, traits: Traits) -> int:
        return folds * candidates

    def assess(
        self, task: Task, folds: Sequence[Fold], candidates: Sequence[Tree], seed: int, traits: Traits
    ) -> Rounds:
        """Per split: each candidate learns from the training edges, and the best on the validation pairs is tested.

        The learner's graph has no edges, so it knows only those of `train`.
        """
        parts = [(task.labelled(f.train), task.labelled(f.valid), task.unlabelled(f.test)) for f in folds]
        tried = yield [[Trial(c, trial_seed(seed, n, 0, c), *part) for c in candidates] for n, part in enumerate(parts)]

        assessed = []
        for number, (fold, outcomes) in enumerate(zip(folds, tried, strict=True), start=1):
            winner, validation = best(outcomes, task.metric.sign, f"split {number}")
            # The only line that reads test labels.
            score = task.score(fold.test, predictions(outcomes[winner], f"split {number}"))
            assessed.append(Assessed(fold, outcomes, winner, validation, [outcomes[winner]], [score]))
        return assessed
