"""From a dataset's config to its task and folds."""

from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from tenfold.core.errors import require_choice
from tenfold.core.folds import Fold
from tenfold.core.metrics import metric_for, proper_name
from tenfold.core.targets import Targets
from tenfold.core.task import Task
from tenfold.core.wording import count, some
from tenfold.data.features import FEATURES, NODE_FEATURES, Encoding
from tenfold.data.sources import read
from tenfold.data.spec import DEFAULT_VECTORS, DatasetSpec
from tenfold.data.splits import choose_folds, fold_warnings

PAPERS_VECTORS = "GoogleNews-vectors-negative300"


@dataclass(frozen=True)
class Dataset:
    name: str
    spec: DatasetSpec
    task: Task
    ids: list[str]  # what the user calls each graph
    folds: list[Fold]
    fold_origin: str
    encoding: Encoding
    carries: list[str]  # what the files hold beside the structure and the node labels
    twins: np.ndarray  # equal for graphs that Weisfeiler-Leman cannot tell apart
    left_out: dict[str, list[int]]  # for each reason, the lines of the file
    warnings: list[str]
    fold_remarks: list[str]

    @property
    def features(self) -> str:
        return self.encoding.features

    @property
    def inputs(self) -> dict[str | None, str]:
        """In words, what a learner sees that reads each field of `Graphs`."""
        labels = "atoms" if self.features == "atoms" else "labels" if self.encoding.node_labels else "constant"
        x = (FEATURES | NODE_FEATURES)[self.features]
        x = _words(self.spec) if self.spec.reader == "texts" else "vectors" if self.spec.are_sets else x
        return {"x": x, "node_labels": FEATURES[labels], "text": "SMILES", None: "structure only"}

    def has_twin_in_training(self, fold: Fold) -> np.ndarray:
        """For each of the fold's test graphs."""
        return np.isin(self.twins[fold.test], self.twins[fold.known])

    def remarks(self, lines_shown: int = 50) -> list[str]:
        """What its user should know before trusting a score."""
        left_out = [
            f"{count(len(lines), 'row')} left out for all models, as {reason}: line {some(lines, lines_shown)}"
            for reason, lines in self.left_out.items()
        ]
        return left_out + self.warnings + self.fold_remarks


def load_dataset(spec: DatasetSpec) -> Dataset:
    """Of many graphs or sets."""
    require_choice("dataset.features", spec.features, ["auto", *(["attributes"] if spec.are_sets else FEATURES)])
    metric = proper_name(spec.metric)
    name, packed = read(spec)
    groups = None if spec.split == "stratified" else packed.splitting.get("groups")
    usual = usual_metric(packed.targets, molecules=bool(packed.graphs.smiles))
    chosen = metric_for(packed.targets, usual if metric == "auto" else metric)
    task = Task(packed.graphs, packed.y, packed.targets, chosen, groups, packed.splitting.get("times"), spec.levels[0])
    folds, origin = choose_folds(spec, task, packed.splitting, packed.encoding.features)
    return Dataset(
        name=name,
        spec=spec,
        task=task,
        ids=packed.ids,
        folds=folds,
        fold_origin=origin,
        encoding=packed.encoding,
        carries=packed.carries,
        twins=packed.twins,
        left_out=packed.left_out,
        warnings=packed.warnings,
        fold_remarks=fold_warnings(task, folds),
    )


def usual_metric(targets: Targets, *, molecules: bool = False) -> str:
    if targets.kind == "regression":
        return "rmse"
    return "roc_auc" if targets.kind == "binary" or molecules else "accuracy"


def _words(spec: DatasetSpec) -> str:
    name = PurePath(spec.vectors or DEFAULT_VECTORS).name
    return f"word vectors of {name}" + ", not the paper's" * bool(spec.expect and not name.startswith(PAPERS_VECTORS))
