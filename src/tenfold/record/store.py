"""Reading and writing the record. `docs/record.md` specifies the format."""

import json
import logging
import re
from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from tenfold.core.errors import DataError
from tenfold.core.files import write_text
from tenfold.core.targets import parse_targets
from tenfold.core.trials import Outcome, Trial
from tenfold.record.arrays import decode, encode
from tenfold.record.cell import Cell, FoldResult
from tenfold.record.labels import Labels

FORMAT = 1
log = logging.getLogger(__name__)
T = TypeVar("T")


class Record:
    def __init__(self, folder: str | Path, failures: Path | None = None) -> None:
        self.folder = Path(str(folder)).expanduser().absolute()
        self.failures = failures or self.folder / "failures"

    def prepare(self) -> None:
        """Find out before any training that results can be kept."""
        try:
            write_text(self.folder / "cells" / ".writable", "")
            (self.folder / "cells" / ".writable").unlink(missing_ok=True)
        except OSError as error:
            raise DataError(f"Cannot write to {self.folder} ({error.strerror}). Choose another runs_dir.") from error

    def outcome(self, key: str) -> Outcome | None:
        return self._read(self._trial_path(key), _parse_outcome)

    def save_outcome(self, trial: Trial, outcome: Outcome) -> None:
        predictions = None if outcome.predictions is None else encode(outcome.predictions)
        request = {
            "candidate": trial.candidate,
            "seed": trial.seed,
            "predicted": None if trial.predict is None else encode(trial.predict),
        }
        self._write(self._trial_path(outcome.key), trial=request, outcome=vars(outcome) | {"predictions": predictions})
        self._failure_path(outcome.key).unlink(missing_ok=True)

    def predictions(self, key: str) -> tuple[np.ndarray, np.ndarray] | None:
        """The graphs that a trial predicted, and what it said of them."""
        return self._read(
            self._trial_path(key), lambda c: (decode(c["trial"]["predicted"]), decode(c["outcome"]["predictions"]))
        )

    def labels(self, key: str) -> Labels | None:
        return self._read(
            self._labels_path(key), lambda c: Labels(parse_targets(c["targets"]), c["ids"], decode(c["y"]))
        )

    def save_labels(self, labels: Labels) -> None:
        if not self.labels(labels.key):
            self._write(
                self._labels_path(labels.key), targets=asdict(labels.targets), ids=labels.ids, y=encode(labels.y)
            )

    def save_failure(self, key: str, trial: Trial, traceback: str) -> Path:
        path = self._failure_path(key)
        write_text(path, f"candidate: {json.dumps(trial.candidate)}\nseed: {trial.seed}\n\n{traceback}")
        return path

    def cells(self) -> list[Cell]:
        """Every cell, oldest first."""
        found = (self._read(path, _parse_cell) for path in self.folder.glob("cells/[!.]*.json"))
        return sorted(
            (replace(cell, runs_dir=self.folder) for cell in found if cell), key=lambda cell: (cell.updated, cell.id)
        )

    def open_cell(self, cell: Cell) -> Cell:
        """Note that `cell` is under way, so that no table shows an outdated version in its place."""
        return self.save_cell(self._read(self._cell_path(cell), _parse_cell) or cell)

    def save_cell(self, cell: Cell) -> Cell:
        cell = replace(cell, updated=datetime.now(UTC).isoformat(timespec="microseconds"))
        self._write(self._cell_path(cell), cell={k: v for k, v in asdict(cell).items() if k != "runs_dir"})
        return replace(cell, runs_dir=self.folder)

    def _cell_path(self, cell: Cell) -> Path:
        words = (re.sub(r"[^A-Za-z0-9-]+", "_", word)[:40] for word in (cell.dataset, cell.model, cell.budget))
        return self.folder / "cells" / f"{'.'.join(words)}.{cell.id}.json"

    def _trial_path(self, key: str) -> Path:
        return self.folder / "trials" / key[:2] / f"{key}.json"

    def _labels_path(self, key: str) -> Path:
        return self.folder / "labels" / f"{key}.json"

    def _failure_path(self, key: str) -> Path:
        return self.failures / f"{key}.txt"

    @staticmethod
    def _write(path: Path, **content: object) -> None:
        write_text(path, json.dumps({"format": FORMAT, **content}, separators=(",", ":"), allow_nan=False) + "\n")

    @staticmethod
    def _read(path: Path, parse: Callable[[Any], T]) -> T | None:
        try:
            content = json.loads(path.read_bytes())
            if content["format"] > FORMAT:
                raise DataError(f"{path} is in format {content['format']}, newer than {FORMAT}. Upgrade tenfold.")
            return parse(content)
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, TypeError):
            log.warning("%s is damaged and is ignored. `tenfold run` computes it again.", path)
            return None


def _parse_outcome(content: Any) -> Outcome:
    outcome = content["outcome"]
    predictions = None if outcome["predictions"] is None else decode(outcome["predictions"])
    return Outcome(**outcome | {"predictions": predictions})


def _parse_cell(content: Any) -> Cell:
    cell = content["cell"]
    return Cell(**cell | {"folds": [FoldResult(**fold) for fold in cell["folds"]]})
