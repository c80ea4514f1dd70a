from pathlib import Path

import pytest
from built_in import models_of
from helpers import plan

from tenfold.api.catalog import Catalog
from tenfold.api.options import expand
from tenfold.api.planning import compose, plan_cells
from tenfold.api.search import Budget, apply_cases, candidates
from tenfold.learners.base import Hardware

CATALOG = Catalog()


def grid(model, dataset="nci1", budget="paper", **overrides):
    features = CATALOG.get("dataset", dataset)[1]["features"]
    config = apply_cases(
        CATALOG.get("model", model)[1], {"dataset": dataset, "features": features, "task": "classification"}
    )
    limits = Budget(**CATALOG.get("budget", budget)[1])
    return candidates(config, overrides, budget, limits, stops_early=config["learner"] == "neural")


@pytest.mark.parametrize(
    ("model", "dataset", "size", "epochs"),
    [
        ("gin", "nci1", 64, 1000),
        ("graphsage", "nci1", 72, 1000),
        ("dgcnn", "nci1", 48, 1000),
        ("diffpool", "nci1", 48, 3000),
        ("baseline", "nci1", 108, 5000),
        ("baseline", "enzymes", 72, 5000),
        ("baseline", "imdb-multi", 108, 3000),
        ("baseline", "collab", 24, 3000),
        ("rwnn", "nci1", 48, 500),
        ("rwnn", "collab", 32, 500),
        ("wlhn", "nci1", 12, 300),
        ("wl", "nci1", 28, None),
    ],
)
def test_published_grids(model, dataset, size, epochs):
    assert [candidate.get("max_epochs") for candidate in grid(model, dataset)] == [epochs] * size


def test_the_last_factor_varies_fastest():
    found = grid("gin")
    assert [(c["network"]["dropout"], c["stop"]) for c in found[:3]] == [
        (0.5, "metric"),
        (0.5, "loss"),
        (0, "metric"),
    ]
    assert (found[-1]["batch_size"], found[-1]["network"]["width"], found[-1]["network"]["depth"]) == (128, 32, 2)


def test_models_differ_by_dataset_as_published():
    readouts = [grid("gin", name)[0]["network"]["readout"] for name in ("mutag", "dd", "proteins", "collab")]
    assert readouts == ["sum", "sum", "mean", "mean"]
    baselines = [grid("baseline", name)[0]["network"]["_target_"] for name in ("proteins", "enzymes", "collab")]
    assert [name.rpartition(".")[2] for name in baselines] == ["MolecularFingerprint", "DeepMultisets", "DeepMultisets"]


@pytest.mark.parametrize("model", models_of("graphs"))
def test_every_model_keeps_within_each_budget(model):
    quick, standard, paper = (grid(model, budget=budget) for budget in ("quick", "standard", "paper"))
    assert 1 <= len(quick) <= min(2, len(standard)) <= len(paper)
    assert standard == paper if "kernel" in paper[0] else len(standard) <= 8


@pytest.mark.parametrize(
    "model", ["sp", "gr", "wl", "baseline", "gin", "graphsage", "dgcnn", "diffpool", "rwnn", "wlhn"]
)
@pytest.mark.parametrize("dataset", ["nci1", "enzymes", "collab"])
def test_budgets(model, dataset):
    assert len(grid(model, dataset, "quick")) == 2
    standard = grid(model, dataset, "standard")
    if "kernel" in standard[0]:
        assert standard == grid(model, dataset)
    else:
        assert len(standard) == 8
        assert {(candidate["max_epochs"], candidate["patience"]) for candidate in standard} == {(200, 50)}


def test_setting_a_searched_parameter_takes_it_out_of_the_grid():
    found = grid("gin", **{"network.depth": 3})
    assert len(found) == 32
    assert {(c["network"]["width"], c["network"]["depth"]) for c in found} == {(32, 3), (64, 3)}


def test_an_overridden_grid_is_searched_at_every_budget():
    assert {
        c["lr"] for c in grid("graphsage", budget="quick", **{"grid.lr": [0.5, 0.6], "network.aggregator": "sum"})
    } == {
        0.5,
        0.6,
    }


def test_a_variant_is_labelled_by_what_differs_or_by_its_name():
    assert plan("gin", **{"model.lr": 0.01}).cell.row == "gin"
    assert plan("GIN", **{"model.lr": 0.1, "model.network.depth": 2}).cell.row == "gin (depth=2, lr=0.1)"
    assert plan("rwnn", name="3-step", **{"model.network.steps": 3}).cell.row == "3-step"


def test_the_seed_does_not_redraw_the_folds():
    first, second, third = (plan("wl", **o).cell.fingerprints for o in ({}, {"seed": 1}, {"dataset.fold_seed": 1}))
    assert first["folds"] == second["folds"] != third["folds"]


def test_a_known_name_of_the_tu_site_gets_its_published_folds():
    _, config = compose(CATALOG, {"dataset": "tu", "dataset.name": "NCI1", "model": "wl"})
    assert config["dataset"]["folds"] == "errica"


def test_a_users_file_may_extend_a_built_in_through_hydra():
    Path("mine/model").mkdir(parents=True)
    Path("mine/model/deep.yaml").write_text(
        "defaults: [wl, _self_]\nmax_iter: ${seed}\ngrid: {kernel: {iterations: [9]}}"
    )
    (planned,) = plan_cells(expand("mutag", "deep", {"config_dir": "mine", "seed": 5}), Hardware())
    assert [(c["kernel"]["iterations"], c["max_iter"]) for c in planned.candidates] == [(9, 5)] * 7
