import os
import pickle
import shutil
import threading
from collections import defaultdict
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pytest
from helpers import plan, run
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from toys import community, one_graph, write_rows

import tenfold
from tenfold.core.errors import DataError, TenfoldError
from tenfold.data.edge_list import read_edge_list
from tenfold.data.one_graph import load_one_graph
from tenfold.data.planetoid import read_planetoid
from tenfold.data.spec import DatasetSpec


@pytest.fixture
def planetoid():
    """Named CiteSeer for PyG's sake, and like it with gaps among the test nodes, repeats and self-loops."""
    random, folder = np.random.RandomState(0), Path("site")
    x, y = (random.rand(600, 9) < 0.3).astype(np.float32), np.eye(3, dtype=np.int32)[random.randint(3, size=600)]
    test = random.permutation(np.setdiff1d(np.arange(560, 600), [570, 581]))
    graph = defaultdict(list, {v: [] for v in range(600)})
    for u, v in [*random.randint(600, size=(900, 2)).tolist(), (5, 5), (1, 2), (1, 2)]:
        graph[u].append(v), graph[v].append(u)
    rows = {"": np.arange(20), "all": np.arange(560), "t": test}
    parts = {f"{p}x": sparse.csr_matrix(x[r]) for p, r in rows.items()} | {f"{p}y": y[r] for p, r in rows.items()}
    folder.mkdir()
    for part, content in (parts | {"graph": graph}).items():
        (folder / f"ind.citeseer.{part}").write_bytes(pickle.dumps(content, protocol=4))
    np.savetxt(folder / "ind.citeseer.test.index", test, "%d")
    return DatasetSpec(reader="planetoid", path=str(folder))


def test_planetoid_reads_as_pyg_reads_it(planetoid):
    from torch_geometric.io import read_planetoid_data

    theirs, ours = read_planetoid_data("site", "citeseer"), load_one_graph(planetoid, "nodes")
    nodes = np.array([*map(int, ours.ids), 570, 581])
    assert_allclose(ours.task.graphs.x, (theirs.x / theirs.x.sum(1, keepdim=True).clamp(min=1))[nodes])
    assert_array_equal(ours.task.y, theirs.y[nodes[:-2]])
    assert sorted(nodes[ours.task.graphs.edges].T.tolist()) == sorted(theirs.edge_index.T.tolist())
    for part, mask in {"train": theirs.train_mask, "valid": theirs.val_mask, "test": theirs.test_mask}.items():
        assert_array_equal(nodes[getattr(ours.folds[0], part)], np.flatnonzero(mask))
    assert_array_equal(load_one_graph(planetoid, "links").task.graphs.x, theirs.x)


class Runs:
    def __reduce__(self):
        return os.mkdir, ("ran",)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pickle.dumps(Runs()), "mkdir, and only arrays"),
        (pickle.dumps(np.array([[]], object)), "only numbers"),
        (b"<html>", "Cannot read"),
    ],
)
def test_a_pickle_may_hold_only_arrays(planetoid, content, cause):
    Path("site/ind.citeseer.ally").write_bytes(content)
    with pytest.raises(DataError, match=cause):
        read_planetoid(planetoid)
    assert not Path("ran").exists()


def test_planetoid_is_downloaded_verified_and_assessed_over_seeds(planetoid, monkeypatch):
    monkeypatch.setenv("TENFOLD_DATA", "data")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory="site")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        overrides = {"dataset": "citeseer", "dataset.url": f"http://127.0.0.1:{server.server_port}"}
        with pytest.raises(DataError, match="is not the published CiteSeer"):
            run("gcn", overrides)
        server.shutdown()
    (cell,) = run("gcn", overrides | {"dataset.verify": False})
    assert (cell.over, len(set(cell.scores)) > 1, cell.fold_origin) == ("seeds", True, "the Planetoid split")
    assert "70.3 [1], not comparable" in tenfold.table(published=True)


def test_a_copy_without_features_gives_the_starred_rows(planetoid, monkeypatch):
    monkeypatch.setenv("TENFOLD_DATA", "data")
    shutil.copytree("site", "data/planetoid/CiteSeer-no-features", ignore=shutil.ignore_patterns("*[.tl]x"))
    (cell,) = run("gae", {"dataset": "citeseer", "dataset.verify": False, "protocol.splits": 2})
    assert (cell.inputs, cell.notes) == ("structure only", ["the nodes had no features"])
    assert all(figure in tenfold.table(published=True) for figure in ("78.7", "84.1"))


