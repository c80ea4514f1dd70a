import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import run
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score
from toys import assay, toy_graphs, write_rows, write_tu

import tenfold
from tenfold.data.smiles import REJECTED

OPTIONS = {"budget": "quick", "workers": 0, "device": "cpu"}
ROWS = [[*row[:2], {"0": "inactive", "1": "active"}.get(row[2], "hit"), row[3]] for row in assay()]
NEW = [["name", "smiles"], ["=a", "ClCCC1CCCCCC1"], ["b", "not a molecule"], ["c", "OCCC1CCCCCC1"], ["d", ""]]


def fit(model, target, **overrides):
    return tenfold.fit(
        model=model, overrides=write_rows("a.csv", ROWS) | {"dataset.targets": target} | overrides, **OPTIONS
    )


@pytest.mark.parametrize(
    ("model", "overrides"),
    [
        ("ecfp-rf", {}),
        ("wl", {}),
        ("wl", {"model.largest_gram": 0}),
        ("gin", {"model.stop": "loss", "model.batch_size": 8}),
    ],
)
def test_each_input_row_gets_an_output_row_with_the_users_class_names(model, overrides, command):
    path = fit(model, "hit", **overrides)
    write_rows("new.csv", NEW)
    status, out, err = command("predict", path, "new.csv")
    found = pd.read_csv(io.StringIO(out), keep_default_na=False)
    assert (status, found["id"].tolist()) == (0, ["'=a", "b", "c", "d"])
    assert found["predicted"].tolist() == ["active", "", "inactive", ""]
    assert 1 >= float(found["probability of active"][0]) > 0.5 > float(found["probability of active"][2]) >= 0
    assert found["problem"][1] == "RDKit rejects the SMILES"
    assert "No prediction for 2 rows: b and d" in err


@pytest.mark.parametrize("model", ["ecfp-rf", "wl", "baseline"])
def test_values_come_in_their_own_units_whatever_their_company(model):
    path, smiles = fit(model, "value"), [row[1] for row in ROWS[1:]]
    found, truth = tenfold.predict(path, smiles)["predicted"], np.array([float(row[3]) for row in ROWS[1:]])
    assert np.abs(found - truth).mean() < np.abs(truth - truth.mean()).mean() * 0.75
    assert_allclose(tenfold.predict(path, smiles[5:6])["predicted"], found[5], rtol=1e-7)


@pytest.mark.parametrize("model", ["sp", "gin", "positional"])
def test_graphs_keep_the_columns_that_the_model_learned(model):
    graphs, y = toy_graphs(60)
    overrides = {
        "dataset": "tu",
        "dataset.path": write_tu("TOY", graphs, y * 7 + np.arange(60) // 40),
        "budget.max_epochs": 3,
    }
    examples = Path(__file__).parents[2] / "examples"
    path = tenfold.fit(model=model, output="m.bin", overrides=overrides, config_dir=examples, **OPTIONS)
    lone = graphs[0].subgraph(node for node, label in graphs[0].nodes(data="label") if label == 2)
    together, alone = (tenfold.predict(path, new, config_dir=examples) for new in ([*graphs, lone], [lone]))
    columns = [f"probability of {name}" for name in (0, 1, 7, 8)]
    assert_allclose(together[columns].sum(axis=1), 1)
    assert_allclose(alone[columns], together[columns][-1:], atol=1e-6)
    Path("TOY/TOY_graph_labels.txt").unlink()
    assert_allclose(tenfold.predict(path, "TOY", config_dir=examples)[columns], together[columns][:-1], atol=1e-6)


def test_a_saved_model_runs_no_code_of_its_own(toy):
    class Payload:
        def __reduce__(self):
            return Path("ran").touch, ()

    path = tenfold.fit(model="sp", overrides=toy, **OPTIONS)
    arrays = dict(np.load(path))
    about = json.loads(str(arrays["about"]))
    about["candidate"]["kernel"] = {"_target_": "os.mkdir", "path": "ran"}
    import skops.io

    forged = {
        "not a model": {"heads": np.array([Payload()])},
        "calls os.mkdir, which no config names": {"about": json.dumps(about)},
        "not trusted": {"heads": np.frombuffer(skops.io.dumps({"call": print}), np.uint8)},
    }
    for told, change in forged.items():
        np.savez("forged.npz", **arrays | change)
        with pytest.raises(tenfold.TenfoldError, match=told):
            tenfold.predict("forged.npz", toy["dataset.path"])
    assert not Path("ran").exists()


def test_exported_predictions_give_the_cells_scores_without_the_dataset(command):
    cells = run(["gr", "gin"], write_rows("a.csv", ROWS) | {"dataset.targets": "hit", "budget.max_epochs": 1})
    Path("a.csv").unlink()
    for cell, column in zip(cells, ["score of active", "probability of active"], strict=True):
        found = pd.read_csv(io.StringIO(command("export", "--model", cell.model)[1]))
        assert dict(zip(found["id"], found["true"], strict=True)) == {row[0]: row[2] for row in ROWS[1:]}
        scores = [
            100 * roc_auc_score(run["true"] == "active", run[column]) for _, run in found.groupby(["fold", "run"])
        ]
        assert scores == pytest.approx([score for fold in cell.folds for score in fold.runs])


def test_a_pyg_graphs_prediction_does_not_depend_on_which_columns_its_company_uses():
    import torch
    from torch_geometric.data import Data

    def graph(label, flag):
        x = torch.tensor([[flag, *np.eye(3)[label]]] * 2).float()
        return Data(x=x, edge_index=torch.tensor([[0, 1], [1, 0]]), y=torch.tensor([label]))

    path = tenfold.fit([graph(n % 3, n % 2) for n in range(60)], "wl", **OPTIONS)
    for flag in (0, 1):
        assert tenfold.predict(path, [graph(n, flag) for n in (0, 2, 1)])["predicted"].tolist() == ["0", "2", "1"]
    with pytest.raises(tenfold.TenfoldError, match="another form"):
        tenfold.predict(path, toy_graphs(2)[0])


def test_tables_with_gaps_repeats_or_nothing_readable_keep_their_rows(command):
    path = fit("wl", "hit")
    assert tenfold.predict(path, pd.DataFrame({"SMILES": ["CCO", None]}))["problem"].tolist() == ["", REJECTED]
    write_rows("new.csv", [["id", "smiles"], ["a", "xx"], ["a", "yy"]])
    assert tenfold.predict(path, "new.csv")[["id", "problem"]].to_numpy().tolist() == [["a", REJECTED]] * 2
    assert command("predict", path, "new.csv", "--smiles", "typo")[0] == 2
