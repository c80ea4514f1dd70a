import shutil
import tempfile
import zipfile
from importlib.util import find_spec
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from built_in import models_of
from helpers import run
from hypothesis import given
from hypothesis import strategies as st
from toys import mutag, packed, renumbered, toy_graphs, write_tu

from tenfold.core.errors import ConfigError, DataError
from tenfold.data.dataset import load_dataset
from tenfold.data.packed import load_packed
from tenfold.data.spec import DatasetSpec
from tenfold.data.tu import TUReader


def read(path, features="auto"):
    spec = DatasetSpec(features=features)
    return load_packed(TUReader(Path(path), spec), spec)


def content(path):
    found = read(path)
    return found.graphs.fingerprint, found.y.tolist(), found.targets


@pytest.fixture
def folder(tmp_path):
    return write_tu(tmp_path / "TOY", *toy_graphs(12))


def test_mutag_equals_pygs_reading(tmp_path):
    from torch_geometric.io import read_tu_data

    source = Path(find_spec("grakel").origin).parent / "tests/data/MUTAG"
    data, slices, _ = read_tu_data(str(source), "MUTAG")
    task = mutag().task
    assert np.array_equal(task.graphs.node_ptr, slices["x"])
    for ours, theirs in [(task.graphs.x, data.x), (task.graphs.edges, data.edge_index), (task.y, data.y)]:
        assert np.array_equal(ours, theirs)
    assert np.array_equal(task.graphs.edge_attr, data.edge_attr)
    assert (task.targets.classes[0], round(task.majority_score, 1)) == (("-1", "1"), 66.5)


@given(st.integers(2, 12), st.integers(0, 999))
def test_what_is_written_is_read_back(count, seed):
    graphs, y = toy_graphs(count, seed)
    with tempfile.TemporaryDirectory() as temporary:
        task = read(write_tu(Path(temporary, "R"), graphs, y))
    expected = packed(graphs)
    assert task.y.tolist() == y.tolist()
    for name in ("node_ptr", "edge_ptr", "edges", "node_labels"):
        assert np.array_equal(getattr(task.graphs, name), getattr(expected, name))


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.rstrip("\n"),
        lambda text: "\n" + text.replace("\n", "\n\n", 2) + "  \n",
        lambda text: text.replace(", ", ","),
        lambda text: text.replace("\n", " \n"),
        lambda text: text.replace("\n", ".0\n"),
        lambda text: text.replace(", ", ";").replace("\n", ",0\n"),
        lambda text: text.replace(", ", "\t"),
    ],
    ids=[
        "BOM",
        "CRLF",
        "no final newline",
        "blank lines",
        "no spaces",
        "trailing spaces",
        "floats",
        "semicolons",
        "tabs",
    ],
)
def test_files_as_people_save_them_read_like_clean_ones(folder, resave):
    clean = content(folder)
    for file in folder.iterdir():
        file.write_bytes(resave(file.read_text()).encode())
    assert content(folder) == clean


@pytest.mark.parametrize("prefix", ["TOY/", "TOY//", "", "download/TOY/raw/"])
def test_a_zip_reads_like_its_folder(folder, prefix):
    with zipfile.ZipFile("é, x.zip", "w", zipfile.ZIP_LZMA) as archive:
        for file in folder.iterdir():
            archive.writestr(prefix + file.name, file.read_bytes())
            archive.writestr(f"__MACOSX/{prefix}._{file.name}", b"\0\5")
    assert content("é, x.zip") == content(folder)


def test_content_is_blind_to_node_order_but_not_to_an_edge_or_a_class():
    graphs, y = toy_graphs(12)
    first = read(write_tu("A", graphs, y)).content
    assert read(write_tu("B", [renumbered(graph, 1) for graph in graphs], y)).content == first
    assert read(write_tu("C", graphs, [1, *y[1:]])).content != first
    graphs[5].remove_edge(*next(iter(graphs[5].edges)))
    assert read(write_tu("D", graphs, y)).content != first


def test_features(folder):
    graphs, _ = toy_graphs(12)
    degrees = [graph.degree[node] for graph in graphs for node in sorted(graph)]
    (folder / "TOY_node_attributes.txt").write_text("".join(f"{degree}, -0.5\n" for degree in degrees))
    one_hot = packed(graphs).x[:, :3]
    assert np.array_equal(read(folder).graphs.x, np.column_stack([one_hot, degrees, [-0.5] * len(degrees)]))
    assert np.array_equal(read(folder, "labels").graphs.x, one_hot)
    assert read(folder, "degree").graphs.x.ravel().tolist() == degrees
    assert read(folder, "constant").graphs.x.ravel().tolist() == [1] * len(degrees)

    (folder / "TOY_node_attributes.txt").unlink()
    (folder / "TOY_node_labels.txt").unlink()
    assert read(folder).encoding.features == "degree"
    assert set(read(folder).graphs.node_labels) == {0}
    with pytest.raises(ConfigError, match="has no node labels"):
        read(folder, "labels")


