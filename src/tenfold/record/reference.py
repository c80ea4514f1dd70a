"""The cells that come with tenfold, and how they join a user's."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tenfold.core.nested import Tree
from tenfold.record.cell import Cell
from tenfold.record.store import read_cell, write_cell

FOLDER = Path(__file__).parent / "shipped"


def shipped_cells() -> list[Cell]:
    return [cell for path in sorted(FOLDER.glob("*.json")) if (cell := read_cell(path))]


def shipped_path(dataset: str, model: str, budget: str) -> Path:
    return FOLDER / f"{dataset}.{model}.{budget}.json"


def ship(cell: Cell, path: Path, hardware: str) -> None:
    """Without what points into a record, and with only the first candidate, as the grid is in its YAML."""
    if cell.status != "complete" or cell.budget == "quick" or cell.settings or cell.dataset_changes or cell.own_model:
        raise ValueError(f"{cell.row} on {cell.column} is not a complete cell of the plain configs.")
    model = cell.config["model"] | {"candidates": cell.config["model"]["candidates"][:1]}
    config = cell.config | {"model": model, "dataset": _reading(cell)}
    folds = [replace(fold, trials=[]) for fold in cell.folds]
    write_cell(path, replace(cell, shipped=hardware, config=config, folds=folds, labels=""))


def beside(own: Sequence[Cell], shipped: Sequence[Cell]) -> list[Cell]:
    """The `shipped` cells that share data, folds and protocol with one of `own`, each placed in that one's column."""
    found = {}
    for cell in shipped:
        for mine in (mine for mine in own if _same_task(mine, cell)):
            fingerprints = cell.fingerprints | {"data": mine.fingerprints["data"]}
            placed = replace(
                cell, dataset=mine.dataset, dataset_changes=mine.dataset_changes, fingerprints=fingerprints
            )
            found[cell.id, mine.column, mine.fingerprints["data"]] = placed
    return list(found.values())


def _same_task(mine: Cell, shipped: Cell) -> bool:
    """Another copy of a dataset may number its nodes differently, and is the same if its content was verified."""
    terms = [
        (cell.protocol, cell.metric, cell.fingerprints["folds"], len(cell.folds or shipped.folds))
        for cell in (mine, shipped)
    ]
    verified = "content" in shipped.config["dataset"]["expect"] and _reading(mine) == _reading(shipped)
    return terms[0] == terms[1] and (mine.fingerprints["data"] == shipped.fingerprints["data"] or verified)


def _reading(cell: Cell) -> Tree:
    """The keys that decide what is made of a dataset's files."""
    ignored = ("about", "source", "path", "url", "fold_files")
    return {key: value for key, value in cell.config.get("dataset", {}).items() if key not in ignored}
