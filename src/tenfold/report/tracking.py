"""MLflow as a mirror of the record: a run per cell, with its folds beneath it."""

import logging
import os
import re
import sqlite3
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from queue import SimpleQueue
from statistics import fmean
from typing import Any, Self
from urllib.parse import quote

from filelock import FileLock

from tenfold.core.digest import digest
from tenfold.core.errors import DataError, one_line
from tenfold.core.nested import flatten, spell
from tenfold.record.cell import Cell
from tenfold.record.store import Record

log = logging.getLogger(__name__)
CELL_TAG, STATE_TAG = "tenfold.cell", "tenfold.state"
STALLED_SECONDS = 45  # without a sign of progress, after which nothing waits for MLflow
# MLflow reads these as it is imported. The first two keep it from calling out.
ENVIRONMENT = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_LOGGING_LEVEL": "ERROR",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "1",
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "15",
}


class Mirror:
    def __init__(self, record: Record, beat: Callable[[], None] = lambda: None) -> None:
        """`beat` hears of each step that succeeds."""
        self.beat = beat
        for name, value in ENVIRONMENT.items():
            os.environ.setdefault(name, value)
        from mlflow import MlflowClient

        server = os.environ.get("MLFLOW_TRACKING_URI")
        name = os.environ.get("MLFLOW_EXPERIMENT_NAME", "tenfold")
        # Two processes that create one SQLite store at once can ruin it.
        self.lock = FileLock(record.folder / ".mlflow.lock", timeout=2 * STALLED_SECONDS)
        with self.lock:
            self.client = MlflowClient(server or f"sqlite:///{quote((record.folder / 'mlflow.db').as_posix(), '/:')}")
            artifacts = None if server else (record.folder / "mlartifacts").as_uri()
            if (experiment := self.client.get_experiment_by_name(name)) is None:
                self.experiment = self.client.create_experiment(name, artifacts)
            else:
                self.experiment = experiment.experiment_id
                if experiment.lifecycle_stage == "deleted":
                    self.client.restore_experiment(self.experiment)
                if artifacts and experiment.artifact_location != artifacts:
                    _follow_move(record, experiment.artifact_location, artifacts)

    def put(self, cell: Cell, table: str | None) -> bool:
        """Log `cell` in place of any outdated or half-written copy, with the `table` that it is in. Was it missing?"""
        state = digest(cell.status, [asdict(fold) for fold in cell.folds], cell.notes)
        with self.lock:
            runs = self.client.search_runs([self.experiment], f"tags.`{CELL_TAG}` = '{cell.id}'")
            whole = [run.info.run_id for run in runs if run.data.tags.get(STATE_TAG) == state]
            if missing := not whole or len(runs) != 1 + len(cell.folds):
                for run in runs:
                    if run.info.status == "RUNNING":
                        self.client.set_terminated(run.info.run_id, "KILLED")
                    self.client.delete_run(run.info.run_id)
                whole = [self._log_cell(cell)]
                self.client.set_terminated(whole[0], "FINISHED" if cell.status == "complete" else "FAILED")
                self.client.set_tag(whole[0], STATE_TAG, state)  # last, so that it vouches for the rest
            if table:
                self.client.log_text(whole[0], table, "table.md")
        self.beat()
        return missing

    def _log_cell(self, cell: Cell) -> str:
        names = ("dataset", "model", "variant", "budget", "protocol", "inputs", "fold_origin", "candidates")
        candidates = [flatten(candidate) for candidate in cell.config["model"]["candidates"]]
        tried = {key: list(dict.fromkeys(spell(c.get(key)) for c in candidates)) for c in candidates for key in c}
        parameters = {name: getattr(cell, name) for name in names} | cell.overrides | {"seed": cell.config["seed"]}
        parameters |= {f"model.{key}": " | ".join(values) for key, values in tried.items()}
        scores = {cell.metric: cell.mean, f"{cell.metric}_std": cell.std, "seconds": cell.seconds} if cell.folds else {}
        scores |= {name: fmean(values) for name, values in cell.other_metrics.items()}
        tags = {CELL_TAG: cell.id, "status": cell.status, "mlflow.note.content": "\n".join(cell.notes)[:4000]}
        tags |= flatten({"version": cell.versions, "fingerprint": cell.fingerprints})
        parent = self._log_run(f"{cell.row} on {cell.column}", tags, parameters | {"dataset": cell.dataset}, scores)
        self.client.log_dict(parent, cell.config, "config.yaml")

        for number, fold in enumerate(cell.folds, start=1):
            scores = {cell.metric: fold.score, f"validation_{cell.metric}": fold.validation}
            scores |= {f"run_{n}_{cell.metric}": score for n, score in enumerate(fold.runs, start=1)}
            selected = {"fold": number, **flatten(fold.selected, "model.")}
            child = self._log_run(
                f"{cell.over[:-1]} {number}", {CELL_TAG: cell.id, "mlflow.parentRunId": parent}, selected, scores
            )
            self.client.set_terminated(child)
        return parent

    def _log_run(
        self, name: str, tags: dict[str, str], parameters: Mapping[str, Any], scores: Mapping[str, Any]
    ) -> str:
        from mlflow.entities import Metric, Param

        run: str = self.client.create_run(self.experiment, tags=tags, run_name=name[:250]).info.run_id
        now = int(time.time() * 1000)
        self.client.log_batch(
            run,
            metrics=[Metric(key, value, now, 0) for key, value in scores.items()],
            params=[Param(re.sub(r"[^\w\-./ ]", "_", key), spell(value)[:6000]) for key, value in parameters.items()],
        )
        self.beat()
        return run