@pytest.mark.parametrize(
    ("part", "line", "message"),
    [
        ("A", "1, 100", r"TOY_A.txt .* line 3 .* two different graphs"),
        ("A", "0, 1", r"TOY_A.txt .* line 3 .* node ids run from 1"),
        ("A", "1; 2", r"TOY_A.txt .* line 3 .* 2 whole numbers"),
        ("node_labels", "NaN", r"TOY_node_labels.txt .* line 3 .* whole number"),
        ("node_labels", "1", r"TOY_node_labels.txt .* rows, but TOY_graph_indicator.txt has"),
        ("graph_indicator", "99", r"line 3 .* graph ids run from 1 to 12"),
        ("graph_labels", "1", r"has 13 labels, but the graph indicator ends at graph 12"),
        ("graph_labels", "NaN", r"TOY_graph_labels.txt .* line 3: 'NaN' .* is no value"),
    ],
)
def test_a_bad_line_is_named(folder, part, line, message):
    file = folder / f"TOY_{part}.txt"
    file.write_text(file.read_text().replace("\n", f"\n\n{line}\n", 1))
    with pytest.raises(DataError, match=message):
        read(folder)


def test_a_damaged_cache_is_rebuilt(folder):
    first = read(folder)
    fingerprint, damaged = content(folder), first.graphs.folder / "x.npy"
    np.save("other.npy", np.zeros_like(first.graphs.x))
    shutil.move("other.npy", damaged)
    assert content(folder) == fingerprint


def test_a_known_dataset_is_verified_by_content(folder):
    with pytest.raises(DataError, match="is not the published TOY"):
        load_dataset(DatasetSpec(name="TOY", path=str(folder), expect={"graphs": 12, "content": "0" * 32}))


@given(st.data())
def test_odd_datasets_are_read_back(data):
    """Graphs without nodes or edges, edges once or twice, self-loops, labels with gaps, several labels, attributes."""
    sizes = np.array([*data.draw(st.lists(st.integers(0, 5), min_size=1, max_size=8)), 1])
    random, nodes = np.random.RandomState(data.draw(st.integers(0, 999))), sizes.sum()
    graph = np.repeat(np.arange(len(sizes)), sizes)
    listed = (graph[:, None] == graph) & (random.rand(nodes, nodes) < 0.3)
    labels, attributes = random.choice([-3, 0, 10**12], (nodes, 2)), random.randn(nodes, 2).astype(np.float32)
    y = random.rand(len(sizes), 1)
    parts = {"A": np.argwhere(listed) + 1, "graph_indicator": graph[:, None] + 1, "graph_attributes": y}
    parts |= {"node_attributes": attributes} | ({"node_labels": labels} if data.draw(st.booleans()) else {})
    with tempfile.TemporaryDirectory() as folder:
        for part, rows in parts.items():
            Path(folder, f"R_{part}.txt").write_text("".join(", ".join(map(repr, row)) + "\n" for row in rows.tolist()))
        found = read(folder)
    assert (found.targets.kind, found.y.tolist(), found.graphs.sizes.tolist()) == (
        "regression",
        y.tolist(),
        sizes.tolist(),
    )
    assert np.array_equal(found.graphs.edge_index().T, np.argwhere((listed | listed.T) & ~np.eye(nodes, dtype=bool)))
    assert np.array_equal(found.graphs.x[:, -2:], attributes)
    assert any("self-loop" in warning for warning in found.warnings) == listed.diagonal().any()
    alike = (labels[:, None] == labels).all(axis=2) | ("node_labels" not in parts)
    assert np.array_equal(found.graphs.node_labels[:, None] == found.graphs.node_labels, alike)


@pytest.mark.slow
def test_every_model_runs_with_empty_graphs_and_a_class_of_one(caplog):
    graphs, y = toy_graphs(22)
    graphs[3:5], y[7] = [nx.empty_graph(0), nx.empty_graph(3)], 5
    models = [name for name in models_of("graphs") if name != "ecfp-rf"]
    short = {"budget.max_epochs": 1, "budget.candidates": 1, "protocol.repeats": 1}
    cells = run(models, {"dataset": "tu", "dataset.path": write_tu("ODD", graphs, y)} | short)
    assert [cell.model for cell in cells if cell.status != "complete"] == []
    assert "1 graph without nodes" in caplog.text
    assert "class 5 has a single member" in caplog.text


def test_input_past_the_limits_is_refused(folder, monkeypatch):
    nodes = len((folder / "TOY_node_labels.txt").read_text().split())
    (folder / "TOY_node_labels.txt").write_text("".join(f"{node}\n" for node in range(nodes)))
    monkeypatch.setattr("tenfold.data.features.WIDEST", nodes - 1)
    with pytest.raises(DataError, match=f"labels take {nodes} values"):
        read(folder)
    monkeypatch.setattr("tenfold.data.archive.LARGEST", 1000)
    with pytest.raises(DataError, match="unpacks to over"):
        read(shutil.make_archive("big", "zip", folder))
