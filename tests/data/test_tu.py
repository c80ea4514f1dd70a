import shutil
import tempfile
import zipfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from helpers import mutag, packed, renumbered, toy_graphs, write_tu
from hypothesis import given
from hypothesis import strategies as st

from tenfold.core.errors import ConfigError, DataError
from tenfold.data.dataset import DatasetSpec, load_dataset
from tenfold.data.packed import load_packed
from tenfold.data.tu import TUFiles


def read(path, features="auto"):
    return load_packed(TUFiles(Path(path)), features)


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
    assert (task.classes, round(task.majority_score, 1)) == (("-1", "1"), 66.5)


@given(st.integers(2, 12), st.integers(0, 999))
def test_what_is_written_is_read_back(count, seed):
    graphs, y = toy_graphs(count, seed)
    with tempfile.TemporaryDirectory() as temporary:
        task = read(write_tu(Path(temporary, "R"), graphs, y)).task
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
    ],
    ids=["BOM", "CRLF", "no final newline", "blank lines", "no spaces", "trailing spaces", "floats"],
)
def test_files_as_people_save_them_read_like_clean_ones(folder, resave):
    clean = read(folder).task.fingerprint
    for file in folder.iterdir():
        file.write_bytes(resave(file.read_text()).encode())
    assert read(folder).task.fingerprint == clean


@pytest.mark.parametrize("prefix", ["TOY/", "TOY//", "", "download/TOY/raw/"])
def test_a_zip_reads_like_its_folder(folder, prefix):
    with zipfile.ZipFile("é, x.zip", "w", zipfile.ZIP_LZMA) as archive:
        for file in folder.iterdir():
            archive.writestr(prefix + file.name, file.read_bytes())
            archive.writestr(f"__MACOSX/{prefix}._{file.name}", b"\0\5")
    assert read("é, x.zip").task.fingerprint == read(folder).task.fingerprint


def test_content_is_blind_to_node_order_but_not_to_an_edge_or_a_class():
    graphs, y = toy_graphs(12)
    content = read(write_tu("A", graphs, y)).content
    assert read(write_tu("B", [renumbered(graph, 1) for graph in graphs], y)).content == content
    assert read(write_tu("C", graphs, [1, *y[1:]])).content != content
    graphs[5].remove_edge(*next(iter(graphs[5].edges)))
    assert read(write_tu("D", graphs, y)).content != content


def test_features(folder):
    graphs, _ = toy_graphs(12)
    degrees = [graph.degree[node] for graph in graphs for node in sorted(graph)]
    (folder / "TOY_node_attributes.txt").write_text("".join(f"{degree}, -0.5\n" for degree in degrees))
    one_hot = packed(graphs).x[:, :3]
    assert np.array_equal(read(folder).task.graphs.x, np.column_stack([one_hot, degrees, [-0.5] * len(degrees)]))
    assert np.array_equal(read(folder, "labels").task.graphs.x, one_hot)
    assert read(folder, "degree").task.graphs.x.ravel().tolist() == degrees
    assert read(folder, "constant").task.graphs.x.ravel().tolist() == [1] * len(degrees)

    (folder / "TOY_node_attributes.txt").unlink()
    (folder / "TOY_node_labels.txt").unlink()
    assert read(folder).features == "degree"
    assert set(read(folder).task.graphs.node_labels) == {0}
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
        ("graph_labels", "0.37", r"TOY_graph_labels.txt .* line 3 .* whole numbers"),
    ],
)
def test_a_bad_line_is_named(folder, part, line, message):
    file = folder / f"TOY_{part}.txt"
    file.write_text(file.read_text().replace("\n", f"\n\n{line}\n", 1))
    with pytest.raises(DataError, match=message):
        read(folder)


def test_a_damaged_cache_is_rebuilt(folder):
    first = read(folder).task
    fingerprint, damaged = first.fingerprint, first.graphs.folder / "x.npy"
    np.save("other.npy", np.zeros_like(first.graphs.x))
    shutil.move("other.npy", damaged)
    assert read(folder).task.fingerprint == fingerprint


def test_a_known_dataset_is_verified_by_content(folder):
    with pytest.raises(DataError, match="is not the published TOY"):
        load_dataset(DatasetSpec(name="TOY", path=str(folder), expect={"graphs": 12, "content": "0" * 32}))
