"""Small datasets and models for the tests."""

import json
import socket
import textwrap
import uuid
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import tenfold
from tenfold.api.catalog import Catalog
from tenfold.api.levels import model_levels
from tenfold.api.options import expand
from tenfold.api.planning import plan_cells
from tenfold.core.folds import Splitter
from tenfold.core.graphs import pack
from tenfold.core.nested import flatten, merge
from tenfold.core.targets import Targets
from tenfold.core.task import Task
from tenfold.data.dataset import load_dataset
from tenfold.data.spec import DatasetSpec
from tenfold.learners.base import Hardware
from tenfold.learners.monitor import Monitor, SavedState
from tenfold.record.cell import Cell, FoldResult
from tenfold.record.store import Record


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


def plan(model, dataset="mutag", **overrides):
    (only,) = plan_cells(expand(dataset, model, {"overrides": overrides}), Hardware())
    return only


def run(model, overrides, **options):
    """In this process, at the quick budget and without MLflow, unless `options` say otherwise."""
    defaults = {"budget": "quick", "workers": 0, "tracking": "none", "device": "cpu"}
    return tenfold.run(model=model, overrides=overrides, **defaults | options)


def trial_files(runs="runs"):
    """Each with its time of writing, so that a rewrite shows."""
    return {path.name: path.stat().st_mtime_ns for path in Path(runs).glob("trials/*/*.json")}


def predictions(fold, runs="runs"):
    return np.stack([Record(runs).outcome(key).predictions for key in fold.trials])


def user_model(name, source, yaml, folder="my_conf"):
    """Write a model outside the package. `yaml` names its module as MODULE. Returns the module's path."""
    module = Path(folder, f"{name}_{uuid.uuid4().hex}.py")
    Path(folder, "model").mkdir(parents=True, exist_ok=True)
    module.write_text(textwrap.dedent(source))
    Path(folder, "model", f"{name}.yaml").write_text(textwrap.dedent(yaml).replace("MODULE", module.stem))
    return module


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextmanager
def float64():
    import torch

    torch.set_default_dtype(torch.float64)
    try:
        yield
    finally:
        torch.set_default_dtype(torch.float32)


def models_of(level):
    models = {name: Catalog().get("model", name)[1] for name in Catalog().files("model")}
    return {name: model for name, model in models.items() if level in model_levels(model, built_in=True)}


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


# Every network that can be built in, with the branches of its code that its quick budget leaves out.
NETWORKS = {name: (name, {}) for name, model in models_of("graphs").items() if model["learner"] == "neural"}
NETWORKS |= {
    "graphsage-max": ("graphsage", {"model.network.aggregator": "max", "model.network.normalise": True}),
    "diffpool-2": ("diffpool", {"model.network.levels": 2}),
    "hgcn-hyperboloid": ("hgcn", {"model.network.manifold": "hyperboloid"}),
    "ecc-2": ("ecc", {"model.network.blocks": 2, "model.network.width": 4}),
    "multisets": ("baseline", {"dataset.features": "degree"}),
}


def small_candidate(network):
    """Of one of `NETWORKS`, with all chance off."""
    model, overrides = NETWORKS[network]
    candidate = plan(model, budget="quick", **overrides).candidates[-1]
    calm = {key: 0.0 for key in candidate["network"] if key.endswith("dropout")}
    return merge(
        candidate, flatten({"network": calm | ({"at_random": False} if "samples" in candidate["network"] else {})})
    )


def problem_for(candidate, task):
    """With the candidate's pre_transform applied."""
    from tenfold.learners.neural.transforms import prepared

    return replace(task.problem, graphs=prepared(task.graphs, candidate.get("pre_transform"), "one-hot"))


def made_up_cell(model, scores, dataset="nci1", budget="paper", **fields):
    """A cell that no run has made, for testing what tables do with it."""
    learner = "svm" if model in ("wl", "sp", "gr") else "neural"
    folds = [
        FoldResult(score, [score], score + 1, {"C": n % 2}, [], 90, 10, score - 5) for n, score in enumerate(scores)
    ]
    changes = {f"model.{key}": value for key, value in fields.get("model_changes", {}).items()}
    defaults = {
        "id": uuid.uuid4().hex[:16],
        "metric": "accuracy",
        "status": "complete" if folds else "incomplete",
        "protocol": "errica",
        "learner": learner,
        "inputs": "node labels",
        "fold_origin": "the folds of Errica et al.",
        "majority": 50.0,
        "candidates": 2,
        "config": {"model": {"candidates": [{"network": {"steps": 2}}]}, "seed": 0},
        "overrides": {"dataset": dataset, "model": model, "budget": budget} | changes | fields.get("settings", {}),
        "versions": {},
        "seconds": 10.0,
    }
    fingerprints = {"data": "d", "folds": "f", "code": "c", "search": "s"} | fields.pop("fingerprints", {})
    return Cell(
        dataset=dataset, model=model, budget=budget, folds=folds, fingerprints=fingerprints, **defaults | fields
    )


def around(mean, seed=0, spread=1.0):
    """Ten fold scores with exactly this mean."""
    noise = np.random.RandomState(seed).normal(0, spread, 10)
    return (mean + noise - noise.mean()).tolist()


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


def dataset_of(overrides):
    return plan("wl", overrides["dataset"], **{k: v for k, v in overrides.items() if k != "dataset"}).dataset


def ball_distance(x, y):
    """In the Poincaré ball."""
    xx, yy, apart = (each.square().sum(-1, keepdim=True) for each in (x, y, x - y))
    return (1 + 2 * apart / (1 - xx) / (1 - yy)).acosh()


def assert_resumes(fit):
    """`fit(monitor)`, begun from the states of its first half, saves only the rest and ends with the same outcomes."""

    def states_and_outcomes(begin_from):
        sent = []
        outcomes = fit(Monitor(sent.append, {state.name: state.content for state in begin_from}, every=0))
        return [each for each in sent if isinstance(each, SavedState)], outcomes

    states, unbroken = states_and_outcomes([])
    members = len({state.name for state in states})
    half = len(states) // members // 2 * members
    later, resumed = states_and_outcomes(states[:half])
    assert 0 < len(later) == len(states) - half < len(states)
    for ours, theirs in zip(resumed, unbroken, strict=True):
        assert (ours.score, ours.best_epoch, ours.curve) == (theirs.score, theirs.best_epoch, theirs.curve)
        np.testing.assert_array_equal(ours.predictions, theirs.predictions)
