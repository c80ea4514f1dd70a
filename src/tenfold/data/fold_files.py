"""Fold files, in the format of Errica et al."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from tenfold.core.errors import DataError, one_line
from tenfold.core.folds import Fold

LAYOUT = '[{"test": [...], "model_selection": [{"train": [...], "validation": [...]}]}, ...]'


def read_folds(path: Path, graphs: int) -> list[Fold]:
    """Refuses a file unless each fold partitions the `graphs`, and so do the test parts."""
    try:
        entries = json.loads(path.read_bytes())
    except OSError as error:
        raise DataError(f"Cannot read the fold file {path} ({error.strerror}). Check dataset.folds.") from error
    except ValueError as error:
        raise DataError(f"{path} is not JSON ({one_line(error)}). A fold file reads {LAYOUT}.") from error
    if not isinstance(entries, list) or len(entries) < 2:
        raise DataError(f"{path} does not list two folds or more. A fold file reads {LAYOUT}.")

    folds = []
    for number, entry in enumerate(entries, start=1):
        where = f"{path}, fold {number}"
        parts = {name: _indices(ids, graphs, f"{where}, {name}") for name, ids in _parts(entry, where).items()}
        _require_partition(parts, graphs, where)
        folds.append(Fold(*parts.values()))
    _require_partition({f"fold {n}": fold.test for n, fold in enumerate(folds, start=1)}, graphs, f"{path}, test parts")
    return folds


def _parts(entry: Any, where: str) -> dict[str, Any]:
    try:
        (inner,) = entry["model_selection"]
        return {"train": inner["train"], "validation": inner["validation"], "test": entry["test"]}
    except (KeyError, TypeError, ValueError) as error:
        raise DataError(f"{where} needs a test list and exactly one inner holdout: {LAYOUT}.") from error


def _indices(ids: object, graphs: int, where: str) -> np.ndarray:
    if not isinstance(ids, list) or not ids or any(type(index) is not int for index in ids):
        raise DataError(f"{where} must list one or more whole numbers. Give graph indices, counted from 0.")
    for index in ids:
        if not 0 <= index < graphs:
            raise DataError(
                f"{where}: index {index} does not fit a dataset of {graphs} graphs. "
                "Use this dataset's folds, with indices counted from 0."
            )
    return np.sort(np.array(ids, np.int64))


def _require_partition(parts: dict[str, np.ndarray], graphs: int, where: str) -> None:
    uses = np.bincount(np.concatenate(list(parts.values())), minlength=graphs)
    for index in np.flatnonzero(uses > 1)[:1]:
        holders = " and ".join(name for name, ids in parts.items() for _ in range((ids == index).sum()))
        raise DataError(f"{where}: the lists overlap; graph {index} is in {holders}. List each graph once.")
    if len(missing := np.flatnonzero(uses == 0)):
        raise DataError(
            f"{where}: the lists do not fit a dataset of {graphs} graphs; they leave out {len(missing)}, "
            f"such as graph {missing[0]}. Use this dataset's folds, and list each graph once."
        )
