"""What `docs/api.md` promises. A name may be added to it, but none may go."""

import inspect
import re
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

import tenfold
from tenfold.api.catalog import Catalog
from tenfold.api.graphs import GraphSet
from tenfold.api.options import Options
from tenfold.core.graphs import Graphs
from tenfold.record.cell import FoldResult
from tenfold.report.gate import Gate

PAGE = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
ARGUMENTS = {
    "audit": "dataset options",
    "available": "config_dir",
    "check": "baseline options",
    "compare": "a b results without_twins filters",
    "fit": "dataset model output options",
    "from_graphs": "graphs y name ids groups label attributes path",
    "held_out": "results filters",
    "load": "runs_dir filters",
    "plan": "dataset model options",
    "predict": "model graphs config_dir smiles",
    "run": "dataset model options",
    "status": "runs_dir filters",
    "sync": "runs_dir",
    "table": "results format published reference against selected per_target timing without_twins filters",
    "update_baseline": "baseline dataset model options",
}
OWNERS = {
    "a `Cell`": tenfold.Cell,
    "each of its `folds`": FoldResult,
    "a gate": Gate,
    "what `from_graphs` returns": GraphSet,
    "the packed graphs that your features or embedding get": Graphs,
    "`tenfold.statistics`": tenfold.statistics,
}


def test_the_functions_keep_their_arguments_and_each_is_in_the_manual():
    functions = {name: each for name in tenfold.__all__ if inspect.isfunction(each := getattr(tenfold, name))}
    assert {name: " ".join(inspect.signature(each).parameters) for name, each in functions.items()} == ARGUMENTS
    assert set(re.findall(r"`(\w+)\(", PAGE)) == set(functions)


def test_the_options_are_the_keys_of_the_config():
    keys = set(Catalog().defaults()) - {"dataset", "model"}
    assert set(Options.__annotations__) == keys | {"config_dir", "overrides"}


@pytest.mark.parametrize("row", OWNERS)
def test_what_the_manual_calls_public_is_there(row):
    (promised,) = re.findall(rf"\| {re.escape(row)} \| (.*) \|", PAGE)
    owner = OWNERS[row]
    there = {*dir(owner), *(field.name for field in (fields(owner) if is_dataclass(owner) else ()))}
    assert set(promised.replace("`", "").split(", ")) <= there
