"""The report's figures, each an SVG in a data address. Users' names are drawn as text, never as mathematics."""

import base64
import io
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ParamSpec

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from tenfold.core.metrics import METRICS
from tenfold.core.trials import Outcome
from tenfold.record.cell import Cell
from tenfold.record.labels import Labels
from tenfold.record.store import Record
from tenfold.report.standing import Ranking
from tenfold.report.statistics import ALPHA, critical_difference

P = ParamSpec("P")
WIDTH = 11.5  # inches
MOST_POINTS = 200  # of one curve, to keep the file small
GREY = "#57606a"
STYLE: Any = {
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "tenfold",
    "font.size": 9,
    "savefig.dpi": 150,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.constrained_layout.use": True,
}


def _as_image(draw: Callable[P, Figure | None]) -> Callable[P, str | None]:
    @wraps(draw)
    def image(*args: P.args, **kwargs: P.kwargs) -> str | None:
        with mpl.rc_context(STYLE):
            if (figure := draw(*args, **kwargs)) is None:
                return None
            figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
        return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"

    return image


def _colour(row: str, rows: Sequence[str]) -> Any:
    """The same for a row in every figure: tab20's ten strong colours, then its ten pale ones."""
    place = rows.index(row) % 20
    return mpl.colormaps["tab20"](2 * (place % 10) + place // 10)


@_as_image
def overview(cells: dict[str, Cell], rows: Sequence[str]) -> Figure:
    figure = Figure((WIDTH, max(3.2, 0.9 + 0.27 * len(cells))))
    folds, selection, compute = figure.subplots(1, 3)
    for place, (row, cell) in enumerate(cells.items()):
        dots = {"color": _colour(row, rows), "marker": "o", "markersize": 4, "linestyle": ""}
        folds.plot(cell.scores, place + np.linspace(-0.2, 0.2, len(cell.folds)), alpha=0.7, **dots)
        folds.plot([cell.mean] * 2, [place - 0.35, place + 0.35], color="black")
        selection.plot([fold.validation for fold in cell.folds], cell.scores, alpha=0.7, **dots)

    metric = METRICS[cell.metric].title
    folds.axvline(cell.majority, color=GREY, linestyle="--", linewidth=0.8)
    folds.set_yticks(range(len(cells)), [row[:40] for row in cells])
    folds.set(title=f"Test score per {cell.over[:-1]}", xlabel=metric, ylim=(len(cells) - 0.5, -0.5))
    selection.axline((np.mean(cell.scores),) * 2, slope=1, color=GREY, linewidth=0.8)
    selection.set(title="Validation against test", xlabel=f"validation {metric}", ylabel=f"test {metric}")
    _score_against_compute(compute, cells, rows)
    compute.set(title="Score against compute", xlabel="seconds", ylabel=f"mean test {metric}")
    return figure


def _score_against_compute(axes: Axes, cells: dict[str, Cell], rows: Sequence[str]) -> None:
    """The names stand in a column, in the order of the scores, because beside close points they would overlap."""
    names = [cell.row for cell in cells.values()]
    line = {"arrowstyle": "-", "color": GREY, "linestyle": ":", "linewidth": 0.6, "relpos": (0, 0.5)}
    for place, (row, cell) in enumerate(sorted(cells.items(), key=lambda item: np.mean(item[1].scores))):
        point = max(cell.seconds, 0.01), float(np.mean(cell.scores))
        axes.plot(*point, "o", color=_colour(row, rows), markersize=7, zorder=4)
        name, spot = (cell.row if names.count(cell.row) == 1 else row)[:40], (1.02, (place + 0.5) / len(cells))
        axes.annotate(name, point, spot, textcoords="axes fraction", va="center", arrowprops=line)
    axes.set_xscale("log")
    axes.margins(0.1)
    _plain_logarithms(axes.xaxis)


@_as_image
def learning_curves(cells: dict[str, Cell], rows: Sequence[str]) -> Figure | None:
    finals = {row: runs for row, cell in cells.items() if (runs := _final_runs(cell))}
    if not finals:
        return None
    lines = -(-len(finals) // 2)
    figure = Figure((WIDTH, 1.9 * lines))
    panels = figure.subplots(lines, 4, squeeze=False).reshape(-1, 2)
    for (row, runs), (score, loss) in zip(finals.items(), panels, strict=False):
        _curves(score, runs, "valid_score", _colour(row, rows))
        _curves(loss, runs, "valid_loss", _colour(row, rows))
        loss.plot(*_median(runs, "train_loss"), color="black", linestyle="--", linewidth=1)
        score.set(title=row[:40], ylabel=METRICS[cells[row].metric].title, xlabel="epoch")
        loss.set(ylabel="loss", xlabel="epoch", yscale="log")
        _plain_logarithms(loss.yaxis)
    for unused in panels[len(finals) :].flat:
        unused.set_axis_off()
    return figure


def _final_runs(cell: Cell) -> list[Outcome]:
    if cell.runs_dir is None or cell.learner != "neural":
        return []
    outcomes = (Record(cell.runs_dir).outcome(key) for fold in cell.folds for key in fold.trials)
    return [outcome for outcome in outcomes if outcome and outcome.curve]


def _thinned(values: Sequence[float] | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    stride = -(-len(values) // MOST_POINTS)
    return np.arange(1, len(values) + 1)[::stride], np.asarray(values)[::stride]


def _median(runs: list[Outcome], name: str) -> tuple[np.ndarray, np.ndarray]:
    padded = np.full((len(runs), max(len(run.curve[name]) for run in runs)), np.nan)
    for line, run in zip(padded, runs, strict=True):
        line[: len(run.curve[name])] = run.curve[name]
    return _thinned(np.nanmedian(padded, axis=0))


def _curves(axes: Axes, runs: list[Outcome], name: str, colour: Any) -> None:
    segments = [np.column_stack(_thinned(run.curve[name])) for run in runs]
    axes.add_collection(LineCollection(segments, colors=[colour], linewidths=0.5, alpha=0.3))
    best = [(run.best_epoch, run.curve[name][run.best_epoch - 1]) for run in runs if run.best_epoch]
    axes.plot(*zip(*best, strict=True), "o", color=colour, markersize=2.5)
    axes.plot(*_median(runs, name), color="black", linewidth=1.5)
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))


def _plain_logarithms(axis: mpl.axis.Axis) -> None:
    """The usual labels of a logarithmic axis are mathematics, which is switched off."""
    low, high = axis.get_view_interval()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,), numticks=7))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_locator(NullLocator())


