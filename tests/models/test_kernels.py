from collections import Counter
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from helpers import plan, run
from numpy.testing import assert_allclose, assert_array_equal
from oracles import for_grakel
from toys import as_networkx, labelled, mutag, packed, toy_graphs

import tenfold
from tenfold.core.building import build
from tenfold.learners.grams import normalised_gram
from tenfold.models.core_framework import OverCores, core_numbers
from tenfold.models.gr import Graphlets, canonical_forms
from tenfold.models.sp import ShortestPath
from tenfold.models.survey import KERNELS, Survey
from tenfold.models.vh import VertexHistogram
from tenfold.models.wl import WeisfeilerLeman
from tenfold.models.wl_oa import OptimalAssignment
from tenfold.models.wl_sp import RefinedShortestPath

grakel = pytest.importorskip("grakel")


@pytest.fixture(params=["molecules", "random, with isolated nodes"])
def graphs(request):
    return as_networkx(mutag().task.graphs) if request.param == "molecules" else toy_graphs(40)[0]


@pytest.mark.parametrize("iterations", [1, 4, 7])
def test_wl_equals_grakel(graphs, iterations):
    expected = grakel.WeisfeilerLehman(n_iter=iterations).fit_transform(for_grakel(graphs))
    assert_array_equal(WeisfeilerLeman(iterations).gram(packed(graphs)), expected)


def test_sp_equals_grakel(graphs):
    assert_array_equal(ShortestPath().gram(packed(graphs)), grakel.ShortestPath().fit_transform(for_grakel(graphs)))


def test_normalisation_equals_grakel(graphs):
    expected = grakel.WeisfeilerLehman(n_iter=3, normalize=True).fit_transform(for_grakel(graphs))
    assert_allclose(normalised_gram(WeisfeilerLeman(3), packed(graphs)), expected, atol=1e-12)


def test_sp_of_graphs_without_edges_is_zero():
    assert_array_equal(normalised_gram(ShortestPath(), packed([nx.empty_graph(1), nx.empty_graph(4)])), 0)


def test_there_are_as_many_graphlets_as_unlabelled_graphs():
    assert [len(set(canonical_forms(size))) for size in (3, 4, 5, 6)] == [4, 11, 34, 156]


def test_graphlet_counts_equal_brute_force():
    graphs = [labelled(nx.gnp_random_graph(n, 0.45, seed=n)) for n in (2, 4, 7, 8, 9)]
    shapes, counts = [], [Counter() for _ in graphs]
    for graph, count in zip(graphs, counts, strict=True):
        for nodes in (nodes for size in (3, 4, 5, 6) for nodes in combinations(graph, size)):
            induced = graph.subgraph(nodes).copy()
            shape = next((n for n, shape in enumerate(shapes) if nx.is_isomorphic(shape, induced)), len(shapes))
            shapes += [induced] * (shape == len(shapes))
            count[shape] += 1
    columns = sorted([count[shape] for count in counts] for shape in range(len(shapes)))
    assert sorted(Graphlets(6, samples=None).features(packed(graphs)).toarray().T.tolist()) == columns


def test_sampled_graphlets_tend_to_the_exact_shares():
    graph = packed([nx.gnp_random_graph(9, 0.4, seed=3)])
    exact, sampled = Graphlets(5, samples=None).count(graph), Graphlets(5, samples=90_000).count(graph)
    assert_array_equal(sampled.pattern, exact.pattern)
    subsets = np.array([84, 126, 126])[exact.pattern % 7 - 3]
    assert_allclose(sampled.times / 30_000, exact.times / subsets, atol=0.01)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (VertexHistogram(), grakel.VertexHistogram()),
        (OptimalAssignment(4), grakel.WeisfeilerLehmanOptimalAssignment(n_iter=4)),
        (RefinedShortestPath(2), grakel.WeisfeilerLehman(n_iter=2, base_graph_kernel=grakel.ShortestPath)),
        (OverCores(ShortestPath()), grakel.CoreFramework(base_graph_kernel=grakel.ShortestPath)),
        (
            OverCores(WeisfeilerLeman(3)),
            grakel.CoreFramework(base_graph_kernel=(grakel.WeisfeilerLehman, {"n_iter": 3})),
        ),
    ],
    ids=["vh", "wl-oa", "wl-sp", "core-sp", "core-wl"],
)
def test_the_compositions_equal_grakel(graphs, ours, theirs):
    assert_array_equal(ours.gram(packed(graphs[:60])), theirs.fit_transform(for_grakel(graphs[:60])))


