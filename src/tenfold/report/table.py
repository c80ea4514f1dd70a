"""Cells arranged as rows and columns, so that unlike things never share one."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tenfold.core.metrics import METRICS, Metric
from tenfold.core.nested import label
from tenfold.core.wording import count, listed
from tenfold.record.cell import Cell


@dataclass(frozen=True)
class Table:
    rows: list[str]
    columns: list[str]
    cells: dict[tuple[str, str], Cell]  # by row and column
    caption: str
    notes: list[str]

    def column(self, name: str) -> dict[str, Cell]:
        return {row: self.cells[row, name] for row in self.rows if (row, name) in self.cells}


def current(cells: Sequence[Cell], sort: bool = False) -> list[Cell]:
    """Keep the last-run version of each cell, with a note of what it replaces."""
    versions: dict[str, list[Cell]] = defaultdict(list)
    for cell in cells:
        versions[cell.slot].append(cell)
    kept = []
    for found in versions.values():
        *older, cell = sorted(found, key=lambda cell: cell.updated)
        changed = [part for part, now in cell.fingerprints.items() if any(o.fingerprints[part] != now for o in older)]
        note = f"the newest of {len(found)} versions, which differ in {listed(changed)}"
        kept.append(replace(cell, notes=[*cell.notes, note]) if changed else cell)
    if sort:
        kept.sort(key=lambda cell: (cell.dataset, *_row_order(cell)))
    return kept


def _row_order(cell: Cell) -> tuple[bool, str, str]:
    """Kernels first, and width=32 before width=128."""
    return cell.learner != "svm", cell.model, re.sub(r"(?<![\d.])\d+", lambda digits: digits[0].zfill(12), cell.row)


def tabulate(cells: Sequence[Cell], *, without_twins: bool = False) -> Table:
    """Budgets and settings that all rows share go in the caption, and the others in the rows' labels."""
    cells = [_without_twins(cell) for cell in cells] if without_twins else cells
    one_budget = len({cell.budget for cell in cells}) == 1
    shared = {
        key: value
        for cell in cells
        for key, value in cell.settings.items()
        if all(
            other.settings.get(key) == value
            for other in cells
            if other.learner == cell.learner and (other.over == cell.over or not key.startswith("protocol."))
        )
    }

    def row_name(cell: Cell) -> str:
        own = label({key: value for key, value in cell.settings.items() if key not in shared})
        extras = ", ".join(filter(None, ["" if one_budget else cell.budget, own, "shipped" * bool(cell.shipped)]))
        return f"{cell.row} [{extras}]" if extras else cell.row

    def version(cell: Cell) -> str:
        return f"data {cell.fingerprints['data'][:6]}, folds {cell.fingerprints['folds'][:6]}"

    columns = _distinct(cells, lambda cell: cell.column, version)
    placed: dict[tuple[str, str], Cell] = {}
    for cell, row, column in zip(cells, _distinct(cells, row_name, lambda cell: cell.model), columns, strict=True):
        rival = placed.setdefault((row, column), cell)  # the same data under two paths
        placed[row, column] = max(rival, cell, key=lambda each: each.updated)
    table = Table(list(dict.fromkeys(row for row, _ in placed)), list(dict.fromkeys(columns)), placed, "", [])
    return replace(table, caption=_caption(table, label(shared), without_twins), notes=_notes(table))


def _distinct(cells: Sequence[Cell], name: Callable[[Cell], str], identity: Callable[[Cell], str]) -> list[str]:
    """Each cell's name, with its identity added where one name would otherwise cover several."""
    identities: dict[str, set[str]] = defaultdict(set)
    for cell in cells:
        identities[name(cell)].add(identity(cell))
    return [name(cell) if len(identities[name(cell)]) == 1 else f"{name(cell)} [{identity(cell)}]" for cell in cells]


def _without_twins(cell: Cell) -> Cell:
    folds = [
        replace(fold, score=fold.score_without_twins) for fold in cell.folds if fold.score_without_twins is not None
    ]
    if len(folds) < len(cell.folds):
        return replace(
            cell, status="incomplete", folds=[], notes=["in some fold, too few test graphs are without a twin"]
        )
    return replace(cell, folds=folds)


