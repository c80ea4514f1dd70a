"""The papers' figures, set beside ours. They never enter a rank or a test."""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from tenfold.record.cell import Cell

# Papers quote each other. A figure is credited to the first of these tables that prints it.
TABLES = (
    "errica",
    "rwnn",
    "wlhn",
    "kernel-survey",
    "ogb",
    "repset-graph",
    "repset-text",
    "link-prediction",
    "planetoid",
    "wlhn-time",
)
SURVEY_PROTOCOL = "survey-svm"  # its kernels were set up in another way, so its figures stand apart
OTHER_PROTOCOLS = {
    "repset-cv": "the published figure is of repeated cross-validation, on other folds",
    "wmd-splits": "the published figure is of five 70/30 splits, without validation",
    "quoted": "the published figure is quoted from another protocol",
}
NAMES = {
    "wl": ["wl", "wl-vh"],
    "core-wl": ["core-wl-vh"],
    "lovasz-theta": ["lo-theta"],
    "approx-repset": ["approxrepset"],
    "spectral": ["sc"],
    "deepwalk": ["dw"],
}
# In points, where the published spread is missing or is that of seeds on one split.
TOLERANCES = {"links": 2.0, "nodes": 1.5}

# The overrides that give the authors' behaviour, and so still describe the published model.
SWITCHES = {
    "baseline": {"network.rectify_logits"},
    "gin": {"network.dropout_at_evaluation", "network.equal_inputs"},
    "graphsage": {"network.normalise"},
    "dgcnn": {"network.sort_channels"},
    "diffpool": {"network.normalise"},
    "rwnn": {"network.steps"},
    "hgcn": {"network.manifold"},
    "repset": {"network.as_coded"},
    "approx-repset": {"network.as_coded"},
    "wlhn": {"network.train_encoder"},
    "gae": {"network.features"},
    "vgae": {"network.features"},
}


@dataclass(frozen=True)
class Published:
    source: str
    survey: bool
    mean: float | None
    std: float | None
    status: str  # why there is no mean, if there is none
    verdict: Literal["consistent", "inconsistent", "not comparable"]
    reason: str  # why not comparable


def published_for(cell: Cell) -> list[Published]:
    """At most two figures: that of the fair-comparison tables, and the kernel survey's."""
    found: dict[bool, Published] = {}
    for row in published_rows(cell):
        mean, std = (float(row[key]) if row[key] else None for key in ("mean", "std"))
        verdict: Literal["consistent", "inconsistent", "not comparable"] = "not comparable"
        reason = OTHER_PROTOCOLS.get(row["protocol"]) or _difference(cell)
        if (agreement := agrees(cell, row)) is None:
            reason = "one of the two has no score"
        elif not reason:
            verdict = "consistent" if agreement else "inconsistent"
        survey = row["protocol"] == SURVEY_PROTOCOL
        found.setdefault(survey, Published(row["source"], survey, mean, std, row["status"], verdict, reason))
    return list(found.values())


def agrees(cell: Cell, row: dict[str, str]) -> bool | None:
    """Is our mean, as printed, within the tolerance of that row's? `None` if a mean or the tolerance is missing."""
    tolerance = TOLERANCES.get(cell.level, float(row["std"]) if row["std"] else None)
    if not row["mean"] or tolerance is None or cell.mean is None:
        return None
    return abs(round(cell.mean, 1) - float(row["mean"])) <= tolerance


def published_rows(cell: Cell) -> list[dict[str, str]]:
    """Of `published.csv`, in every table that prints this model on this dataset."""
    if cell.overrides["dataset"] != cell.dataset or cell.own_model:
        return []
    network = cell.config["model"]["candidates"][0].get("network", {})
    names = {
        "rwnn": [f"{network.get('steps')}-step rwnn"],
        "hgcn": ["hgcn (hyperboloid)" if network.get("manifold") == "hyperboloid" else "hgcn (poincareball)"],
        **{model: [model + "*" * (cell.inputs == "structure only")] for model in ("gae", "vgae")},
    }.get(cell.model) or NAMES.get(cell.model, [cell.model])
    if cell.dataset.startswith("ogbg-"):  # its GCN and GIN are OGB's own
        names = [] if cell.model in ("gcn", "gin") else [name.removesuffix("-ogb") for name in names]
    metric = "test_error" if cell.metric == "error" else cell.metric
    rows = [row for name in names for row in _figures().get((cell.dataset, name, metric), [])]
    return [row for row in rows if (row["table"] == "link-prediction") == (cell.level == "links")]


def published_seconds(cell: Cell) -> float | None:
    rows = [] if cell.own_model else _figures().get((cell.dataset, cell.model, "seconds_per_epoch"), [])
    return float(rows[0]["mean"]) if rows else None


def _difference(cell: Cell) -> str:
    """What makes `cell` another experiment than the published one."""
    full_budgets = ("paper",) if cell.learner == "neural" else ("paper", "standard")
    if cell.budget not in full_budgets or cell.settings.keys() - {"seed", "protocol.final_holdout"}:
        return "ours had another budget"
    if cell.model_changes.keys() - SWITCHES.get(cell.model, set()):
        return "ours is a variant"
    changes = {key for key, value in cell.dataset_changes.items() if (key, value) != ("folds", "wlhn")}
    if changes - {"path", "fold_seed"}:
        return "ours saw other features or folds"
    return ""


def all_published() -> list[dict[str, str]]:
    return list(csv.DictReader((files(__package__) / "published.csv").read_text(encoding="utf-8").splitlines()))


@cache
def _figures() -> dict[tuple[str, str, str], list[dict[str, str]]]:
    rows = all_published()
    figures: dict[tuple[str, str, str], list[dict[str, str]]] = {}
    for row in (row for table in TABLES for row in rows if row["table"] == table):
        figures.setdefault((row["dataset"].lower(), row["model"].lower(), row["metric"]), []).append(row)
    return figures
