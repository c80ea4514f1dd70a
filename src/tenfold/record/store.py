"""Reading and writing the record. `docs/record.md` specifies the format."""

import io
import json
import re
import zipfile
from dataclasses import asdict, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tenfold.core.files import staged, write_text
from tenfold.core.targets import parse_targets
from tenfold.core.trials import Outcome, Trial
from tenfold.record.arrays import decode, encode
from tenfold.record.cell import Cell, FoldResult
from tenfold.record.documents import read, recording, report_damage, write
from tenfold.record.labels import Labels


class Record:
    def __init__(self, folder: str | Path, failures: Path | None = None) -> None:
        self.folder = Path(str(folder)).expanduser().absolute()
        self.failures = failures or self.folder / "failures"

    def prepare(self) -> None:
        """Find out before any training that results can be kept, and that no newer tenfold has written here."""
        self.cells()
        with recording(self.folder):
            write_text(self.folder / "cells" / ".writable", "")
            (self.folder / "cells" / ".writable").unlink(missing_ok=True)

    def trial_path(self, key: str) -> Path:
        return self.folder.joinpath("trials", key[:2], f"{key}.json")

    def outcome(self, key: str, *, curve: bool = True) -> Outcome | None:
        return read(self.trial_path(key), partial(_parse_outcome, key=key, curve=curve))

    def save_outcome(self, trial: Trial, outcome: Outcome) -> None:
        predicted, predictions = (
            None if each is None else encode(each) for each in (trial.predict, outcome.predictions)
        )
        curve = {name: encode(np.array(values)) for name, values in outcome.curve.items()}
        request = {"candidate": trial.candidate, "seed": trial.seed, "predicted": predicted}
        embedding = {name: encode(values) for name, values in outcome.embedding.items()}
        write(
            self.trial_path(outcome.key),
            trial=request,
            outcome=vars(outcome) | {"predictions": predictions, "curve": curve, "embedding": embedding},
        )
        self.failure_path(outcome.key).unlink(missing_ok=True)

    def predictions(self, key: str) -> tuple[np.ndarray, np.ndarray] | None:
        """The graphs that a trial predicted, and what it said of them."""
        return read(
            self.trial_path(key), lambda c: (decode(c["trial"]["predicted"]), decode(c["outcome"]["predictions"]))
        )

    def labels(self, key: str) -> Labels | None:
        return read(self._path("labels", key), lambda c: Labels(parse_targets(c["targets"]), c["ids"], decode(c["y"])))

    def save_labels(self, labels: Labels) -> None:
        if not self.labels(labels.key):
            write(self._path("labels", labels.key), targets=asdict(labels.targets), ids=labels.ids, y=encode(labels.y))

    def failure_path(self, key: str) -> Path:
        return self.failures / f"{key}.txt"

    def save_failure(self, key: str, trial: Trial, traceback: str) -> Path:
        with recording(path := self.failure_path(key)):
            write_text(path, f"candidate: {json.dumps(trial.candidate)}\nseed: {trial.seed}\n\n{traceback}")
        return path

    def exceeded(self, key: str) -> dict[str, float]:
        """The highest limits that a trial has gone past, by resource."""
        return read(self._path("exceeded", key), lambda content: content["limits"]) or {}

    def save_exceeded(self, key: str, resource: str, limit: float) -> None:
        write(self._path("exceeded", key), limits=self.exceeded(key) | {resource: limit})

    def state(self, key: str) -> bytes | None:
        """Of a training that was interrupted."""
        try:
            content = (path := self._path("states", key, ".npz")).read_bytes()
        except OSError:
            return None
        try:
            if zipfile.ZipFile(io.BytesIO(content)).testzip() is None:
                return content
        except (zipfile.BadZipFile, ValueError, EOFError, RuntimeError, OSError):
            pass
        report_damage(path)
        return None

    def save_state(self, key: str, content: bytes) -> None:
        with recording(path := self._path("states", key, ".npz")), staged(path) as draft:
            draft.write_bytes(content)

    def drop_state(self, key: str) -> None:
        self._path("states", key, ".npz").unlink(missing_ok=True)

    def cells(self) -> list[Cell]:
        """Every cell, oldest first. Where two records were merged, a complete cell beats its unfinished copy."""
        found = filter(None, (read_cell(path) for path in self.folder.glob("cells/[!.]*.json")))
        by_id = {cell.id: cell for cell in sorted(found, key=lambda cell: cell.status == "complete")}
        return sorted((replace(c, runs_dir=self.folder) for c in by_id.values()), key=lambda c: (c.updated, c.id))

    def open_cell(self, cell: Cell) -> Cell:
        """Note that `cell` is under way, so that no table shows an outdated version in its place."""
        return self.save_cell(read_cell(self._cell_path(cell, complete=True)) or cell)

    def save_cell(self, cell: Cell) -> Cell:
        cell = replace(cell, updated=datetime.now(UTC).isoformat(timespec="microseconds"))
        complete = cell.status == "complete"
        write_cell(self._cell_path(cell, complete=complete), cell)
        if complete:
            self._cell_path(cell, complete=False).unlink(missing_ok=True)
        return replace(cell, runs_dir=self.folder)

    def _cell_path(self, cell: Cell, *, complete: bool) -> Path:
        words = (re.sub(r"[^A-Za-z0-9-]+", "_", word)[:40] for word in (cell.dataset, cell.model, cell.budget))
        return self._path("cells", ".".join([*words, cell.id]), ".json" if complete else ".open.json")

    def _path(self, kind: str, key: str, suffix: str = ".json") -> Path:
        return self.folder.joinpath(kind, key + suffix)


def _parse_outcome(content: Any, key: str, curve: bool) -> Outcome:
    if (outcome := content["outcome"])["key"] != key:
        raise ValueError("it is another trial's")
    predictions = None if outcome["predictions"] is None else decode(outcome["predictions"])
    curves = {name: decode(values).tolist() for name, values in outcome["curve"].items() if curve}
    embedding = {name: decode(values) for name, values in outcome.get("embedding", {}).items() if curve}
    return Outcome(**outcome | {"predictions": predictions, "curve": curves, "embedding": embedding})


def write_cell(path: Path, cell: Cell) -> None:
    content = {name: value for name, value in vars(cell).items() if name != "runs_dir"}
    write(path, cell=content | {"folds": [*map(vars, cell.folds)]})


def read_cell(path: Path) -> Cell | None:
    return read(path, lambda c: Cell(**c["cell"] | {"folds": [FoldResult(**fold) for fold in c["cell"]["folds"]]}))
