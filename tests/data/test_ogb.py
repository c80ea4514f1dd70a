import gzip
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import dataset_of, plan, predictions, run
from numpy.testing import assert_array_equal
from toys import assay, ogb_assay, write_rows

import tenfold
from tenfold.learners.neural.recipe import Recipe

ODD = [
    "C[C@H](N)C(=O)O",
    "F/C=C/F",
    "F/C=C\\F",
    "[Na+].[Cl-]",
    "[CH3]",
    "C#N",
    "F[S](F)(F)(F)(F)F",
    "*C",
    "[U+6]",
    "N->[Pt]",
]


def assert_equals_ogbs(graphs, expected):
    for index, theirs in enumerate(expected):
        ours, order = graphs.take([index]), np.lexsort(theirs["edge_index"][::-1])
        assert_array_equal(ours.x, theirs["node_feat"])
        assert_array_equal(ours.edges, theirs["edge_index"][:, order])
        assert_array_equal(ours.edge_attr, theirs["edge_feat"][order])


def test_graphs_equal_those_that_ogb_reads():
    from ogb.io.read_graph_raw import read_csv_graph_raw

    dataset = dataset_of(ogb_assay())
    assert_equals_ogbs(dataset.task.graphs, read_csv_graph_raw("mol/raw", add_inverse_edge=True))
    assert dataset.folds[0].test.tolist() == list(range(1, 90, 5))
    assert np.isnan(dataset.task.y).sum(axis=0).tolist() == [0, 13]


def test_molecules_are_featurised_as_by_ogb():
    from ogb.utils import smiles2graph
    from ogb.utils.features import get_atom_feature_dims, get_bond_feature_dims

    rows = [*assay(), *([smiles, smiles, "0", "1"] for smiles in ODD)]
    graphs = dataset_of(write_rows("a.csv", rows) | {"dataset.targets": "value"}).task.graphs
    assert_equals_ogbs(graphs, [smiles2graph(row[1]) for row in rows[1:]])
    assert graphs.categories.tolist() == get_atom_feature_dims()
    assert graphs.edge_categories.tolist() == get_bond_feature_dims()


def test_a_zip_and_resaved_files_read_alike():
    overrides = ogb_assay()
    clean = dataset_of(overrides).task.fingerprint
    for file in Path("mol").rglob("*.gz"):
        text = gzip.decompress(file.read_bytes()).decode().replace(",", ";").replace(".", ",").replace("\n", "\r\n")
        file.with_suffix("").write_bytes(("\ufeff" + text.removesuffix("\r\n")).encode())
        file.unlink()
    assert dataset_of(overrides).task.fingerprint == clean
    assert (
        dataset_of(overrides | {"dataset.path": shutil.make_archive("é, x", "zip", ".", "mol")}).task.fingerprint
        == clean
    )


@pytest.mark.parametrize(
    ("file", "line", "told"),
    [
        ("raw/edge", "0,99", "edge.csv.gz .* line 1 .* leaves its graph"),
        ("raw/node-feat", "119,0,0,0,0,0,0,0,0", "node-feat.csv.gz .* line 1 .* features lie below"),
        ("raw/num-node-list", "2000000000", "node-feat.csv.gz .* rows, but num-node-list adds up to"),
        ("split/scaffold/test", "0", "test.csv.gz .* line 1 .* twice"),
    ],
)
def test_a_bad_line_is_named(file, line, told):
    overrides, path = ogb_assay(), Path(f"mol/{file}.csv.gz")
    path.write_bytes(gzip.compress(line.encode() + b"\n" + gzip.decompress(path.read_bytes()).partition(b"\n")[2]))
    with pytest.raises(tenfold.TenfoldError, match=told):
        dataset_of(overrides)


@pytest.mark.parametrize(("model", "count"), [("gcn-ogb", 527_701), ("gin-ogb", 1_885_206)])
def test_the_baselines_have_ogbs_parameter_counts(model, count):
    overrides = ogb_assay(y=np.arange(90) // 15 % 2)
    planned = plan(model, overrides.pop("dataset"), **overrides)
    network = Recipe(**planned.candidates[0]).new_network(planned.dataset.task.problem, 0)
    # OGB published its counts when chirality had four values. It now has five.
    assert sum(parameter.numel() for parameter in network.parameters()) == count + 300


@pytest.mark.parametrize("model", ["gin-ogb", "wlhn", "wl"])
def test_a_cell_is_ten_seeds_on_the_shipped_split_scored_as_by_ogb(model):
    from ogb.graphproppred import Evaluator

    overrides = ogb_assay()
    (cell,) = run(model, overrides | {"budget.max_epochs": 3})
    evaluator, truth = Evaluator("ogbg-molclintox"), dataset_of(overrides).task.y[1::5]
    expected = [
        100 * evaluator.eval({"y_true": truth, "y_pred": predictions(seed)[0]})["rocauc"] for seed in cell.folds
    ]
    assert (cell.protocol, cell.metric, len(cell.scores)) == ("ogb", "roc_auc", 10)
    assert cell.scores == pytest.approx(expected)
    assert cell.std == pytest.approx(np.std(expected, ddof=1))
    assert len({seed.trials[0] for seed in cell.folds}) == (1 if model == "wl" else 10)


def test_test_labels_change_no_prediction():
    y = np.array([[float(row[3])] for row in assay()[1:]])
    changed = np.where(np.arange(90)[:, None] % 5 == 1, -y, y)
    short = {"budget.max_epochs": 2, "protocol.seeds": 2}
    true, false = (
        run(["wlhn", "wl"], ogb_assay(name, labels) | short, runs_dir=f"r{name}")
        for name, labels in (("a", y), ("b", changed))
    )
    for a, b in zip(true, false, strict=True):
        assert_array_equal(predictions(a.folds[0], "ra"), predictions(b.folds[0], "rb"))
        assert a.mean < 10 < b.mean


def test_two_kernels_on_one_split_get_no_verdict():
    (found,) = tenfold.compare("wl", "gr", run(["wl", "gr"], ogb_assay()))
    assert (found.verdict, found.commands) == ("none", ())