def edges_in(text, **keys):
    Path("e.csv").write_text(text, newline="")
    graph = read_edge_list(DatasetSpec(reader="edges", path="e.csv", **keys), needs_targets=False)
    return [(graph.nodes[u], graph.nodes[v]) for u, v in graph.pairs]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("source,target\nZoë Li,007\n007,NA\n", {}),
        ("\ufeffMy graph;;\r\n\r\nWeight; TO ;From\r\n0,5;007;Zoe\u0308 Li\r\n;;\r\n1;NA; 007", {}),
        (',src,dst\n0,"Zoë Li",007\n1,007,NA\n', {}),
        ("# from a crawl\n# FromNodeId\tToNodeId\nZoë Li\t007\n007\tNA\n", {}),
        ('"Zoë Li" 007\n007  NA\n', {}),
        ("id,from_user,to_user\n1,Zoë Li,007\n2,007,NA\n", {}),
        ("source,from,to\nweb,Zoë Li,007\nweb,007,NA\n", {}),
        ("person,friend\nZoë Li,007\n007,NA\n", {"header": True}),
        ("year,friend,person\n1,007,Zoë Li\n2,NA,007\n", {"ends": ["Person", "friend"]}),
    ],
)
def test_an_edge_list_reads_as_people_save_it_with_names_as_written(text, keys):
    assert edges_in(text, **keys) == [("Zoë Li", "007"), ("007", "NA")]


def test_networkxs_attributes_and_names_like_comments_are_no_trouble():
    assert edges_in("a b {'weight': 4, 'c': 2}\nb c {}\n") == [("a", "b"), ("b", "c")]
    assert edges_in("#a,#b\n#b,#c\n") == [("#a", "#b"), ("#b", "#c")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("person,friend\na,b\nb,c\n", "line 1 .* may be a header or an edge"),
        ("source,target\na,b\nc,\n", "line 3: '' in 'target' names no node"),
        ("source,target\na,b\nSmith, Ann,b\n", "line 3 has 3 fields"),
        ("0,1\na,b\nb,c\n", "may be a header or an edge"),
        ("source,target\n1,2.0\n2,3.0\n", "has the nodes '2' and '2.0'"),
        ("source,target\n", "has no edges"),
        ("", "is empty"),
    ],
)
def test_a_doubtful_edge_list_names_its_line(text, message):
    with pytest.raises(DataError, match=message):
        edges_in(text)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (None, r"edges.csv, line \d+: the node 'n 4' is not in .*nodes.csv"),
        (["n 3", "p", 1, 2, 3], "line 6: the node 'n 3' is listed twice"),
        (["n 4", "p", 1, "", 3], "line 6: '' in 'b' is no value"),
    ],
)
def test_a_faulty_table_of_nodes_names_the_node(row, message):
    edges, nodes = community()
    nodes[5:6] = [row] if row else []
    with pytest.raises(TenfoldError, match=message):
        plan("gcn", **one_graph(edges, nodes))


def test_words_that_repeat_are_one_hot_and_other_text_is_named_as_unread():
    edges, nodes = community()
    nodes = [["node", "class", "town", "bio", "age"]] + [
        [r[0], r[1], "ab"[n % 2], f"bio {n}x", f"{n},5"] for n, r in enumerate(nodes[1:])
    ]
    overrides = one_graph(edges)
    write_rows("nodes.csv", nodes, ";")
    dataset = plan("gcn", **overrides, **{"dataset.features": "attributes"}).dataset
    assert dataset.task.graphs.x[:2].tolist() == [[1, 0, 0.5], [0, 1, 1.5]]
    assert "the features are 'town' and 'age'" in dataset.warnings[0] and "not read: 'bio'" in dataset.warnings[1]
    assert f"edges{' ' * 34}{len(edges) - 1}\n" in str(tenfold.audit(overrides=overrides)[0])


def test_ids_and_gephis_label_are_neither_features_nor_the_target_and_like_named_columns_both_count():
    edges, nodes = community()
    rows = [[name, f"Dr {name}", team, "pqr".index(team), a, b] for name, team, a, b, _ in nodes[1:]]
    overrides = one_graph(edges, [["Id", "Label", "class", "class_id", "a", "a"], *rows])
    task = plan("gcn", **overrides, **{"dataset.features": "attributes"}).dataset.task
    assert task.targets.names == ("class",)
    assert_allclose(task.graphs.x, [row[4:] for row in rows], atol=1e-6)
    with pytest.raises(DataError, match="starts with the node 'n 0'"):
        plan("gcn", **one_graph(edges, nodes[1:]))
