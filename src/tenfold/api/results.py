"""Reading what has been run. Nothing here imports torch or touches a dataset."""

from collections.abc import Iterable
from pathlib import Path

from tenfold.core.errors import DataError, require_choice
from tenfold.record.cell import Cell
from tenfold.record.store import Record
from tenfold.report.formats import FORMATS
from tenfold.report.table import current, tabulate


def load(runs_dir: str | Path = "runs") -> list[Cell]:
    """The cells in `runs_dir`. Of the versions of one cell, only the one that was run last."""
    return current(_all_cells(Record(runs_dir)))


def table(cells: Iterable[Cell] | str | Path = "runs", format: str = "markdown") -> str:
    """The comparison table of `cells`, or of a runs folder, as `markdown` or `json`."""
    require_choice("format", format, FORMATS)
    return FORMATS[format](tabulate(load(cells) if isinstance(cells, str | Path) else list(cells)))


def sync(runs_dir: str | Path = "runs") -> int:
    """Bring MLflow up to date with the record, and return how many cells it lacked."""
    from tenfold.report.tracking import sync_cells

    record = Record(runs_dir)
    return sync_cells(record, _all_cells(record))


def _all_cells(record: Record) -> list[Cell]:
    if not (cells := record.cells()):
        raise DataError(
            f"{record.folder} holds no results. Try `tenfold run dataset=mutag model=wl`, or another --runs."
        )
    return cells