def _follow_move(record: Record, old: str, new: str) -> None:
    """MLflow keeps its artifacts' absolute paths, and has no call that changes them."""
    with closing(sqlite3.connect(record.folder / "mlflow.db")) as database, database:
        for table, column in (("experiments", "artifact_location"), ("runs", "artifact_uri")):
            database.execute(f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (old, new))


def sync_cells(
    record: Record, cells: Sequence[Cell], table: str | None, beat: Callable[[], None] = lambda: None
) -> int:
    try:
        mirror = Mirror(record, beat)
        return sum(mirror.put(cell, table) for cell in cells)
    except Exception as error:  # MLflow passes on the errors of its HTTP client, database and file system
        raise DataError(_not_updated(one_line(error))) from error


def _not_updated(cause: str) -> str:
    mend = "Check MLFLOW_TRACKING_URI" if os.environ.get("MLFLOW_TRACKING_URI") else "Free or delete mlflow.db"
    return f"MLflow was not updated ({cause}). {mend}, then run `tenfold sync`."


class BackgroundMirror:
    """Mirrors cells from a thread, so that MLflow delays no worker and its faults cost no result."""

    def __init__(self, record: Record) -> None:
        self.record, self.warned = record, False
        self.cells: SimpleQueue[tuple[list[Cell], str | None] | None] = SimpleQueue()
        self.thread = threading.Thread(target=self._work, daemon=True)

    def __enter__(self) -> Self:
        self.thread.start()
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self.cells.put(None)
        self._beat()
        while error is None and self.thread.is_alive():
            if time.monotonic() - self.last_beat > STALLED_SECONDS:
                self._warn(_not_updated(f"no answer for {STALLED_SECONDS} s"))
                return
            self.thread.join(0.05)

    def add(self, cells: list[Cell], table: str | None = None) -> None:
        self.cells.put((cells, table))

    def _work(self) -> None:
        try:
            while entry := self.cells.get():
                sync_cells(self.record, *entry, self._beat)
        except DataError as error:
            self._warn(str(error))

    def _beat(self) -> None:
        self.last_beat = time.monotonic()

    def _warn(self, message: str) -> None:
        if not self.warned:
            self.warned = True
            log.warning("%s The results are safe in %s.", message, self.record.folder)
