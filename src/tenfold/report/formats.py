"""A table as text."""

import json
import re
from collections.abc import Callable
from typing import Any

from tenfold.record.cell import Cell
from tenfold.report.table import Table


def markdown(table: Table) -> str:
    def entry(cell: Cell | None) -> str:
        return "" if cell is None else f"{cell.mean:.1f} ± {cell.std:.1f}" if cell.status == "complete" else cell.status

    lines = [["Model", *map(escape, table.columns)]]
    lines += [[escape(row), *(entry(table.cells.get((row, name))) for name in table.columns)] for row in table.rows]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, [":".ljust(widths[0], "-"), *(":".rjust(width, "-") for width in widths[1:])])
    grid = "\n".join(
        f"| {' | '.join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])} |" for first, *rest in lines
    )
    notes = "\n".join(f"- {escape(note)}" for note in table.notes)
    return "\n\n".join(filter(None, [grid, escape(table.caption), notes]))


def escape(text: str) -> str:
    return re.sub(r"([\\`*_<>|&~$]|\](?=[(\[:]))", r"\\\1", " ".join(text.split()))


def summary(cell: Cell) -> dict[str, Any]:
    keys = ("dataset", "model", "variant", "budget", "metric", "status", "mean", "std", "scores", "settings", "notes")
    return {key: getattr(cell, key) for key in keys} | {"selected": [fold.selected for fold in cell.folds]}


def as_json(table: Table) -> str:
    cells = [summary(cell) | {"row": row, "column": column} for (row, column), cell in table.cells.items()]
    return json.dumps({"cells": cells, "caption": table.caption}, indent=2)


FORMATS: dict[str, Callable[[Table], str]] = {"markdown": markdown, "json": as_json}
