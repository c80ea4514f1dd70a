from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from helpers import as_networkx, labelled, mutag, packed, toy_graphs
from numpy.testing import assert_allclose, assert_array_equal

from tenfold.learners.grams import normalised_gram
from tenfold.models.gr import Graphlets, canonical_forms
from tenfold.models.sp import ShortestPath
from tenfold.models.wl import WeisfeilerLeman

grakel = pytest.importorskip("grakel")


@pytest.fixture(params=["molecules", "random, with isolated nodes"])
def graphs(request):
    return as_networkx(mutag().task.graphs) if request.param == "molecules" else toy_graphs(40)[0]


def for_grakel(graphs):
    return [grakel.Graph(nx.to_numpy_array(g, sorted(g)), dict(g.nodes(data="label"))) for g in graphs]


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
