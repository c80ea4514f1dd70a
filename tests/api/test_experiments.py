import csv
from importlib.resources import files

import pytest

from tenfold.api.options import expand
from tenfold.api.planning import plan_cells
from tenfold.learners.base import Hardware


def published_rows(table):
    with (files("tenfold.report") / "published.csv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if row["table"] == table]


def requests(experiment, dataset=None, model=None, **overrides):
    return expand(dataset, model, {"experiment": experiment, "overrides": overrides}).requests


@pytest.mark.parametrize("name", ["errica", "rwnn", "wlhn", "kernel-survey", "repset-graph", "ogb", "link-prediction"])
def test_an_experiment_has_the_cells_of_its_published_table_or_says_why_not(name, caplog):
    rows = published_rows(name)
    published = {
        (r["dataset"].lower(), r["model"]) for r in rows if r["dataset"] != "ALL" and r["protocol"] != "quoted"
    }
    ours = {(request["dataset"], request["name"]) for request in requests(name)}
    assert ours <= published
    assert all(f"{model} on {dataset} is left out" in caplog.text for dataset, model in published - ours)


@pytest.mark.parametrize("name", ["errica", "rwnn", "wlhn", "kernel-survey", "repset-graph"])
def test_every_row_can_be_planned(name):
    sweep = expand("mutag", None, {"experiment": name, "budget": "quick", "overrides": {"dataset.folds": "stratified"}})
    assert [plan.cell.row for plan in plan_cells(sweep, Hardware())] == [each["name"] for each in sweep.requests]


def test_dataset_and_model_pick_cells_and_keep_the_papers_switches():
    assert [each["model.network.steps"] for each in requests("rwnn", "dd", "RWNN")] == [1, 2, 3]
    (cell,) = requests("wlhn", "MUTAG", "wlhn")
    assert (cell["dataset.folds"], cell["protocol.final_holdout"]) == ("wlhn", "selection")
    rectified = ["model.network.rectify_logits" in each for each in requests("errica", ["nci1", "collab"], "baseline")]
    assert rectified == [True, False]


def test_another_model_or_a_changed_one_joins_on_the_same_terms_under_its_own_name():
    (own,) = requests("wlhn", "mutag", "wl")
    assert (own["dataset.folds"], "name" in own) == ("wlhn", False)
    (changed,) = requests("errica", "dd", "gin", **{"model.network.depth": 1})
    assert "name" not in changed


def test_the_text_experiment_has_each_published_row_but_supervised_wmd():
    published = {row["model"] for row in published_rows("repset-text")}
    assert published - {request["name"] for request in requests("repset-text", "twitter")} == {"S-WMD"}
