"""What a table shows, as plain text in rows and columns. Each format only has to escape and arrange it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import product
from statistics import fmean

from tenfold.core.metrics import METRICS
from tenfold.core.nested import label
from tenfold.core.wording import listed
from tenfold.record.cell import Cell
from tenfold.report.comparison import Comparison
from tenfold.report.departures import DEPARTURES, HOLDOUT_DEPARTURE
from tenfold.report.published import TOLERANCES, Published, published_for, published_seconds
from tenfold.report.standing import BASELINES, Place, Standing, judge
from tenfold.report.table import Table, by_metric

TIED, BELOW_BASELINE = "†", "‡"


@dataclass(frozen=True)
class Entry:
    text: str = ""
    bold: bool = False
    marks: str = ""


@dataclass(frozen=True)
class Sheet:
    title: str
    header: list[str]
    rows: list[list[Entry]]
    caption: str
    notes: list[str] = field(default_factory=list)
    numeric: bool = True  # so its columns after the first are set flush right


@dataclass(frozen=True)
class Report:
    """A table, and all that was asked about it."""

    table: Table
    standing: Standing
    published: bool = False
    against: list[Comparison] = field(default_factory=list)
    selected: bool = False
    per_target: bool = False
    timing: bool = False

    def sheets(self) -> list[Sheet]:
        sheets = [_scores(self)]
        if beside := by_metric(self.table, "average_precision", "links"):
            second = _scores(Report(beside, judge(beside), self.published))
            sheets.append(replace(second, title="Average precision", notes=[]))
        sheets += [_ablation(self.table, self.against)] if self.against else []
        sheets += [
            sheet for column in self.table.columns if self.per_target and (sheet := _targets(self.table, column))
        ]
        sheets += [_timing(self.table, self.published)] if self.timing else []
        return sheets + ([_selections(self.table)] if self.selected else [])


def _scores(report: Report) -> Sheet:
    table, standing, ranking = report.table, report.standing, report.standing.ranking
    ranks = ranking.average if ranking and len(table.columns) > 1 else {}
    figures = {place: published_for(cell) for place, cell in table.cells.items()} if report.published else {}
    sources = list(dict.fromkeys(figure.source for found in figures.values() for figure in found))

    def ours(place: Place) -> Entry:
        if (cell := table.cells.get(place)) is None or cell.status != "complete":
            return Entry(cell.status if cell else "")
        marks = TIED * standing.tied(place) + BELOW_BASELINE * (place in standing.below_baseline)
        return Entry(cell.summary, place in standing.best, marks)

    def theirs(figure: Published | None) -> Entry:
        if figure is None:
            return Entry()
        score = figure.status or f"{figure.mean:.1f}" + ("" if figure.std is None else f" ± {figure.std:.1f}")
        return Entry(f"{score} [{sources.index(figure.source) + 1}], {figure.verdict}")

    rows = []
    for row in table.rows:
        rank = [Entry(f"{ranks[row]:.2f}" if row in ranks else "")] * bool(ranks)
        rows.append([Entry(row), *(ours((row, column)) for column in table.columns), *rank])
        for survey, suffix in ((False, "published"), (True, "kernel survey")):
            beside = [next((f for f in figures.get((row, c), []) if f.survey == survey), None) for c in table.columns]
            if any(beside):
                rows.append([Entry(f"{row}, {suffix}"), *map(theirs, beside), *[Entry()] * bool(ranks)])

    notes = table.notes + _withheld(standing.against_best.values())
    notes += _published_notes(table, figures, sources) if report.published else []
    caption = " ".join([table.caption, *_legend(standing, show_ranks=bool(ranks), table=table)])
    return Sheet("Scores", ["Model", *table.columns, *["Avg. rank"] * bool(ranks)], rows, caption, notes)


def _legend(standing: Standing, table: Table, *, show_ranks: bool) -> list[str]:
    sentences = ["Bold: the best mean."] * bool(standing.best)
    if any(each.verdict != "none" for each in standing.against_best.values()):
        sentences.append(f"{TIED} cannot be told from the best (corrected resampled t-test, Holm, α = 0.05).")
    if standing.below_baseline:
        present = [title for model, title in BASELINES.items() if any(c.model == model for c in table.cells.values())]
        sentences.append(f"{BELOW_BASELINE} does not beat the mean of {' or of '.join(present)}.")
    if show_ranks and (ranking := standing.ranking):
        if ranking.columns != table.columns:
            sentences.append(f"Ranks are over the datasets that every row has: {listed(ranking.columns)}.")
        if ranking.friedman:
            sentences.append(f"Friedman's test of equal ranks: p = {ranking.friedman[1]:.2g}.")
    return sentences


def _withheld(comparisons: Iterable[Comparison]) -> list[str]:
    """One note for each reason why rows were not tested."""
    by_reason: dict[str, list[Comparison]] = {}
    for each in comparisons:
        if each.reason:
            by_reason.setdefault(each.reason, []).append(each)
    notes = []
    for reason, found in by_reason.items():
        commands = list(dict.fromkeys(command for each in found for command in each.commands))
        likewise = f" (and {len(commands) - 1} more like it)" * (len(commands) > 1)
        remedy = f" To earn one: {commands[0]}{likewise}" if commands else ""
        notes.append(f"No verdict for {listed(each.a for each in found)}: {reason}.{remedy}")
    return notes


def _published_notes(table: Table, figures: dict[Place, list[Published]], sources: list[str]) -> list[str]:
    if not sources:
        return ["No figure is published for these cells."]
    cells = [table.cells[place] for place, found in figures.items() if found]
    tolerances = {cell.level: TOLERANCES[cell.level] for cell in cells if cell.level in TOLERANCES}
    notes = [
        " ".join(f"[{number}] {source}." for number, source in enumerate(sources, start=1))
        + " Consistent: our mean is within the published standard deviation of theirs"
        + "".join(f", or for {level} within {points:g} points" for level, points in tolerances.items())
        + "."
    ]
    reasons: dict[str, list[str]] = {}
    for (row, _), found in figures.items():
        for figure in found:
            reasons.setdefault(figure.reason, []).append(row)
    notes += [f"Not comparable for {listed(rows)}: {reason}." for reason, rows in reasons.items() if reason]
    notes += [
        f"{model}: {DEPARTURES[model]}." for model in dict.fromkeys(c.model for c in cells) if model in DEPARTURES
    ]
    if any(
        (cell.learner, cell.level, cell.over) == ("neural", "graphs", "folds")
        and "protocol.final_holdout" not in cell.settings
        for cell in cells
    ):
        notes.append(HOLDOUT_DEPARTURE)
    if any(cell.dataset == "mutag" for cell in cells):
        notes.append("Errica et al. published no folds for MUTAG, so its published figures may rest on other folds.")
    return notes


def _ablation(table: Table, comparisons: list[Comparison]) -> Sheet:
    def entry(each: Comparison | None) -> Entry:
        if each is None or each.difference is None:
            return Entry("no verdict" if each else "")
        d = each.difference
        if each.verdict == "none":
            return Entry(f"{each.show(d.mean)}, no verdict")
        return Entry(
            f"{each.show(d.mean)} [{each.show(d.low)}, {each.show(d.high)}], {each.verdict}",
            each.verdict != "indistinguishable",
        )

    found = {(each.a, each.dataset): each for each in comparisons}
    rows = [row for row in table.rows if any((row, column) in found for column in table.columns)]
    references = listed(each.b for each in comparisons)
    caption = (
        f"Each row's mean minus that of {references} on the same folds, with its 95% interval. Verdicts are by the "
        "corrected resampled t-test with Holm's correction on each dataset, so they are stricter than the intervals."
    )
    entries = [[Entry(row), *(entry(found.get((row, column))) for column in table.columns)] for row in rows]
    return Sheet(f"Against {references}", ["Model", *table.columns], entries, caption, _withheld(comparisons))


def _targets(table: Table, column: str) -> Sheet | None:
    cells = {row: cell for row, cell in table.column(column).items() if cell.target_scores}
    if not (first := next(iter(cells.values()), None)):
        return None
    metric = METRICS[first.metric]

    def entry(cell: Cell, name: str) -> Entry:
        scores = cell.target_scores[name]
        return Entry(metric.with_spread(fmean(scores), cell.spread(scores)) if scores else "undefined")

    rows = [[Entry(name), *(entry(cell, name) for cell in cells.values())] for name in first.targets]
    caption = f"Test {metric.title} of each target of {column}, over the {first.over} on which it is defined."
    return Sheet(f"Targets of {column}", ["Target", *cells], rows, caption)


def _timing(table: Table, published: bool) -> Sheet:
    timed = {place: cell for place, cell in table.cells.items() if cell.epoch_seconds}
    kinds = {"": lambda cell: cell.epoch_seconds} | ({", published": published_seconds} if published else {})
    rows = []
    for row, (suffix, seconds) in product(table.rows, kinds.items()):
        found = [seconds(timed[row, column]) if (row, column) in timed else None for column in table.columns]
        if any(found):
            rows.append([Entry(row + suffix), *(Entry(f"{each:.3g}" if each else "") for each in found)])
    engines = "; ".join(sorted({engine for cell in timed.values() for engine in cell.engines})) or "no network ran"
    caption = f"Seconds per epoch, validation included: the median of the final runs, each on one worker ({engines})."
    caption += " The published ones, of Nikolentzos et al. (2023), are from other hardware." * published
    return Sheet("Seconds per epoch", ["Model", *table.columns], rows, caption)


def _selections(table: Table) -> Sheet:
    rows = []
    for (row, column), cell in table.cells.items():
        for number, fold in enumerate(cell.folds, start=1):
            scores = (METRICS[cell.metric].show(score, cell.mean) for score in (fold.validation, fold.score))
            rows.append([*map(Entry, [row, column, str(number), *scores, label(fold.selected)])])
    header = ["Model", "Dataset", "Fold", "Validation", "Test", "Selected"]
    return Sheet("Selected candidates", header, rows, "Each fold's winning candidate.", numeric=False)
