"""The gate's baseline file. `docs/gate.md` specifies it. Its paths are relative to the file itself."""

import json
import math
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from statistics import fmean, variance
from typing import Any

from tenfold.core.errors import (
    DataError,
    NewerFormatError,
    TenfoldError,
    one_line,
    require_choice,
    require_number,
    require_readable,
)
from tenfold.core.files import write_text, writing
from tenfold.core.keys import PATH_KEYS
from tenfold.core.metrics import METRICS
from tenfold.core.nested import label
from tenfold.core.schema import parse
from tenfold.record.cell import Cell

FORMAT = 1
LEAST_TOLERANCE = 1.0  # points: a graph or two that another machine's rounding tips over
LEAST_SHARE = 0.02  # of an error, which has its target's units
NOISE_MULTIPLE = 5.0  # the recorded and the new mean are both noisy, so this is 3.5 deviations of their difference


@dataclass(frozen=True)
class Expected:
    name: str
    overrides: dict[str, Any]
    metric: str
    mean: float
    scores: list[float] = field(default_factory=list)
    noise: float = 0.0  # the standard deviation of `mean` from seed to seed
    tolerance: float | None = None
    config_dir: str | None = None
    data: str = ""  # fingerprints
    folds: str = ""

    @property
    def identity(self) -> tuple[str, str]:
        """Files in two folders may share a name."""
        return self.name, os.path.normpath(self.overrides.get("dataset.path", ""))


@dataclass(frozen=True)
class Baseline:
    cells: list[Expected]
    tolerance: float | None = None

    def tolerance_of(self, cell: Expected) -> float:
        least = LEAST_TOLERANCE if METRICS[cell.metric].in_percent else LEAST_SHARE * cell.mean
        measured = max(least, NOISE_MULTIPLE * cell.noise)
        return next(value for value in (cell.tolerance, self.tolerance, measured) if value is not None)


def expect(cell: Cell) -> Expected:
    settings = f"{cell.budget}, {label(cell.settings)}" if cell.settings else cell.budget
    return Expected(
        name=f"{cell.row} on {cell.column} [{settings}]",
        overrides=cell.overrides,
        metric=cell.metric,
        mean=cell.mean or 0.0,
        scores=cell.scores,
        noise=float(f"{seed_noise(cell):.4g}"),
        config_dir=cell.config_dir,
        data=cell.fingerprints["data"],
        folds=cell.fingerprints["folds"],
    )


def seed_noise(cell: Cell) -> float:
    """From the spread of each fold's final runs. With one run a fold, the spread between folds bounds it."""
    if cell.learner in ("svm", "knn") or not cell.folds:
        return 0.0
    repeats = len(cell.folds[0].runs)
    of_one_run = fmean(variance(fold.runs) for fold in cell.folds) if repeats > 1 else variance(cell.scores)
    return math.sqrt(of_one_run / (repeats * len(cell.folds)))


def read_baseline(path: Path) -> Baseline:
    record_it = f"tenfold check {path} --update dataset=... model=..."
    try:
        content = json.loads(path.read_bytes())
        require_readable(path, content.pop("format"), FORMAT)
        baseline = parse(Baseline, content | {"cells": [parse(Expected, c, "cells.") for c in content["cells"]]}, "")
        _validate(baseline)
        return _with_paths(baseline, lambda relative: os.path.abspath(path.parent / relative))  # noqa: PTH100
    except NewerFormatError:
        raise
    except OSError as error:
        raise DataError(f"Cannot read the baseline {path} ({error.strerror}). Record one: {record_it}") from error
    except (ValueError, KeyError, TypeError, AttributeError, TenfoldError) as error:
        cause = str(error).rstrip(".") if isinstance(error, TenfoldError) else one_line(error)
        raise DataError(
            f"The baseline {path} is damaged ({cause}). Restore it, or delete it and run: {record_it}"
        ) from error


def write_baseline(path: Path, baseline: Baseline) -> None:
    relative = _with_paths(baseline, lambda full: Path(os.path.relpath(full, path.absolute().parent)).as_posix())
    with writing(path):
        write_text(path, json.dumps({"format": FORMAT, **asdict(relative)}, indent=2, ensure_ascii=False) + "\n")


def _validate(baseline: Baseline) -> None:
    if not baseline.cells:
        raise DataError("it lists no cells, so it could never fail")
    for cell in baseline.cells:
        require_choice("metric", cell.metric, METRICS)
        require_number("mean", abs(cell.mean), zero=True, most=1e300)
        require_number("noise", cell.noise, zero=True)
        require_number("tolerance", baseline.tolerance_of(cell), zero=True)


def _with_paths(baseline: Baseline, convert: Callable[[str], str]) -> Baseline:
    def converted(cell: Expected) -> Expected:
        overrides = dict(cell.overrides)
        for key in (key for key in PATH_KEYS if overrides.get(key)):
            if not _is_name(key, path := overrides[key]):
                new = convert(path)
                overrides[key] = f"./{new}" if Path(new).name == new or _is_name(key, new) else new
        return replace(cell, overrides=overrides, config_dir=cell.config_dir and convert(cell.config_dir))

    return replace(baseline, cells=[converted(cell) for cell in baseline.cells])


def _is_name(key: str, text: str) -> bool:
    """Named folds are plain words, and a model on the hub is OWNER/NAME. A file has a folder or a dot before it."""
    if key == "dataset.vectors":
        return not (Path(text).is_absolute() or text.startswith(("./", "../")))
    return key == "dataset.folds" and Path(text).name == text
