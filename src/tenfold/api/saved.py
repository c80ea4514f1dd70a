"""A saved model: one zip of JSON and NumPy arrays. `docs/record.md` specifies it."""

import json
import logging
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from tenfold.api.catalog import Catalog
from tenfold.core.building import locate, target_modules, targets_in
from tenfold.core.errors import ConfigError, DataError, one_line, require_readable
from tenfold.core.files import staged, writing
from tenfold.core.nested import Tree
from tenfold.core.source import fingerprint_modules
from tenfold.core.targets import Targets, parse_targets
from tenfold.data.archive import Archive
from tenfold.data.features import Encoding, parse_encoding
from tenfold.learners.base import LEARNERS, Arrays

log = logging.getLogger(__name__)
FORMAT = 1
BUILT_TO_PREDICT = ("network", "pre_transform", "kernel", "features")
TRUSTED = ("tenfold.models.", "torch.nn.modules.", "torch_geometric.transforms.", "grakel.kernels.")


@dataclass(frozen=True)
class Saved:
    learner: str
    candidate: Tree
    targets: Targets
    metric: str
    validation: float  # the candidate's score in the selection
    calibration: list[list[float]]  # a slope and an offset for each target, or none
    encoding: Encoding
    reader: str
    columns: Tree  # the names of the SMILES and id columns that it was fitted with
    command: str
    config_dir: str | None
    code: str
    versions: dict[str, str]


def code_of(candidate: Tree) -> str:
    return fingerprint_modules(target_modules([candidate.get(key) for key in BUILT_TO_PREDICT]))


def write_model(path: Path, saved: Saved, arrays: Arrays) -> None:
    content: dict[str, Any] = {"about": json.dumps({"format": FORMAT, **asdict(saved)}), **arrays}
    with writing(path), staged(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **content)


def read_model(path: Path, catalog: Catalog) -> tuple[Saved, Arrays]:
    if not path.is_file():
        raise DataError(f"There is no model {path}. Give the path that `tenfold fit` printed.")
    archive = Archive(path)
    archive.require_within_limit(archive.sizes)
    try:
        with np.load(path, allow_pickle=False) as stored:
            arrays = dict(stored)
        about = json.loads(str(arrays.pop("about")))
        require_readable(path, about.pop("format"), FORMAT)
        saved = Saved(
            **about | {"targets": parse_targets(about["targets"]), "encoding": parse_encoding(about["encoding"])}
        )
        LEARNERS[saved.learner]
    except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile) as error:
        raise DataError(f"{path} is not a model of `tenfold fit` ({one_line(error)}). Fit it again.") from error
    _require_trusted(saved, catalog)
    if code_of(saved.candidate) != saved.code:
        log.warning("The model's code has changed since it was fitted. To be safe, fit it again.")
    return saved, arrays


def _require_trusted(saved: Saved, catalog: Catalog) -> None:
    """A `_target_` is a call, so the file may name only model classes of ours, or what the user's configs name."""
    configured = targets_in([catalog.get("model", name)[1] for name in catalog.files("model")])
    built = [saved.candidate.get(key) for key in BUILT_TO_PREDICT]
    own_estimators = [
        target for target in targets_in(saved.candidate.get("estimator")) if not target.startswith("sklearn.")
    ]
    for target in (targets_in(built) | set(own_estimators)) - configured:
        known = target.partition(".")[0] in {prefix.partition(".")[0] for prefix in TRUSTED}
        if not (known and isinstance(found := locate(target), type) and found.__module__.startswith(TRUSTED)):
            raise ConfigError(
                f"The model calls {target}, which no config names. If that is your code, "
                f"add --config-dir {saved.config_dir or 'DIR'}, whose model/ holds its YAML."
            )
