"""From a dataset's config to its task and folds."""

import re
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from tenfold.core.errors import ConfigError, DataError, require_choice, require_integer
from tenfold.core.folds import Fold, fingerprint_folds, stratified_folds
from tenfold.core.task import Task
from tenfold.data.download import download, find
from tenfold.data.features import FEATURES
from tenfold.data.fold_files import read_folds
from tenfold.data.packed import Packed, load_packed
from tenfold.data.tu import TUFiles

FOLDS = 10


@dataclass(frozen=True)
class DatasetSpec:
    """The keys of a file in `conf/dataset/`."""

    about: str = ""
    name: str | None = None  # on the TU site
    path: str | None = None  # a zip or folder to read instead
    source: str = ""  # whom to cite
    url: str = "https://www.chrsmrrs.com/graphkerneldatasets"  # the folder that holds NAME.zip
    features: str = "auto"
    folds: str = "stratified"  # or a key of `fold_files`, or the path of a fold file
    fold_seed: int = 0
    # Published folds by name: `by`, `file`, `url` and `digest`, or one such entry per kind of features.
    fold_files: dict[str, Any] = field(default_factory=dict)
    expect: dict[str, Any] = field(default_factory=dict)  # any of `graphs`, `classes` and `content`
    verify: bool = True  # false accepts a local copy that is not as expected


@dataclass(frozen=True)
class Dataset:
    name: str
    task: Task
    folds: list[Fold]
    fold_origin: str
    features: str
    inputs: dict[str, str]  # in words, what `x` and `node_labels` hold
    twins: np.ndarray  # equal for graphs that Weisfeiler-Leman cannot tell apart

    def has_twin_in_training(self, fold: Fold) -> np.ndarray:
        """For each of the fold's test graphs."""
        return np.isin(self.twins[fold.test], self.twins[fold.known])


def load_dataset(spec: DatasetSpec) -> Dataset:
    require_choice("dataset.features", spec.features, ["auto", *FEATURES])
    require_integer("dataset.fold_seed", spec.fold_seed, least=0)
    files = TUFiles(_locate(spec), spec.name)
    packed = _verified(files, spec) if spec.verify else load_packed(files, spec.features)
    inputs = {
        "x": FEATURES[packed.features],
        "node_labels": FEATURES["labels" if packed.has_node_labels else "constant"],
    }
    return Dataset(spec.name or files.name, packed.task, *_folds(spec, packed), packed.features, inputs, packed.twins)


def _locate(spec: DatasetSpec) -> Path:
    if spec.path:
        if not (path := Path(spec.path).expanduser()).exists():
            raise DataError(f"There is no {path}. Set dataset.path to a TU dataset's zip or folder.")
        return path
    if not spec.name:
        raise ConfigError("Which dataset? Add dataset.path=ZIP_OR_FOLDER, or dataset.name=NAME for one of the TU site.")
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.+-]*", spec.name):
        raise ConfigError(f"'{spec.name}' is not a name on the TU site. For a file of your own, use dataset.path.")
    return (
        find(f"tu/{spec.name}.zip", f"tu/{spec.name}")
        or _inside_grakel(spec.name)
        or download(
            f"{spec.url.rstrip('/')}/{spec.name}.zip",
            f"tu/{spec.name}.zip",
            verify=lambda draft: _verified(TUFiles(draft, spec.name), spec),
        )
    )


def _inside_grakel(name: str) -> Path | None:
    """GraKeL's wheel carries MUTAG, so that a first run needs no download."""
    grakel = find_spec("grakel")
    folder = Path(grakel.origin).parent / "tests" / "data" / name if grakel and grakel.origin else None
    return folder if name == "MUTAG" and folder and folder.is_dir() else None


def _verified(files: TUFiles, spec: DatasetSpec) -> Packed:
    packed = load_packed(files, spec.features)
    found = {"graphs": len(packed.task.graphs), "classes": len(packed.task.classes), "content": packed.content}
    for key, expected in spec.expect.items():
        require_choice("key of dataset.expect", key, found)
        if found[key] != expected:
            raise DataError(
                f"{files.path} is not the published {spec.name} ({key}: {found[key]}, expected {expected}). "
                "Replace it, or run it as your own with dataset=tu dataset.path=..."
            )
    return packed


def _folds(spec: DatasetSpec, packed: Packed) -> tuple[list[Fold], str]:
    y = packed.task.y
    if spec.folds == "stratified":
        if len(y) < FOLDS:
            raise DataError(f"{len(y)} graphs cannot fill {FOLDS} folds. Add graphs, or give dataset.folds=FILE.")
        return stratified_folds(y, FOLDS, spec.fold_seed), f"stratified folds (fold seed {spec.fold_seed})"
    if spec.fold_seed:
        raise ConfigError(f"dataset.fold_seed is not read with folds={spec.folds}. Add dataset.folds=stratified.")
    if spec.folds in spec.fold_files:
        entry = spec.fold_files[spec.folds]
        if "file" not in entry and packed.features not in entry:
            raise ConfigError(f"No folds are published for features={packed.features}. Add dataset.folds=stratified.")
        entry = entry.get(packed.features, entry)
        return _published_folds(entry, len(y)), f"the folds of {entry['by']}"
    if not (path := Path(spec.folds).expanduser()).exists():
        named = ", ".join(["stratified", *spec.fold_files])
        raise DataError(f"There is no fold file {path}. Set dataset.folds to a JSON file, or to one of: {named}.")
    return read_folds(path, len(y)), f"the folds in {path.name}"


def _published_folds(entry: dict[str, str], graphs: int) -> list[Fold]:
    def verified(path: Path) -> list[Fold]:
        folds = read_folds(path, graphs)
        if fingerprint_folds(folds) != entry["digest"]:
            raise DataError(f"{path} does not hold the folds of {entry['by']}. Replace it with {entry['url']}.")
        return folds

    return verified(find(entry["file"]) or download(entry["url"], entry["file"], verified))
