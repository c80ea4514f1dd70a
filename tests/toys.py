"""Small datasets, and their files."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from tenfold.core.folds import Splitter
from tenfold.core.graphs import pack
from tenfold.core.targets import Targets
from tenfold.core.task import Task
from tenfold.data.dataset import load_dataset
from tenfold.data.spec import DatasetSpec


def toy_graphs(count, seed=0):
    """Random graphs with three node labels. Those of class 1 are denser."""
    random = np.random.RandomState(seed)
    y = np.arange(count) % 2
    graphs = [nx.gnp_random_graph(random.randint(6, 24), 0.2 + 0.15 * label, seed=random) for label in y]
    for graph in graphs:
        nx.set_node_attributes(graph, {node: int(random.randint(3)) for node in graph}, "label")
    return graphs, y


def labelled(graph, labels=None):
    nx.set_node_attributes(graph, dict(zip(graph, labels or [0] * len(graph), strict=True)), "label")
    return graph


def packed(graphs, x=None):
    """NetworkX graphs on the nodes 0…n−1, with one-hot labels as features unless `x` is given."""
    sizes = np.array([len(graph) for graph in graphs])
    starts = np.cumsum(sizes) - sizes
    pairs = [(u + start, v + start) for graph, start in zip(graphs, starts, strict=True) for u, v in graph.edges]
    labels = np.array([graph.nodes[node].get("label", 0) for graph in graphs for node in sorted(graph)], int)
    return pack(sizes, np.array(pairs, int).reshape(-1, 2), np.eye(8)[labels] if x is None else np.array(x), labels)


def renumbered(graph, seed):
    return nx.relabel_nodes(graph, dict(enumerate(np.random.RandomState(seed).permutation(len(graph)).tolist())))


def write_tu(folder, graphs, y, name=None):
    folder, lines, start = Path(folder), {"A": [], "graph_indicator": [], "node_labels": []}, 1
    for number, graph in enumerate(graphs, start=1):
        lines["graph_indicator"] += [number] * len(graph)
        lines["node_labels"] += [graph.nodes[node].get("label", 0) for node in sorted(graph)]
        lines["A"] += [f"{a + start}, {b + start}" for u, v in graph.edges for a, b in ((u, v), (v, u))]
        start += len(graph)
    folder.mkdir(parents=True, exist_ok=True)
    for part, rows in (lines | {"graph_labels": y}).items():
        (folder / f"{name or folder.name}_{part}.txt").write_text("".join(f"{row}\n" for row in rows))
    return folder


def stratified_folds(y, count, seed):
    return Splitter(y.__getitem__).folds(len(y), count, seed)


def write_folds(path, folds):
    entries = [
        {"test": f.test.tolist(), "model_selection": [{"train": f.train.tolist(), "validation": f.valid.tolist()}]}
        for f in folds
    ]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps(entries))
    return str(path)


def mutag():
    return load_dataset(DatasetSpec(name="MUTAG"))


def as_networkx(graphs):
    found = []
    for index in range(len(graphs)):
        one = graphs.take([index])
        graph = nx.empty_graph(int(one.sizes[0]))
        graph.add_edges_from(one.edges.T.tolist())
        found.append(labelled(graph, one.node_labels.tolist()))
    return found


def community(size=30):
    """Three dense blocks of named nodes, and a table whose features give a noisy hint of the block."""
    graph, random = nx.planted_partition_graph(3, size, 0.25, 0.01, seed=0), np.random.RandomState(0)
    hints = np.eye(3)[np.arange(3 * size) // size] + 0.6 * random.randn(3 * size, 3)
    edges = [["source", "target"], *([f"n {u}", f"n {v}"] for u, v in graph.edges)]
    return edges, [["id", "label", *"abc"], *([f"n {v}", "pqr"[v // size], *hints[v].round(3)] for v in graph)]


def one_graph(edges=None, nodes=None):
    """Overrides that pick `community`, or these tables."""
    write_rows("edges.csv", edges or community()[0])
    write_rows("nodes.csv", nodes or community()[1])
    return {"dataset": "edges", "dataset.path": "edges.csv", "dataset.nodes": "nodes.csv"}


def classes(graphs, y, names="ab"):
    """A task of classification."""
    return Task(graphs, y, Targets("classification", ("target",), (tuple(names),)))


RINGS = ["c1ccccc1", "C1CCCCC1", "c1ccncc1", "C1CCOC1", "c1ccsc1", "C1CC1", "C1CCNCC1", "c1cnccn1", "C1CCC1", "c1ccoc1"]
RINGS += ["C1CCCC1", "c1ccc2ccccc2c1", "C1COCCN1", "C1CCSC1", "c1cncnc1"]


def assay(count=90):
    """Rows of a name, a SMILES, whether it has a chlorine, and a value that grows with its chain."""
    rows = []
    for number in range(count):
        chain, active = number // 30 + number % 4, number // 15 % 2
        smiles = ("Cl" if active else "O") + "C" * (chain + 1) + RINGS[number % 15]
        rows.append([f"m{number}", smiles, str(active), f"{1000.25 + 1.5 * chain + active:.2f}"])
    return [["name", "smiles", "active", "value"], *rows]


def write_rows(path, rows, separator=",", end="\n"):
    Path(path).write_bytes(end.join(separator.join(map(str, row)) for row in [*rows, []]).encode())
    return {"dataset": "smiles", "dataset.path": str(path)}


def write_ogb(folder, graphs, y, split):
    """From graphs as `ogb.utils.smiles2graph` gives them."""
    files = {
        "raw/num-node-list": [[graph["num_nodes"]] for graph in graphs],
        "raw/num-edge-list": [[len(graph["edge_feat"]) // 2] for graph in graphs],
        "raw/node-feat": np.concatenate([graph["node_feat"] for graph in graphs]),
        "raw/edge-feat": np.concatenate([graph["edge_feat"][::2] for graph in graphs]),
        "raw/edge": np.concatenate([graph["edge_index"].T[::2] for graph in graphs]),
        "raw/graph-label": y,
    }
    files |= {f"split/scaffold/{name}": ids for name, ids in zip(("train", "valid", "test"), split, strict=True)}
    for name, rows in files.items():
        (path := Path(folder, f"{name}.csv.gz")).parent.mkdir(parents=True, exist_ok=True)
        pd.DataFrame(rows).to_csv(path, header=False, index=False)
    return {"dataset": "ogb", "dataset.path": str(folder)}


def ogb_assay(folder="mol", y=None):
    """`assay` in OGB's files, by default with two binary targets that have gaps."""
    from ogb.utils import smiles2graph

    rows, ids = assay()[1:], np.arange(90)
    if y is None:
        y = np.array([[float(row[2]), float(row[3]) > 1004] for row in rows])
        y[::7, 1] = np.nan
    return write_ogb(folder, [smiles2graph(row[1]) for row in rows], y, [ids[ids % 5 > 1], ids[::5], ids[1::5]])
