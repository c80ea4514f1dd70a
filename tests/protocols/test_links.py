import json
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from built_in import models_of
from helpers import plan, run, user_model
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.metrics import average_precision_score, roc_auc_score
from toys import community, one_graph

import tenfold
from tenfold.core.errors import ConfigError, DataError
from tenfold.data.links import distinct_edges, split_links
from tenfold.models import node2vec
from tenfold.protocols.link import Link


def as_set(pairs):
    return {tuple(sorted(pair)) for pair in np.asarray(pairs).tolist()}


@given(seed=st.integers(0, 999), density=st.sampled_from([0.15, 0.8]))
def test_a_split_is_85_5_10_with_as_many_true_negatives(seed, density):
    edges = distinct_edges(np.array(nx.gnp_random_graph(30, density, seed=seed).edges))
    pairs, linked, folds = split_links(30, edges, 3, seed)
    assert as_set(pairs[linked]) == as_set(edges)
    assert as_set(pairs[~linked]) <= set(combinations(range(30), 2)) - as_set(edges)
    for fold in folds:
        every = np.concatenate([fold.train, fold.valid, fold.test])
        assert len(set(every)) == len(every)
        assert linked[fold.train].all() and linked[every].sum() == len(edges)
        assert np.bincount(linked[fold.valid]).tolist() == [len(edges) // 20] * 2
        assert np.bincount(linked[fold.test]).tolist() == [len(edges) // 10] * 2
    assert len({fold.test.tobytes() for fold in folds}) == 3


@pytest.mark.parametrize(("graph", "cause"), [(nx.path_graph(9), "too few"), (nx.complete_graph(9), "Nearly every")])
def test_a_graph_that_cannot_be_split_says_why(graph, cause):
    with pytest.raises(DataError, match=cause):
        split_links(9, np.array(graph.edges), 2, 0)


def first_trial(model):
    planned = plan(model, **one_graph(), protocol="link", budget="quick")
    task, fold = planned.dataset.task, planned.dataset.folds[0]
    ((trial,),) = next(Link().assess(task, [fold], planned.candidates[:1], 0, planned.study.learner.traits))
    return planned.study.learner, trial, as_set(task.pairs[fold.train])


@pytest.mark.parametrize("model", ["gae", "vgae"])
def test_only_training_edges_reach_an_encoder_or_the_loss(model, monkeypatch):
    from tenfold.learners.neural import whole_graph
    from tenfold.models.gae import GAE

    learner, trial, train = first_trial(model)
    hidden, loss, of_encoder, of_loss = GAE.hidden, whole_graph.reconstruction_loss, [], []
    monkeypatch.setattr(GAE, "hidden", lambda self, b: of_encoder.append(b.edge_index) or hidden(self, b))
    monkeypatch.setattr(whole_graph, "reconstruction_loss", lambda z, edges: of_loss.append(edges) or loss(z, edges))
    learner.fit([trial])
    assert (len(of_loss), len(of_encoder)) == (30, 61)
    assert all(as_set(edges.T) == train for edges in of_encoder + of_loss)


@pytest.mark.parametrize("model", ["deepwalk", "node2vec"])
def test_walks_follow_only_training_edges(model, monkeypatch):
    learner, trial, train = first_trial(model)
    walk, found = node2vec.random_walks, []
    monkeypatch.setattr(node2vec, "random_walks", lambda *arguments: found.append(walk(*arguments)) or found[0])
    learner.fit([trial])
    steps = np.stack([found[0][:, :-1], found[0][:, 1:]], axis=2).reshape(-1, 2)
    assert as_set(steps[steps[:, 1] >= 0]) == train


@pytest.mark.parametrize("model", models_of("links"))
def test_no_prediction_depends_on_which_held_out_pairs_are_edges(model):
    learner, trial, _ = first_trial(model)
    assert learner.problem.graphs.edges.size == 0
    (expected,) = learner.fit([trial])
    (flipped,) = learner.fit([replace(trial, valid=replace(trial.valid, y=1 - trial.valid.y))])
    assert_array_equal(flipped.predictions, expected.predictions)
    assert flipped.score == pytest.approx(100 - expected.score)


def test_a_cell_has_auc_with_average_precision_beside_it_and_exports_its_pairs():
    cells = run(["vgae", "deepwalk"], one_graph() | {"protocol.splits": 3}, protocol="link")
    assert [(cell.column, cell.metric, len(cell.scores)) for cell in cells] == [("edges links", "roc_auc", 3)] * 2
    assert [cell.inputs for cell in cells] == ["standardised node attributes", "structure only"]
    assert min(cell.mean for cell in cells) > 70

    rows = tenfold.held_out(model="vgae").query("fold == 2")
    edges = {frozenset(edge) for edge in community()[0]}
    truth = [{u, v} in edges for u, v in zip(rows["source"], rows["target"], strict=True)]
    assert (rows["true"] == "yes").tolist() == truth
    precision = cells[0].other_metrics["average_precision"]
    assert 100 * roc_auc_score(truth, rows["probability of yes"]) == pytest.approx(cells[0].scores[1])
    assert 100 * average_precision_score(truth, rows["probability of yes"]) == pytest.approx(precision[1])
    assert f"{np.mean(precision):.1f} ± " in tenfold.table(cells).partition("Protocol: link")[2]
    assert json.loads(tenfold.table(cells, "json"))["cells"][0]["metrics"].keys() == {"average_precision"}
    assert f",{np.mean(precision):.6g}," in tenfold.table(cells, "csv")


def test_a_users_encoder_with_a_pre_transform_sees_each_splits_own_degrees():
    source = """
        import torch
        from torch_geometric.nn import GCNConv

        def with_degree(data):
            data.x = torch.cat([data.x, data.edge_index[0].bincount(minlength=len(data.x))[:, None]], dim=1)
            return data

        class Encoder(torch.nn.Module):
            def __init__(self, d_in):
                super().__init__()
                self.conv = GCNConv(d_in, 8)

            def forward(self, batch):
                assert batch.x[:, -1].sum() == batch.num_edges
                return self.conv(batch.x[:, :-1].repeat(1, 2)[:, :4], batch.edge_index)
    """
    yaml = """
        learner: neural
        runs_on: [links]
        network: {_target_: MODULE.Encoder}
        pre_transform: {_target_: MODULE.with_degree}
    """
    user_model("mine", source, yaml)
    (cell,) = run("mine", one_graph() | {"protocol.splits": 2}, config_dir="my_conf")
    assert cell.mean > 60


@pytest.mark.parametrize(
    ("overrides", "mend"),
    [
        ({"model": "gin"}, "gin predicts graphs, but edges.csv has nodes or links to predict. Try model=gcn"),
        ({"model": "gae", "protocol": "node"}, "Use protocol=link"),
        ({"model": "gcn", "protocol": "errica"}, "Use protocol=node"),
        ({"model": "node2vec"}, "Add protocol=node or protocol=link"),
        ({"model": "gcn", "dataset.nodes": None}, "add dataset.nodes=FILE.csv"),
        ({"model": "gae", "metric": "accuracy"}, "Use metric=roc_auc"),
        ({"model": "gae", "dataset.folds": "stratified"}, "Remove dataset.folds"),
        ({"model": "gae", "model.batch_size": 8}, "model.batch_size is not read"),
        ({"model": "gcn", "protocol.seeds": 3}, "Use protocol.repeats"),
        ({"model": "spectral", "protocol": "link", "model.C": 3}, "Unknown key 'model.C'"),
    ],
)
def test_what_cannot_work_is_refused_while_planning(overrides, mend):
    with pytest.raises(ConfigError, match=mend):
        plan(**one_graph() | overrides)


@pytest.mark.parametrize("overrides", [{"model": "gae"}, {"model": "wmd"}, {"model": "gcn", "protocol": "node"}])
def test_whole_graphs_are_refused_to_the_other_levels(overrides):
    with pytest.raises(ConfigError, match=r"mutag (has|predicts) graphs"):
        plan(**overrides)


def test_the_protocol_is_implied_where_only_one_fits():
    assert [plan(model, **one_graph()).cell.protocol for model in ("gcn", "gae")] == ["node", "link"]
    assert plan("node2vec", **one_graph() | {"dataset.nodes": None}).cell.protocol == "link"


def test_the_command_that_would_earn_a_verdict_keeps_the_splits():
    cells = run(["spectral", "gae"], one_graph() | {"protocol.splits": 2}, protocol="link")
    (comparison,) = tenfold.compare("gae", "spectral", cells)
    assert "budget=standard" in comparison.commands[0] and "protocol.splits=2" in comparison.commands[0]