def test_core_numbers_equal_networkx(graphs):
    ours = packed(graphs)
    expected = [number for graph in graphs for _, number in sorted(nx.core_number(graph).items())]
    assert_array_equal(core_numbers(ours.node_ptr, ours.neighbour_ptr(), ours.edges[1]), expected)


def test_the_adapter_gives_grakels_matrix_though_it_computes_a_repeated_graph_once():
    graphs = 2 * toy_graphs(5)[0]
    expected = grakel.OddSth(h=2).fit_transform(for_grakel(graphs))
    assert_array_equal(Survey("odd-sth", h=2).gram(packed(graphs)), expected)


def test_svm_theta_reads_all_its_features():
    assert (Survey("svm-theta", n_samples=100).gram(mutag().task.graphs).diagonal() > 0).all()


def test_a_slow_kernels_matrix_is_computed_once_and_again_if_it_is_damaged(toy, monkeypatch, tmp_path):
    def folds(runs):
        monkeypatch.setattr("tenfold.learners.matrices._matrices", {})
        return run("pk", toy, runs_dir=runs)[0].folds

    computed, gram = [], Survey.gram
    monkeypatch.setenv("TENFOLD_CACHE", str(tmp_path))
    monkeypatch.setattr(Survey, "gram", lambda *arguments: computed.append(1) or gram(*arguments))
    assert (expected := folds("first")) == folds("second") != []
    (path,) = tmp_path.glob("grams/*.npz")
    path.write_bytes(path.read_bytes()[:-100])
    assert folds("third") == expected
    assert len(computed) == 2


@pytest.mark.parametrize(("model", "told"), [("sm", "up to 200 nodes"), ("wl-sp", "pairs of colours")])
def test_a_kernel_that_cannot_take_a_dataset_says_why_while_planning(model, told, monkeypatch):
    monkeypatch.setattr("tenfold.models.wl_sp.MOST_PATTERNS", 10**3)
    graphs = tenfold.from_graphs([nx.path_graph(201)] * 12, [0, 1] * 6)
    with pytest.raises(tenfold.TenfoldError, match=told):
        plan(model, graphs)


def test_a_kernel_that_depends_on_the_other_graphs_is_not_saved(toy):
    with pytest.raises(tenfold.TenfoldError, match="sampled from all graphs"):
        tenfold.fit(model="ml", overrides=toy)


def test_short_walks_equal_grakels_product_graph():
    graphs = [labelled(nx.gnp_random_graph(n, 0.5, seed=n)) for n in range(3, 8)]
    expected = grakel.RandomWalk(p=3, lamda=0.1, method_type="baseline").fit_transform(for_grakel(graphs))
    assert_allclose(Survey("rw", p=3, lamda=0.1).gram(packed(graphs)), expected)


@pytest.mark.parametrize("name", KERNELS)
def test_both_ends_of_a_grid_run_with_labels_and_without(name):
    shapes, candidates = [nx.path_graph(3), nx.complete_graph(4), nx.star_graph(3)], plan(name).candidates
    for end, labels in product((0, -1), (None, [0, 1, 1, 0])):
        graphs = packed([labelled(shape, labels and labels[: len(shape)]) for shape in shapes])
        kernel = candidates[end]["kernel"] | ({"n_samples": 8} if name == "lovasz-theta" else {})
        assert_allclose(normalised_gram(build(kernel), graphs).diagonal(), 1)
