"""JSON: every cell with its scores, unrounded."""

import json
from dataclasses import asdict
from statistics import fmean
from typing import Any

from tenfold.report.commands import command
from tenfold.report.published import published_for
from tenfold.report.sheets import Report
from tenfold.report.standing import Place

FIELDS = (
    "dataset",
    "model",
    "variant",
    "budget",
    "protocol",
    "level",
    "task",
    "metric",
    "status",
    "mean",
    "std",
    "scores",
    "settings",
    "notes",
)


def render(report: Report) -> str:
    ranking = report.standing.ranking
    content = {
        "cells": [describe(report, place) for place in report.table.cells],
        "caption": report.table.caption,
        "average_ranks": ranking.average if ranking else {},
        "friedman_p": ranking.friedman[1] if ranking and ranking.friedman else None,
    }
    return json.dumps(content | ({"against": [*map(asdict, report.against)]} if report.against else {}), indent=2)


def describe(report: Report, place: Place) -> dict[str, Any]:
    cell, standing = report.table.cells[place], report.standing
    against_best = standing.against_best.get(place)
    described = {key: getattr(cell, key) for key in FIELDS} | {
        "row": place[0],
        "column": place[1],
        "shipped": bool(cell.shipped),
        "best": place in standing.best,
        "against_best": against_best.verdict if against_best else None,
        "below_baseline": place in standing.below_baseline,
        "selected": [fold.selected for fold in cell.folds],
        "seconds": cell.seconds,
        "seconds_per_epoch": cell.epoch_seconds,
        "command": command(cell),
    }

    def summarised(scores: list[float]) -> dict[str, Any]:
        return {"mean": fmean(scores), "std": cell.spread(scores), "scores": scores}

    described["metrics"] = {name: summarised(scores) for name, scores in cell.other_metrics.items()}
    described["targets"] = {name: summarised(scores) for name, scores in cell.target_scores.items() if scores}
    scores = [fold.score_without_twins for fold in cell.folds if fold.score_without_twins is not None]
    if scores and len(scores) == len(cell.folds):
        described[f"{cell.metric}_without_twins"] = summarised(scores)
    return described | ({"published": [*map(asdict, published_for(cell))]} if report.published else {})
