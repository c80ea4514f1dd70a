"""A cell: one model on one dataset."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from statistics import fmean, pstdev, stdev
from typing import Any, Literal, cast

from tenfold.core.digest import digest
from tenfold.core.metrics import METRICS
from tenfold.core.nested import label

Status = Literal["complete", "incomplete", "OOR"]
UNSHOWN = ("name", "path", "nodes", "verify", "ends", "header")  # of a dataset's keys, in its column's name


@dataclass(frozen=True)
class FoldResult:
    """One fold, or one seed."""

    score: float  # the mean of `runs`
    runs: list[float]  # the test score of each final run
    validation: float  # the winner's score in the selection
    selected: dict[str, Any]  # the winner's values of the searched parameters
    trials: list[str]  # the final runs' keys in the record
    train_size: int  # the whole outer training part
    test_size: int
    score_without_twins: float | None  # on the test graphs that have no twin in training, if there are any
    other_metrics: dict[str, float | None] = field(default_factory=dict)  # of the same predictions
    per_target: list[float | None] = field(default_factory=list)  # if there are several


@dataclass(frozen=True, kw_only=True)
class Cell:
    """The result of one model on one dataset. Only a complete cell has scores."""

    id: str
    dataset: str
    model: str
    name: str = ""  # the row's name, if the user chose one
    budget: str
    metric: str
    status: Status = "incomplete"
    folds: list[FoldResult] = field(default_factory=list, repr=False)
    notes: list[str] = field(default_factory=list, repr=False)  # failures, and what else a reader should know

    # The overrides that set this cell apart from the plain configs.
    model_changes: dict[str, Any] = field(default_factory=dict)
    dataset_changes: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)  # of the seed, the budget and the protocol

    protocol: str = field(repr=False)
    over: str = field(default="folds", repr=False)  # or seeds, or splits: what it has a score for each of
    level: str = field(default="graphs", repr=False)  # or sets, nodes or links: what it predicts
    own_model: bool = field(default=False, repr=False)  # its YAML is the user's
    learner: str = field(repr=False)
    inputs: str = field(repr=False)  # what the model saw of each node
    task: str = field(default="", repr=False)  # in words
    targets: list[str] = field(default_factory=list, repr=False)  # their names
    labels: str = field(default="", repr=False)  # the key of the graphs' ids and true values in the record
    logits: bool = field(default=False, repr=False)  # its predictions are, and so give probabilities
    left_out: int = field(default=0, repr=False)  # rows of the user's file that gave no graph
    fold_origin: str = field(repr=False)
    majority: float = field(repr=False)
    candidates: int = field(repr=False)
    fingerprints: dict[str, str] = field(repr=False)  # of the data, the folds, the code and the search
    config: dict[str, Any] = field(repr=False)  # resolved
    overrides: dict[str, Any] = field(repr=False)  # what computes it again
    config_dir: str | None = field(default=None, repr=False)
    versions: dict[str, str] = field(repr=False)
    begun: list[str] = field(default_factory=list, repr=False)  # until it is complete: its trials' keys so far
    trials: int = field(default=0, repr=False)
    seconds: float = field(default=0.0, repr=False)  # summed over its trials
    epoch_seconds: float | None = field(default=None, repr=False)  # the median of a network's final runs
    engines: list[str] = field(default_factory=list, repr=False)  # of those, as in `cpu, compiled`
    updated: str = field(default="", repr=False)  # when a run last asked for it
    shipped: str = field(default="", repr=False)  # if it came with tenfold: the hardware that computed it
    runs_dir: Path | None = field(default=None, repr=False, compare=False)  # where it was found; not stored

    @property
    def variant(self) -> str:
        """Empty for the model as its YAML has it."""
        return self.name or label(self.model_changes)

    @property
    def row(self) -> str:
        return self.name or (f"{self.model} ({self.variant})" if self.variant else self.model)

    @property
    def column(self) -> str:
        shown = {key: value for key, value in self.dataset_changes.items() if key not in UNSHOWN}
        shown |= {key: PurePath(shown[key]).name for key in ("folds", "vectors") if shown.get(key)}
        if isinstance(targets := shown.get("targets"), list):
            shown["targets"] = targets[0] if len(targets) == 1 else targets if len(targets) < 4 else len(targets)
        name = self.dataset + " links" * (self.level == "links")
        return f"{name} ({label(shown)})" if shown else name

    @property
    def slot(self) -> str:
        """Equal for cells that one command yields before and after its code, grid or data changes."""
        origin = self.fingerprints["data"] if self.shipped else ""  # one may stand beside several copies of its data
        return digest(self.column, self.dataset_changes, self.model, self.variant, self.budget, self.settings, origin)

    @property
    def scores(self) -> list[float]:
        return [fold.score for fold in self.folds]

    @property
    def mean(self) -> float | None:
        return fmean(self.scores) if self.status == "complete" else None

    @property
    def std(self) -> float | None:
        """With ddof 0 over folds and 1 over seeds or splits, as the papers have it."""
        return self.spread(self.scores) if self.status == "complete" else None

    def spread(self, scores: Sequence[float]) -> float:
        return stdev(scores) if self.over != "folds" and len(scores) > 1 else pstdev(scores)

    @property
    def target_scores(self) -> dict[str, list[float]]:
        """If there are several targets: each one's scores, where they are defined."""
        by_target = zip(*(fold.per_target for fold in self.folds), strict=True)
        return {
            name: [s for s in scores if s is not None] for name, scores in zip(self.targets, by_target, strict=False)
        }

    @property
    def other_metrics(self) -> dict[str, list[float]]:
        """The scores of the same predictions by each other metric that is defined throughout."""
        found = {
            name: [fold.other_metrics[name] for fold in self.folds] for f in self.folds[:1] for name in f.other_metrics
        }
        return {name: cast(list[float], scores) for name, scores in found.items() if None not in scores}

    @property
    def summary(self) -> str:
        """'75.2 ± 3.1', or its status."""
        return self.status if self.mean is None else METRICS[self.metric].with_spread(self.mean, self.std)
