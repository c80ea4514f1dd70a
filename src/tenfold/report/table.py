"""Cells arranged as rows and columns, so that unlike things never share one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from tenfold.core.nested import label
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


def current(cells: Sequence[Cell]) -> list[Cell]:
    """Keep the last-run version of each cell, with a note of what it replaces."""
    versions: dict[str, list[Cell]] = defaultdict(list)
    for cell in sorted(cells, key=lambda cell: cell.updated):
        versions[cell.slot].append(cell)
    kept = []
    for *older, cell in versions.values():
        changed = [part for part, now in cell.fingerprints.items() if any(o.fingerprints[part] != now for o in older)]
        note = f"the newest of {len(older) + 1} versions, which differ in {_and(changed)}"
        kept.append(replace(cell, notes=[*cell.notes, note]) if changed else cell)
    return sorted(kept, key=lambda cell: (cell.dataset, cell.learner != "svm", cell.model, _natural(cell.row)))


def tabulate(cells: Sequence[Cell]) -> Table:
    one_budget = len({cell.budget for cell in cells}) == 1
    one_setting = all(cell.settings == cells[0].settings for cell in cells)

    def row_name(cell: Cell) -> str:
        extras = ([] if one_budget else [cell.budget]) + (
            [label(cell.settings)] * bool(cell.settings) * (not one_setting)
        )
        return f"{cell.row} [{', '.join(extras)}]" if extras else cell.row

    rows = _distinct(cells, row_name, lambda cell: cell.model)
    columns = _distinct(cells, lambda cell: cell.column, _version)
    placed = {(row, column): cell for row, column, cell in zip(rows, columns, cells, strict=True)}
    notes = [f"{row} on {column}: {note}." for (row, column), cell in placed.items() for note in cell.notes]
    table = Table(list(dict.fromkeys(rows)), list(dict.fromkeys(columns)), placed, "", notes)
    return replace(table, caption=_caption(table, cells[0].settings if cells and one_setting else {}))


def _version(cell: Cell) -> str:
    return f"data {cell.fingerprints['data'][:6]}, folds {cell.fingerprints['folds'][:6]}"


def _distinct(cells: Sequence[Cell], name: Callable[[Cell], str], identity: Callable[[Cell], str]) -> list[str]:
    """Each cell's name, with its identity added where one name would otherwise cover several."""
    identities: dict[str, set[str]] = defaultdict(set)
    for cell in cells:
        identities[name(cell)].add(identity(cell))
    return [name(cell) if len(identities[name(cell)]) == 1 else f"{name(cell)} [{identity(cell)}]" for cell in cells]


def _caption(table: Table, settings: dict[str, object]) -> str:
    cells = table.cells.values()
    metrics, protocols, budgets = (_and(getattr(c, key) for c in cells) for key in ("metric", "protocol", "budget"))
    sentences = [
        f"Test {metrics} in percent, mean ± standard deviation over folds.",
        f"Protocol: {protocols}. Budget: {budgets}{f' ({label(settings)})' if settings else ''}.",
    ]
    for name in table.columns:
        column = table.column(name)
        rows_by_input: dict[str, list[str]] = defaultdict(list)
        for row, cell in column.items():
            rows_by_input[cell.inputs].append(row)
        usual, *unusual = sorted(rows_by_input, key=lambda inputs: -len(rows_by_input[inputs]))
        exceptions = "".join(f", but {inputs} for {_and(rows_by_input[inputs])}" for inputs in unusual)
        sentences.append(f"{name}: {_and(cell.fold_origin for cell in column.values())}; {usual}{exceptions}.")
    return " ".join(sentences)


def _and(words: Iterable[str]) -> str:
    *first, last = list(dict.fromkeys(words)) or [""]
    return f"{', '.join(first)} and {last}" if first else last


def _natural(text: str) -> str:
    """Sorts width=128 after width=32."""
    return re.sub(r"(?<![\d.])\d+", lambda number: number[0].zfill(12), text)
