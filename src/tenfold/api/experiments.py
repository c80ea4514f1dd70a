"""An experiment is a paper's table: its datasets, its rows, and the overrides that the paper implies."""

import logging
from dataclasses import dataclass, field

from tenfold.api.catalog import Catalog
from tenfold.core.errors import ConfigError
from tenfold.core.nested import Tree, flatten
from tenfold.core.schema import parse

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Experiment:
    """The keys of a file in `conf/experiment/`."""

    datasets: list[str]
    rows: list[Tree]  # the overrides of each, `model` among them
    about: str = ""
    overrides: Tree = field(default_factory=dict)  # of every cell
    cases: list[Tree] = field(default_factory=list)  # more, or `skip`, `when` a cell's dataset or model is listed


def expand_experiment(catalog: Catalog, request: Tree) -> list[Tree]:
    """A request's own `dataset` and `model` pick from the table or add to it, and its overrides win."""
    request = dict(request)
    if not (name := request.pop("experiment", None)):
        return [request]
    experiment = parse(Experiment, catalog.get("experiment", name)[1], "experiment.")
    if not all(isinstance(row, dict) and "model" in row for row in experiment.rows):
        raise ConfigError(f"Each row of the experiment {name} needs a model, as in `- {{model: gin}}`.")

    rows = [flatten(row) for row in experiment.rows]
    if model := str(request.pop("model", "") or "").lower():
        rows = [row for row in rows if model in (row["model"], row.get("name", "").lower())] or [{"model": model}]
    datasets = [request.pop("dataset")] if request.get("dataset") else experiment.datasets

    found = []
    for dataset in datasets:
        for row in rows:
            cell = flatten(experiment.overrides) | {"dataset": str(dataset).lower()} | row
            for case in experiment.cases:
                if all(cell.get(key) in values for key, values in case.get("when", {}).items()):
                    cell |= flatten({key: value for key, value in case.items() if key != "when"})
            if any(key.startswith("model.") and cell.get(key) != value for key, value in request.items()):
                cell.pop("name", None)  # no longer the paper's row
            if reason := cell.pop("skip", None):
                log.warning("%s on %s is left out: %s.", cell.get("name", cell["model"]), cell["dataset"], reason)
            else:
                found.append(cell | request)
    if not found:
        raise ConfigError(f"The experiment {name} leaves out all of these cells. To try them, drop experiment=.")
    return found
