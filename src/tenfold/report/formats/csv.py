"""CSV: a line per model, with numbers in columns of their own."""

import csv
import io
import re
from statistics import fmean
from typing import Any

from tenfold.core.nested import label
from tenfold.core.wording import listed
from tenfold.report.published import published_for
from tenfold.report.sheets import Report
from tenfold.report.standing import Place


def render(report: Report) -> str:
    table, ranks = report.table, report.standing.ranking.average if report.standing.ranking else {}
    lines, header = [], {"model": None, "budget": None}
    for row in table.rows:
        cells = [cell for (name, _), cell in table.cells.items() if name == row]
        budget = listed(f"{cell.budget} {label(cell.settings)}".strip() for cell in cells)
        lines.append({"model": row, "budget": budget, "average rank": ranks.get(row)})
    for column in table.columns:
        for row, line in zip(table.rows, lines, strict=True):
            fields = _fields(report, (row, column)) if (row, column) in table.cells else {}
            line |= (named := {f"{column} {key}": value for key, value in fields.items()})
            header |= dict.fromkeys(named)

    text, names = io.StringIO(), [*header, "average rank"]
    rows: list[list[Any]] = [names, *([line.get(name) for name in names] for line in lines)]
    csv.writer(text, lineterminator="\n").writerows([map(no_formula, row) for row in rows])
    return text.getvalue().removesuffix("\n")


def _fields(report: Report, place: Place) -> dict[str, Any]:
    cell, standing = report.table.cells[place], report.standing
    remarks = {
        cell.status: cell.status != "complete",
        "best": place in standing.best,
        "cannot be told from the best": standing.tied(place),
        "does not beat the baseline": place in standing.below_baseline,
    }
    fields: dict[str, Any] = {"mean": cell.mean, "std": cell.std} | (
        {} if cell.metric == "accuracy" else {"metric": cell.metric}
    )
    if cell.level == "links" and (scores := cell.other_metrics.get("average_precision")):
        fields |= {"average precision": fmean(scores), "average precision std": cell.spread(scores)}
    fields["remarks"] = "; ".join([*(remark for remark, holds in remarks.items() if holds), *cell.notes])
    for figure in published_for(cell) if report.published else []:
        kind = "survey" if figure.survey else "published"
        fields |= {f"{kind} {key}": getattr(figure, key) for key in ("mean", "std", "source", "verdict")}
    for each in report.against:
        if (each.a, each.dataset) == place:
            tested = each.difference if each.verdict != "none" else None
            fields |= {"against": each.b, "difference": each.difference and each.difference.mean}
            fields |= {key: getattr(tested, key, None) for key in ("low", "high", "p")} | {"verdict": each.verdict}
    if report.per_target:
        fields |= {name: fmean(scores) if scores else None for name, scores in cell.target_scores.items()}
    if report.timing:
        fields["seconds per epoch"] = cell.epoch_seconds
    if report.selected:
        fields |= {f"fold {number}": label(fold.selected) for number, fold in enumerate(cell.folds, start=1)}
    return fields


def no_formula(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula. An apostrophe keeps it text."""
    if isinstance(value, str):
        return f"'{value}" if re.match(r"\s*[=+@-]", value) else value
    return float(f"{value:.6g}") if isinstance(value, float) else value
