"""How the rows of a table stand: the best, those that cannot be told from it, and average ranks."""

import math
from dataclasses import dataclass

import numpy as np

from tenfold.core.metrics import METRICS
from tenfold.record.cell import Cell
from tenfold.report.comparison import Comparison, compare_rows, effort, obstacle
from tenfold.report.statistics import friedman, ranks
from tenfold.report.table import Table

Place = tuple[str, str]  # a row and a column
BASELINES = {"baseline": "the structure-agnostic baseline", "ecfp-rf": "the fingerprint baseline, ecfp-rf"}


@dataclass(frozen=True)
class Ranking:
    average: dict[str, float]  # by row
    columns: list[str]  # that it is the average over
    friedman: tuple[float, float] | None  # χ² and p, if the cells can have a verdict


@dataclass(frozen=True)
class Standing:
    best: set[Place]
    against_best: dict[Place, Comparison]
    below_baseline: set[Place]
    ranking: Ranking | None

    def tied(self, place: Place) -> bool:
        return place in self.against_best and self.against_best[place].verdict == "indistinguishable"


def merit(cell: Cell) -> float:
    """Higher is better. A cell that ran out of resources comes last."""
    return -math.inf if cell.mean is None else round(METRICS[cell.metric].sign * cell.mean, 9)


def judge(table: Table) -> Standing:
    standing = Standing(set(), {}, set(), _rank(table))
    for column in table.columns:
        cells = {row: cell for row, cell in table.column(column).items() if cell.status == "complete"}
        if len(cells) < 2:
            continue
        best = max(cells, key=lambda row: merit(cells[row]))
        standing.best.update((row, column) for row, cell in cells.items() if merit(cell) == merit(cells[best]))
        others = [(row, best) for row in cells if (row, column) not in standing.best]
        standing.against_best.update({(each.a, column): each for each in compare_rows(table, column, others)})
        standing.below_baseline.update((row, column) for row in cells if _below_baseline(cells[row], cells))
    return standing


def _below_baseline(cell: Cell, column: dict[str, Cell]) -> bool:
    """A network is only held to a baseline that had its own budget."""
    return cell.model not in BASELINES and any(
        merit(cell) <= merit(other)
        for other in column.values()
        if other.model in BASELINES and ({cell.learner, other.learner} != {"neural"} or effort(cell) == effort(other))
    )


def _rank(table: Table) -> Ranking | None:
    """Ranks need a block without gaps: all rows on the datasets that have them all, or the other way round."""

    def ended(row: str, column: str) -> bool:
        return (row, column) in table.cells and table.cells[row, column].status != "incomplete"

    blocks = [
        (table.rows, [column for column in table.columns if all(ended(row, column) for row in table.rows)]),
        ([row for row in table.rows if all(ended(row, column) for column in table.columns)], table.columns),
    ]
    rows, columns = max(blocks, key=lambda block: (len(block[0]) - 1) * len(block[1]))
    if len(rows) < 2 or not columns:
        return None
    cells = [[table.cells[row, column] for row in rows] for column in columns]
    scores = np.array([[merit(cell) for cell in column] for column in cells])
    fair = len(columns) > 1 and not any(obstacle(*(c for c in column if c.status == "complete")) for column in cells)
    average = dict(zip(rows, ranks(scores).mean(axis=0).tolist(), strict=True))
    return Ranking(average, columns, friedman(scores) if fair else None)
