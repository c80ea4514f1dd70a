"""A dataset's folds: shipped, published, the user's or drawn; and whether its metric can score them."""

import math
from pathlib import Path

import numpy as np

from tenfold.core.errors import ConfigError, DataError
from tenfold.core.folds import Fold, fingerprint_folds
from tenfold.core.task import Task
from tenfold.core.wording import some
from tenfold.data.download import download, find
from tenfold.data.fold_files import read_folds
from tenfold.data.spec import DRAWN_FOLDS, DatasetSpec

FOLDS = 10
DATE_FOLDS = 5  # each a tenth of the graphs, too
SHIPPED = {"ogb": "OGB's scaffold split", "planetoid": "the Planetoid split"}


def choose_folds(
    spec: DatasetSpec, task: Task, splitting: dict[str, np.ndarray], features: str
) -> tuple[list[Fold], str]:
    """The folds, and in words where they come from. `splitting` is that of a `Reading`."""
    if spec.fold_seed and spec.split not in ("auto", "stratified", "scaffold", "group", "date"):
        raise ConfigError(f"dataset.fold_seed is not read with folds={spec.split}. Add dataset.folds=stratified.")
    if spec.split == spec.reader and spec.split in SHIPPED:
        return [Fold(*(splitting[part] for part in ("train", "valid", "test")))], SHIPPED[spec.split]
    if spec.split in DRAWN_FOLDS:
        return _draw(spec, task)
    if spec.folds in spec.fold_files:
        entry, features = spec.fold_files[spec.folds], features.replace("struc2vec", "degree")
        if "file" not in entry and features not in entry:
            raise ConfigError(f"No folds are published for features={features}. Add dataset.folds=stratified.")
        entry = entry.get(features, entry)
        return _published(entry, len(task.y)), f"the folds of {entry['by']}"
    if not (path := Path(spec.folds).expanduser()).exists():
        named = ", ".join([*DRAWN_FOLDS, *spec.fold_files])
        raise DataError(f"There is no fold file {path}. Set dataset.folds to a JSON file, or to one of: {named}.")
    return read_folds(path, len(task.y)), f"the folds in {path.name}"


def _draw(spec: DatasetSpec, task: Task) -> tuple[list[Fold], str]:
    graphs, seed = len(task.y), f"(fold seed {spec.fold_seed})"
    if spec.split not in ("auto", "stratified") and task.groups is None and task.times is None:
        raise ConfigError(f"dataset.folds={spec.split} does not apply to this dataset. Use dataset.folds=random.")
    if task.times is not None:
        units, least, count, noun = len(np.unique(task.times)), DATE_FOLDS + 2, DATE_FOLDS, "distinct dates"
        origin = f"{DATE_FOLDS} folds in the order of {spec.date}, each predicted from all before it"
    elif task.groups is not None:
        units, least, count = len(np.unique(task.groups)), 3, FOLDS
        noun, count = "scaffolds" if spec.split == "scaffold" else "groups", min(FOLDS, units)
        by = "scaffold" if spec.split == "scaffold" else spec.group or "group"
        origin = f"{count} folds by {by} {seed}"
    else:
        units, least, count, noun, origin = graphs, FOLDS, FOLDS, task.level, f"stratified folds {seed}"
    if units < least:
        mend = (
            f"Add {noun}, or give dataset.folds=FILE" if noun == task.level else "Add data, or use dataset.folds=random"
        )
        raise DataError(f"{units} {noun} cannot fill the folds, which takes {least}. {mend}.")
    return task.splitter.folds(graphs, count, spec.fold_seed), origin


def _published(entry: dict[str, str], graphs: int) -> list[Fold]:
    def verified(path: Path) -> list[Fold]:
        folds = read_folds(path, graphs)
        if fingerprint_folds(folds) != entry["digest"]:
            raise DataError(f"{path} does not hold the folds of {entry['by']}. Replace it with {entry['url']}.")
        return folds

    return verified(find(entry["file"]) or download(entry["url"], entry["file"], verified))


def require_scorable(name: str, task: Task, folds: list[Fold]) -> None:
    for part, called in (("test", "test"), ("valid", "validation")):
        parts = (getattr(fold, part) for fold in folds)
        if bad := [number for number, ids in enumerate(parts, start=1) if len(ids) and not task.can_score(ids)]:
            lack = "hold only one class" if task.metric.in_percent else "have no labels"
            other = "metric=balanced_accuracy, " * task.metric.in_percent
            raise DataError(
                f"{name}: {task.metric.title} is undefined in fold {some(bad, 10)}, whose {called} {task.level} "
                f"{lack}. Use {other}dataset.folds=random or another dataset.fold_seed."
            )


def fold_warnings(task: Task, folds: list[Fold]) -> list[str]:
    found, sizes = [], [len(fold.test) for fold in folds]
    if max(sizes) > 2 * min(sizes) + 1:
        found.append(f"the test folds are uneven, from {min(sizes)} to {max(sizes)} {task.level}, and count equally")
    if task.metric.name == "nmi" and min(sizes) < 20 * task.targets.outputs:
        found.append(f"NMI on as few as {min(sizes)} test {task.level} is well above 0 even by chance")
    if task.targets.kind == "classification":
        counts = dict(zip(task.targets.classes[0], np.bincount(task.y), strict=True))
        if lone := [name for name, count in counts.items() if count == 1]:
            found.append(f"class {some(lone)} has a single member, which no model can have learned when it is tested")
    elif len(task.targets.names) > 1:
        scores = [task.metric.per_target(task.y[f.test], task.trivial_predictions(len(f.test))) for f in folds]
        undefined = {
            name: [number for number, score in enumerate(of_target, start=1) if math.isnan(score)]
            for name, *of_target in zip(task.targets.names, *scores, strict=True)
        }
        if places := [f"{name!r} in fold {some(numbers)}" for name, numbers in undefined.items() if numbers]:
            found.append(f"{task.metric.title} is undefined, and left out of the average, for {some(places, 4)}")
    return found