@_as_image
def embeddings(cells: dict[str, Cell]) -> Figure | None:
    """Of each model's first final run, by t-SNE. The classes only colour it."""
    found = {row: pictured for row, cell in cells.items() if (pictured := _embedding(cell))}
    if not found:
        return None
    from sklearn.manifold import TSNE

    lines = -(-len(found) // 3)
    figure = Figure((WIDTH, 3.6 * lines))
    for axes, (row, (nodes, vectors, labels)) in zip(figure.subplots(lines, 3).flat, found.items(), strict=False):
        start = np.column_stack([vectors, np.zeros_like(vectors)])[:, :2] * 1e-4  # the leading components
        points = TSNE(perplexity=min(30, len(nodes) / 4), init=start, max_iter=500, random_state=0).fit_transform(
            vectors
        )
        classes = labels.targets.classes[0][:20] if labels.targets.kind == "classification" else ()
        own = np.where(nodes < len(labels.y), labels.y.take(nodes, mode="clip"), -1) if classes else 0 * nodes - 1
        dots = {"marker": "o", "markersize": 2.5, "markeredgewidth": 0, "linestyle": "", "rasterized": True}
        axes.plot(*points[(own < 0) | (own >= len(classes))].T, color="#d0d7de", **dots)
        drawn = [
            axes.plot(*points[own == n].T, color=_colour(name, classes), **dots)[0] for n, name in enumerate(classes)
        ]
        axes.set_title(row[:40])
    for axes in figure.axes:
        axes.set_axis_off()
    if classes:
        figure.legend(
            drawn,
            [f" {name[:24]}" for name in classes],
            loc="outside lower center",
            ncols=10,
            markerscale=3,
            frameon=False,
        )
    return figure


def _embedding(cell: Cell) -> tuple[np.ndarray, np.ndarray, Labels] | None:
    if cell.runs_dir is None or (cell.learner, cell.level) != ("embedding", "nodes"):
        return None
    outcome, labels = (record := Record(cell.runs_dir)).outcome(cell.folds[0].trials[0]), record.labels(cell.labels)
    if not (outcome and labels and outcome.embedding["vectors"].any()):
        return None
    return outcome.embedding["nodes"], outcome.embedding["vectors"].astype(np.float32), labels


def cliques(ranks: Sequence[float], distance: float) -> list[tuple[float, float]]:
    """The longest spans of the sorted `ranks` whose ends are less than `distance` apart."""
    ends = [max(rank for rank in ranks if rank - start < distance) for start in ranks]
    return [
        (start, end) for n, (start, end) in enumerate(zip(ranks, ends, strict=True)) if end > max([start, *ends[:n]])
    ]


@_as_image
def rank_diagram(ranking: Ranking) -> Figure:
    """The critical-difference diagram of Demšar (2006)."""
    ordered = sorted(ranking.average.items(), key=lambda item: item[1])
    count, half = len(ordered), -(-len(ordered) // 2)
    distance = critical_difference(count, len(ranking.columns))
    bars = []
    if ranking.friedman:
        bars = cliques([rank for _, rank in ordered], distance if ranking.friedman[1] < ALPHA else count)
    top = 0.6 + 0.4 * len(bars)

    figure = Figure((WIDTH * 0.75, 1.1 + 0.25 * (half + top)))
    axes = figure.subplots()
    for place, (row, rank) in enumerate(ordered):
        left = place < half
        depth, edge = top + (place if left else count - 1 - place), 0.9 if left else count + 0.1
        axes.plot([rank, rank, edge], [0, depth, depth], color=GREY, linewidth=0.8, clip_on=False)
        axes.text(edge, depth, f" {row[:40]}, {rank:.2f} ", ha="right" if left else "left", va="center")
    for number, span in enumerate(bars):
        axes.plot(span, [0.4 + 0.4 * number] * 2, color="black", linewidth=3)
    if ranking.friedman:
        axes.plot([1, min(1 + distance, count)], [-1.4] * 2, "|-", color="black", clip_on=False)
        axes.text(1, -1.7, f"CD = {distance:.2f}")
    axes.set(xlim=(1, count), ylim=(top + half - 0.5, 0), xticks=range(1, count + 1), yticks=[])
    axes.xaxis.tick_top()
    for side, spine in axes.spines.items():
        spine.set_visible(side == "top")
    return figure
