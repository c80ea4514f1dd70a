from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import torch
from helpers import dataset_of, plan, run
from numpy.testing import assert_array_equal
from torch_geometric.data import Data, InMemoryDataset
from toys import mutag, toy_graphs, write_tu

import tenfold
from tenfold.learners.neural.batches import cut

QUICK = {"budget": "quick", "workers": 0, "tracking": "none", "overrides": {"budget.max_epochs": 2}}


def as_data(task):
    singles = (cut(task.graphs, np.array([index])) for index in range(len(task.y)))
    return [Data(g.x, g.edge_index, g.edge_attr, torch.tensor([y])) for g, y in zip(singles, task.y, strict=True)]


def read(graphs, *arguments, **options):
    return dataset_of({"dataset": "graphs", "dataset.path": tenfold.from_graphs(graphs, *arguments, **options).path})


def test_a_pyg_dataset_and_a_list_score_like_the_files():
    class Mutag(InMemoryDataset):
        def __init__(self):
            super().__init__()
            self.data, self.slices = self.collate(as_data(mutag().task))

    expected = [cell.scores for cell in tenfold.run("mutag", ["wl", "gin"], **QUICK)]
    for graphs in (Mutag(), list(Mutag())):
        assert [cell.scores for cell in tenfold.run(graphs, ["wl", "gin"], **QUICK)] == expected


def test_networkx_graphs_with_any_names_score_like_the_files():
    graphs, y = toy_graphs(40)
    (expected,) = run("wl", {"dataset": "tu", "dataset.path": write_tu("TOY", graphs, y)})
    named = [nx.relabel_nodes(graph, lambda node: f"n{node}") for graph in graphs]
    for graph, label in zip(named, y, strict=True):
        graph.graph["y"] = ["ill", "well"][label]
        nx.set_node_attributes(graph, {node: "CNO"[kind] for node, kind in graph.nodes(data="label")}, "label")
    assert tenfold.run(named, "wl", **QUICK)[0].scores == expected.scores


def test_positions_reach_the_batch_and_groups_bind_the_folds():
    graphs = as_data(mutag().task)
    for graph in graphs:
        graph.pos, graph.mass = torch.rand(graph.num_nodes, 3), torch.rand(1, 2)
    dataset = read(graphs, np.arange(188) / 7, groups=np.arange(188) // 10, name="mine")
    batch = cut(dataset.task.graphs, np.array([3, 1]))
    assert_array_equal(batch.pos, torch.cat([graphs[3].pos, graphs[1].pos]))
    assert_array_equal(batch.mass, torch.cat([graphs[3].mass, graphs[1].mass]))
    assert (dataset.name, dataset.task.metric.name) == ("mine", "rmse")
    assert all(not set(fold.test // 10) & set(fold.known // 10) for fold in dataset.folds)


def test_weights_that_a_model_ignores_are_named(caplog):
    graphs, y = toy_graphs(40)
    nx.set_edge_attributes(graphs[0], 2.5, "weight")
    read(graphs, y)
    assert "has edge attributes (such as weights), which wl ignores" in caplog.text


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda graph: graph.x.fill_(np.nan), "Graph 4: x needs .* finite"),
        (lambda graph: graph.edge_index.add_(99), "Graph 4: edge_index"),
        (lambda graph: delattr(graph, "y"), "Graph 4 has no `y`"),
    ],
)
def test_a_bad_graph_is_named(spoil, told):
    graphs = as_data(mutag().task)
    spoil(graphs[4])
    with pytest.raises(tenfold.TenfoldError, match=told):
        read(graphs)


def test_targets_keep_their_names_and_odd_input_is_refused():
    import pandas as pd

    graphs = [nx.path_graph(3 + n % 4) for n in range(20)]
    named = tenfold.from_graphs(graphs, pd.DataFrame({"mass": np.arange(20) / 3, "size": np.arange(20) / 7}))
    assert plan("wl", named).cell.targets == ["mass", "size"]
    Path("precious.csv").write_text("kept")
    for y, path, told in ((dict(enumerate([0, 1] * 10)), None, "mapping"), ([0, 1] * 10, "precious.csv", "exists")):
        with pytest.raises(tenfold.TenfoldError, match=told):
            tenfold.from_graphs(graphs, y, path=path)
    assert Path("precious.csv").read_text() == "kept"


def test_a_file_of_graphs_that_cannot_be_written_or_is_newer_says_so(monkeypatch):
    Path("file").touch()
    with pytest.raises(tenfold.TenfoldError, match=r"Cannot write to .*mine\.npz .* Choose another place"):
        tenfold.from_graphs(*toy_graphs(20), path="file/mine.npz")
    with monkeypatch.context() as later:
        later.setattr("tenfold.data.stored.FORMAT", 2)
        graphs = tenfold.from_graphs(*toy_graphs(20), path="mine.npz")
    with pytest.raises(tenfold.TenfoldError, match="format 2, newer than 1"):
        tenfold.audit(graphs)
