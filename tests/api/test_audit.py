import json
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from helpers import predictions, run
from toys import as_networkx, labelled, mutag, packed, write_tu

import tenfold
from tenfold.data.twins import twin_groups


def hashes(graphs):
    return [nx.weisfeiler_lehman_graph_hash(graph, node_attr="label", iterations=30) for graph in graphs]


def partition(keys):
    return sorted([n for n, other in enumerate(keys) if other == key] for key in set(keys))


def test_twins_equal_those_of_networkx():
    small = [labelled(nx.gnp_random_graph(5, 0.5, seed=seed)) for seed in range(80)]
    graphs = small + as_networkx(mutag().task.graphs)
    assert partition(twin_groups(packed(graphs)).tolist()) == partition(hashes(graphs))


def test_twins_need_not_be_isomorphic_and_may_part_late():
    def marked_path(place):
        return labelled(nx.path_graph(60), [int(node == place) for node in range(60)])

    triangles = nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3))
    graphs = [nx.cycle_graph(6), triangles, marked_path(28), marked_path(31), marked_path(29)]
    assert partition(twin_groups(packed(graphs)).tolist()) == [[0, 1], [2, 3], [4]]


@pytest.fixture
def twins():
    """Thirty distinct paths, then six stars of one class, then four cycles of which one has another class."""
    graphs = [nx.path_graph(n) for n in range(4, 34)] + [nx.star_graph(5)] * 6 + [nx.cycle_graph(5)] * 4
    y = [n >= 15 for n in range(30)] + [0] * 6 + [1, 1, 1, 0]
    return {"dataset": "tu", "dataset.path": str(write_tu("TWINS", graphs, np.array(y, int)))}


def test_the_audit(twins, command):
    status, out, _ = command("data", *(f"{key}={value}" for key, value in twins.items()), "--format", "json")
    (found,) = json.loads(out)["datasets"]
    assert status == 0
    assert (found["graphs"], found["classes"], found["majority"]) == (40, {"0": 22, "1": 18}, 55)
    assert (found["nodes"], found["edges"]) == ([4, 611 / 40, 33], [3, 575 / 40, 32])
    assert [found[key] for key in ("with_twin", "twin_groups", "conflicting", "ceiling")] == [10, 2, 4, 97.5]
    assert found["test_with_twin_in_training"] == 10
    assert "4 (10.0%)" in str(tenfold.audit(overrides=twins)[0])


def test_scores_without_twins_count_only_new_test_graphs():
    dataset, (cell,) = mutag(), run("wl", {"dataset": "mutag"})
    names, expected = np.array(hashes(as_networkx(dataset.task.graphs))), []
    for fold, result in zip(dataset.folds, cell.folds, strict=True):
        seen = Counter(names[fold.known])
        right = predictions(result)[0].argmax(1) == dataset.task.y[fold.test]
        expected.append(
            100 * np.mean([hit for hit, name in zip(right, names[fold.test], strict=True) if not seen[name]])
        )
    table = json.loads(tenfold.table(format="json", without_twins=True))
    assert table["cells"][0]["scores"] == pytest.approx(expected)
    assert "no twin in training" in table["caption"]


def test_a_fold_of_nothing_but_twins_leaves_no_mean():
    graphs = [nx.path_graph(4), nx.cycle_graph(4)] * 10
    run("wl", {"dataset": "tu", "dataset.path": write_tu("SAME", graphs, np.arange(20) % 2)})
    (cell,) = json.loads(tenfold.table(format="json", without_twins=True))["cells"]
    assert (cell["status"], cell["mean"]) == ("incomplete", None)