def by_metric(table: Table, metric: str, level: str) -> Table | None:
    """The columns of that `level`, with the same predictions scored by another metric."""

    def rescored(cell: Cell) -> Cell:
        folds = [replace(fold, score=fold.other_metrics.get(metric) or 0.0) for fold in cell.folds]
        return replace(cell, metric=metric, folds=folds)

    cells = {at: rescored(cell) for at, cell in table.cells.items() if cell.level == level and cell.metric != metric}
    rows, columns = (
        [name for name in names if name in {at[n] for at in cells}]
        for n, names in enumerate([table.rows, table.columns])
    )
    caption = f"Test {_with_unit(METRICS[metric])} of the same predictions."
    return Table(rows, columns, cells, caption, []) if cells else None


def _caption(table: Table, settings: str, without_twins: bool) -> str:
    cells = table.cells.values()
    protocols, budgets, over = (listed(getattr(c, key) for c in cells) for key in ("protocol", "budget", "over"))
    metrics = {column: METRICS[cell.metric] for (_, column), cell in table.cells.items()}
    graphs = " on the graphs that have no twin in training," if without_twins else ""
    sentences = [
        f"Test {listed(map(_with_unit, metrics.values()))},{graphs} mean ± standard deviation over {over}.",
        f"Protocol: {protocols}. Budget: {budgets}{f' ({settings})' if settings else ''}.",
    ]
    if "seeds" in over:
        sentences.append("Tests over seeds speak of one split, not of other data.")
    columns_by_setting: dict[str, list[str]] = defaultdict(list)
    for name in table.columns:
        column = table.column(name)
        first = next(iter(column.values()))
        parts = [metrics[name].title] * (len(set(metrics.values())) > 1)
        parts += [first.task] * (first.metric not in ("accuracy", "error") and first.level != "links")
        parts += [listed(cell.fold_origin for cell in column.values()), _inputs(column)]
        parts += [f"{count(first.left_out, 'row')} of the file left out"] * bool(first.left_out)
        columns_by_setting["; ".join(filter(None, parts))].append(name)
    return " ".join(sentences + [f"On {listed(names)}: {setting}." for setting, names in columns_by_setting.items()])


def _inputs(column: dict[str, Cell]) -> str:
    """What most rows saw, and the exceptions. A row goes without its brackets where that leaves no doubt."""
    rows: dict[str, list[str]] = defaultdict(list)
    for row, cell in column.items():
        is_plain = all(other.inputs == cell.inputs for other in column.values() if other.row == cell.row)
        rows[cell.inputs].append(cell.row if is_plain else row)
    usual, *unusual = sorted(rows, key=lambda inputs: -len(rows[inputs]))
    exceptions = ", and ".join(f"{inputs} for {listed(rows[inputs])}" for inputs in unusual)
    return f"{usual}, but {exceptions}" if unusual else usual


def _with_unit(metric: Metric) -> str:
    return metric.title + " in percent" * metric.in_percent + " (lower is better)" * (metric.sign < 0)


def _notes(table: Table) -> list[str]:
    places_by_note: dict[str, list[str]] = defaultdict(list)
    for (row, column), cell in table.cells.items():
        for note in cell.notes:
            places_by_note[note].append(f"{row} on {column}")
    notes = [f"{listed(places)}: {note}." for note, places in places_by_note.items()]
    if origins := [f"tenfold {c.versions['tenfold']} on {c.shipped}" for c in table.cells.values() if c.shipped]:
        notes.append(f"Shipped rows were computed by {listed(origins)}.")
    for row in table.rows:
        cells = {column: table.cells[row, column] for column in table.columns if (row, column) in table.cells}
        newest = max(cells.values(), key=lambda cell: cell.updated)
        older = [name for name, cell in cells.items() if cell.fingerprints["code"] != newest.fingerprints["code"]]
        if older and not newest.shipped:
            notes.append(f"{row} ran an older version of its code on {listed(older)}. Run it there again.")
    return notes
