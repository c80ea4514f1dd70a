"""Reading what has been run. Nothing here imports torch or touches a dataset."""

import logging
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack

from tenfold.core.errors import ConfigError, DataError, require_choice, unknown
from tenfold.record.cell import Cell
from tenfold.record.reference import beside, shipped_cells
from tenfold.record.store import Record
from tenfold.report.comparison import Comparison, compare_against, compare_two, rows_like
from tenfold.report.formats import FORMATS
from tenfold.report.sheets import Report
from tenfold.report.standing import judge
from tenfold.report.status import Progress, progress_of
from tenfold.report.table import current, tabulate

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)
Results = Cell | Iterable[Cell] | str | Path  # cells, or the runs folder that holds them


class Filters(TypedDict, total=False):
    """Each keeps the cells that match a name, or any of several. `model` also matches a row's label."""

    dataset: str | Sequence[str] | None
    model: str | Sequence[str] | None
    budget: str | Sequence[str] | None


def load(runs_dir: str | Path = "runs", **filters: Unpack[Filters]) -> list[Cell]:
    """The cells in `runs_dir`. Of the versions of one cell, only the one that was run last."""
    return _select(runs_dir, filters)


def table(
    results: Results = "runs",
    format: str = "markdown",
    *,
    published: bool = False,
    reference: bool = False,
    against: str | None = None,
    selected: bool = False,
    per_target: bool = False,
    timing: bool = False,
    without_twins: bool = False,
    **filters: Unpack[Filters],
) -> str:
    """The comparison table, as `markdown`, `latex`, `csv`, `json` or `html`.

    `published` sets the papers' figures beside ours. `reference` adds the shipped cells of the same data and folds, or
    all of them if there are no results. `against` compares every row with the one named. `selected` lists each fold's
    winning candidate, `per_target` each target's score, and `timing` the seconds per epoch. `without_twins` scores only
    the test graphs that have no twin in training.
    """
    require_choice("format", format, FORMATS)
    if published and without_twins:
        raise ConfigError("Published figures count every test graph. Ask for them or for scores without twins.")
    cells = _with_shipped(_own(results), shipped_cells()) if reference else results
    arranged = tabulate(_select(cells, filters), without_twins=without_twins)
    report = Report(
        arranged,
        judge(arranged),
        published,
        compare_against(arranged, against) if against else [],
        selected,
        per_target,
        timing,
    )
    return str(import_module(f"tenfold.report.formats.{format}").render(report))


def compare(
    a: str, b: str, results: Results = "runs", *, without_twins: bool = False, **filters: Unpack[Filters]
) -> list[Comparison]:
    """Row `a` against row `b`, on each dataset that both were run on. Unequal folds are refused.

    A row that is not among the results is taken from the shipped cells.
    """
    arranged = tabulate(cells := _select(results, {}))
    if lacking := {name.partition(" [")[0].lower() for name in (a, b) if not rows_like(arranged, name)}:
        cells = _with_shipped(cells, [cell for cell in shipped_cells() if cell.row.lower() in lacking])
    return compare_two(tabulate(_select(cells, filters), without_twins=without_twins), a, b)


def held_out(results: Results = "runs", **filters: Unpack[Filters]) -> "pd.DataFrame":
    """The predictions behind the scores: a row for each test graph of each final run, with its id and true value."""
    from tenfold.report import predictions

    cells = _select(results, filters)
    complete = [cell for cell in cells if cell.status == "complete"]
    for cell in cells if complete else []:
        if cell.status != "complete":
            log.warning("%s on %s is %s, and is left out.", cell.row, cell.column, cell.status)
    return predictions.held_out(complete or cells)


def status(runs_dir: str | Path = "runs", **filters: Unpack[Filters]) -> list[Progress]:
    """Each cell's progress and failures."""
    return progress_of(_select(runs_dir, filters), Record(runs_dir))


def sync(runs_dir: str | Path = "runs") -> int:
    """Bring MLflow up to date with the record, and return how many cells it lacked."""
    from tenfold.report.tracking import sync_cells

    cells = _recorded(runs_dir)
    return sync_cells(Record(runs_dir), cells, table(current(cells)))


def _recorded(runs_dir: str | Path) -> list[Cell]:
    if not (cells := (record := Record(runs_dir)).cells()):
        raise DataError(
            f"{record.folder} holds no results. Try `tenfold run dataset=mutag model=wl`, or another --runs."
        )
    return cells


def _own(results: Results) -> list[Cell]:
    if isinstance(results, str | Path):
        return current(Record(results).cells(), sort=True)
    return current([results] if isinstance(results, Cell) else list(results))


def _with_shipped(own: list[Cell], shipped: list[Cell]) -> list[Cell]:
    shipped = current(shipped, sort=True)
    if own and shipped and not (shipped := beside(own, shipped)):
        log.warning("No shipped cell has the data, folds and protocol of these results.")
    return own + shipped


def _select(results: Results, filters: Filters) -> list[Cell]:
    cells = current(_recorded(results), sort=True) if isinstance(results, str | Path) else _own(results)
    names_of = {"dataset": ("dataset", "column"), "model": ("model", "row"), "budget": ("budget",)}
    kept = cells
    for key, wanted in filters.items():
        require_choice("filter", key, names_of)
        known = {getattr(cell, name) for cell in cells for name in names_of[key]}
        lowered = {text.lower() for text in known}
        asked = [wanted] if isinstance(wanted, str) else list(wanted or [])  # type: ignore[call-overload]
        # A comma separates names, unless it is part of one.
        names = [name.strip() for text in asked for name in ([text] if text.lower() in lowered else text.split(","))]
        for name in names:
            if name.lower() not in lowered:
                raise unknown(f"{key} among the results:", name, sorted(known))
        if names:
            chosen = {name.lower() for name in names}
            kept = [cell for cell in kept if any(getattr(cell, name).lower() in chosen for name in names_of[key])]
    if not kept:
        raise DataError("No cell matches all the filters. Loosen one, or run the missing cells.")
    return kept
