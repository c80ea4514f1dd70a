import base64
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from built_in import models_of
from helpers import plan, run, user_model
from numpy.testing import assert_array_equal
from oracles import assert_resumes
from sklearn.metrics import normalized_mutual_info_score
from toys import community, one_graph

import tenfold
from tenfold.core.errors import ConfigError
from tenfold.protocols.node import Node


def final_runs(planned, task, fold, folds):
    """Drives one fold by hand, as if the dataset had that many."""
    learner = planned.study.learner
    protocol = Node(seeds=2).on(1) if folds == 1 else Node(repeats=1).on(folds)
    rounds, answers = protocol.assess(task, [fold], planned.candidates, 0, learner.traits), None
    try:
        while True:
            answers = [[learner.fit([trial])[0] for trial in row] for row in rounds.send(answers)]
    except StopIteration as end:
        return end.value[0]


@pytest.mark.parametrize("folds", [1, 10])
@pytest.mark.parametrize("model", models_of("nodes"))
def test_changing_test_labels_changes_no_prediction(model, folds):
    planned = plan(model, **one_graph(), protocol="node", budget="quick", **{"budget.max_epochs": 20})
    task, fold = planned.dataset.task, planned.dataset.folds[0]
    shifted = replace(task, y=(task.y + np.isin(np.arange(len(task.y)), fold.test)) % 3)
    honest, changed = (final_runs(planned, each, fold, folds) for each in (task, shifted))
    assert_array_equal(changed.finals[0].predictions, honest.finals[0].predictions)
    assert honest.scores[0] > changed.scores[0]


def test_the_label_column_is_no_feature_and_unlabelled_nodes_still_pass_messages():
    edges, nodes = community()
    for row in nodes[1::3]:
        row[1] = ""
    expected = plan("gcn", **one_graph(edges, nodes)).dataset
    assert expected.ids == [row[0] for row in nodes[1:] if row[1]]
    graph = expected.task.graphs
    assert (graph.x.shape, graph.edges.shape[1]) == ((90, 3), 2 * len(edges[1:]))
    assert {expected.ids[u] for u in graph.edges[1][graph.edges[0] == 0] if u < 60} == {
        other for edge in edges if "n 1" in edge for other in edge if other != "n 1" and other in expected.ids
    }
    nodes[2][1] = "r"
    assert plan("gcn", **one_graph(edges, nodes)).dataset.task.graphs.fingerprint == graph.fingerprint


def test_a_gcn_beats_the_features_alone_and_the_gate_keeps_its_files():
    cells = run(["gcn", "baseline"], one_graph() | {"protocol.repeats": 1})
    assert [(len(cell.scores), cell.level, cell.over) for cell in cells] == [(10, "nodes", "folds")] * 2
    assert cells[0].mean > cells[1].mean + 10 > cells[1].majority + 20

    options = {"workers": 0, "protocol": "node", "overrides": one_graph() | {"protocol.repeats": 1}}
    assert tenfold.update_baseline("gate.json", model="spectral", **options).passed
    assert '"./nodes.csv"' in Path("gate.json").read_text()
    assert tenfold.check("gate.json", workers=0).passed


def test_nmi_implies_k_means_and_the_report_draws_the_embedding_by_class():
    edges, nodes = community()
    nodes = [[cell if cell != "p" else "_<b>$p$" for cell in row] for row in nodes]
    overrides = one_graph(edges, nodes) | {"model.embedding.width": 2, "protocol.repeats": 1}
    (cell,) = run("spectral", overrides, protocol="node", metric="nmi")
    rows = tenfold.held_out().query("fold == 1")
    assert cell.notes == ["clustered by k-means"]
    assert cell.scores[0] == pytest.approx(100 * normalized_mutual_info_score(rows["true"], rows["predicted"]))
    assert cell.mean > 90
    (image,) = re.findall(r'base64,([^"]*)" alt="Node embeddings', tenfold.table(format="html"))
    assert all(f" {name}</text>" in base64.b64decode(image).decode() for name in ("_&lt;b&gt;$p$", "q", "r"))


def test_nodes_may_have_values_to_regress():
    edges, nodes = community()
    nodes[1:] = [[name, 100.5 + 10 * "pqr".index(label), *rest] for name, label, *rest in nodes[1:]]
    overrides = one_graph(edges, nodes) | {"protocol.repeats": 1, "dataset.task": "regression"}
    assert all(c.mean < 0.8 * c.majority for c in run(["gcn", "spectral"], overrides, protocol="node"))


def test_a_network_that_pools_its_nodes_is_refused_before_training():
    user_model("mine", "", "{learner: neural, runs_on: [nodes], network: {_target_: MODULE.Pooled}}").write_text(
        "from tenfold.models.baselines import DeepMultisets\n"
        "class Pooled(DeepMultisets):\n"
        "    def __init__(self, d_in, d_out): super().__init__(d_in, d_out, width=4)\n"
    )
    with pytest.raises(ConfigError, match=r"shape \[1, 3\], but predicting nodes needs \[90, 3\]"):
        run("mine", one_graph(), config_dir="my_conf")


@pytest.mark.parametrize("model", ["gat", "vgae"])
def test_an_interrupted_training_goes_on_to_the_same_end(model):
    planned = plan(model, **one_graph(), budget="quick", **{"budget.max_epochs": 6})
    trial = replace(next(planned.study.rounds)[0][0], predict=planned.dataset.task.unlabelled(np.arange(5)))
    assert_resumes(lambda monitor: planned.study.learner.fit([trial], monitor=monitor))


def test_a_pre_transform_may_not_remove_nodes():
    edges, nodes = community()
    overrides = one_graph(edges, [*nodes, ["alone", "p", 0, 0, 0]])
    with pytest.raises(ConfigError, match="changes the number of nodes"):
        plan("gcn", **overrides, **{"model.pre_transform._target_": "torch_geometric.transforms.RemoveIsolatedNodes"})
