import numpy as np
import pytest
from helpers import plan, predictions, run
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.kernel_ridge import KernelRidge
from toys import packed, stratified_folds, toy_graphs, write_folds, write_tu

import tenfold
from tenfold.core.metrics import METRICS
from tenfold.core.targets import Targets
from tenfold.core.task import Task
from tenfold.core.trials import Trial
from tenfold.learners.base import Hardware
from tenfold.learners.grams import cached_gram
from tenfold.learners.svm import SVMLearner

GRAPHS, CLASSES = toy_graphs(60)
Y = np.array([[1e4 + 100 * len(graph), graph.number_of_edges() / 1e3] for graph in GRAPHS])


def dataset(name, y):
    write_tu(name, GRAPHS, [", ".join(map(str, row)) for row in y])
    return {"dataset": "tu", "dataset.path": name}


@pytest.mark.parametrize(("largest_gram", "tolerance"), [(15_000, 1e-8), (0, 1e-4)])
def test_kernels_do_ridge_regression_on_each_targets_own_rows(largest_gram, tolerance):
    y = np.where(np.arange(60)[:, None] % [61, 4] == 1, np.nan, Y)
    task = Task(packed(GRAPHS), y, Targets("regression", ("a", "b")), METRICS["rmse"])
    candidate = plan("wl").candidates[4] | {"largest_gram": largest_gram}
    trial = Trial(candidate, 0, task.labelled(np.arange(40)), predict=np.arange(40, 60))
    (outcome,) = SVMLearner(task.problem, [candidate], Hardware()).fit([trial])
    gram = cached_gram(candidate["kernel"], task.graphs)
    for ours, column in zip(outcome.predictions.T, y[:40].T, strict=True):
        rows, mean = np.flatnonzero(~np.isnan(column)), np.nanmean(column)
        ridge = KernelRidge(alpha=1 / candidate["C"], kernel="precomputed").fit(
            gram[np.ix_(rows, rows)], column[rows] - mean
        )
        assert_allclose(ours, ridge.predict(gram[40:, rows]) + mean, rtol=tolerance)


@pytest.mark.parametrize("model", ["wl", "sp", "gr"])
def test_sparse_features_give_the_gram_matrix(model, monkeypatch):
    from tenfold.core.building import build

    monkeypatch.setattr("tenfold.models.counting.AT_ONCE", 16)
    kernel, graphs = plan(model).candidates[0]["kernel"], packed(GRAPHS)
    features, _ = build(kernel).unit_features(graphs)
    assert_allclose((features @ features.T).toarray(), cached_gram(kernel, graphs), atol=1e-12)


def test_above_the_limit_a_linear_model_takes_over_and_the_table_says_so():
    (cell,) = run("wl", {"dataset": "mutag", "model.largest_gram": 100})
    assert cell.mean > 75
    assert "a linear model on the kernel's features, as there are over 100 graphs" in tenfold.table([cell])


@pytest.mark.slow
def test_a_network_learns_targets_of_any_scale_and_the_lowest_error_wins():
    overrides = dataset("R", Y) | {"protocol.repeats": 1, "model.grid.lr": [0.03, 1e-9], "metric": "mae"}
    overrides |= {"budget.max_epochs": 80, "model.batch_size": 16}
    (cell,) = run("baseline", overrides | {"dataset.features": "degree"})
    assert {fold.selected["lr"] for fold in cell.folds} == {0.03}
    for errors, column in zip(cell.target_scores.values(), Y.T, strict=True):
        assert np.mean(errors) < np.abs(column - column.mean()).mean() / 2
    assert np.mean(cell.other_metrics["rmse"]) > cell.mean


@pytest.mark.parametrize("model", ["wl", "gin"])
def test_targets_are_scaled_without_the_test_graphs(model):
    folds = stratified_folds(CLASSES, 3, seed=0)
    wild = Y.copy()
    wild[folds[0].test] *= 1000
    short = {"dataset.folds": write_folds("folds.json", folds), "budget.max_epochs": 2}
    (a,), (b,) = (run(model, dataset(name, y) | short, runs_dir=f"runs{name}") for name, y in (("A", Y), ("B", wild)))
    assert_array_equal(predictions(a.folds[0], "runsA"), predictions(b.folds[0], "runsB"))


def test_the_best_of_a_table_and_the_gate_follow_the_metrics_direction():
    overrides = dataset("R", Y[:, 1:])
    cells = run("sp", [overrides | {"model.C": C} for C in (100.0, 1e-6)])
    assert cells[0].mean < cells[1].mean
    assert f"**{cells[0].summary}**" in tenfold.table(cells)

    for name, recorded, now, passes in (("better.json", 1e-6, 100.0, True), ("worse.json", 100.0, 1e-6, False)):
        tenfold.update_baseline(name, model="sp", overrides=overrides | {"model.C": recorded}, workers=0)
        gate = tenfold.check(name, overrides={"model.C": now}, workers=0)
        assert (gate.passed, "worsened by" in gate.markdown()) == (passes, not passes)
