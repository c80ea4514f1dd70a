"""Predictions as tables, and those as CSV."""

import re
from collections.abc import Iterator, Sequence

import pandas as pd

from tenfold.core.errors import DataError
from tenfold.record.cell import Cell
from tenfold.record.store import Record
from tenfold.report.commands import command_here
from tenfold.report.formats.csv import no_formula
from tenfold.report.table import tabulate


def held_out(cells: Sequence[Cell]) -> pd.DataFrame:
    """A row for each test graph of each final run."""
    frames = [
        frame.assign(dataset=column, model=row)[["dataset", "model", *frame.columns]]
        for (row, column), cell in tabulate(cells).cells.items()
        for frame in _runs(cell)
    ]
    return pd.concat(frames, ignore_index=True)


def _runs(cell: Cell) -> Iterator[pd.DataFrame]:
    gone = DataError(
        f"The predictions of {cell.row} on {cell.column} are not all in the record. Run: {command_here(cell)}"
    )
    if (
        cell.status != "complete"
        or not cell.runs_dir
        or not (labels := (record := Record(cell.runs_dir)).labels(cell.labels))
    ):
        raise gone
    for number, fold in enumerate(cell.folds, start=1):
        for run, key in enumerate(fold.trials, start=1):
            if not (found := record.predictions(key)):
                raise gone
            (names, y), predictions = labels.of(found[0]), found[1]
            where = {"fold": 1, "run": number} if cell.over == "seeds" else {"fold": number, "run": run}
            columns = labels.targets.columns(predictions, logits=cell.logits, y=y)
            yield pd.DataFrame({**names, **where, **columns})


def as_csv(frame: pd.DataFrame) -> str:
    def as_text(value: object) -> object:
        """A class named -1 stays the number that it was in the user's file."""
        return no_formula(value) if isinstance(value, str) and not re.fullmatch(r"[+-]\d+\.?\d*", value) else value

    text = frame.select_dtypes(exclude="number").map(as_text)
    safe = frame.assign(**text).rename(columns=no_formula)
    return str(safe.to_csv(index=False, float_format="%.9g", lineterminator="\n")).removesuffix("\n")
