"""HTML: one file that needs nothing else, with plots."""

from collections import Counter
from importlib.resources import files

from jinja2 import Environment

from tenfold.core.nested import spell
from tenfold.record.cell import Cell
from tenfold.report import plots
from tenfold.report.commands import command
from tenfold.report.sheets import Report


def render(report: Report) -> str:
    table, ranking = report.table, report.standing.ranking
    datasets = []
    for column in table.columns:
        cells = table.column(column)
        complete = {row: cell for row, cell in cells.items() if cell.status == "complete"}
        datasets.append(
            {
                "name": column,
                "overview": plots.overview(complete, table.rows) if complete else None,
                "curves": plots.learning_curves(complete, table.rows),
                "embeddings": plots.embeddings(complete),
                "selected": {row: _wins(cell) for row, cell in complete.items()},
                "commands": [command(cell) for cell in cells.values()],
            }
        )
    source = (files(__package__) / "report.html.jinja").read_text(encoding="utf-8")
    template = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)
    diagram = plots.rank_diagram(ranking) if ranking and len(ranking.columns) > 1 else None
    return template.render(sheets=report.sheets(), ranking=ranking, diagram=diagram, datasets=datasets)


def _wins(cell: Cell) -> dict[str, list[tuple[str, int]]]:
    """For each searched parameter, its values and the number of folds that each won."""
    keys = dict.fromkeys(key for fold in cell.folds for key in fold.selected)
    return {key: Counter(spell(fold.selected.get(key)) for fold in cell.folds).most_common() for key in keys}
