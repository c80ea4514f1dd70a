from collections import Counter

import networkx as nx
import numpy as np
import pytest
import torch
from built_in import models_of
from numpy.testing import assert_allclose
from scipy.stats import chisquare
from torch.distributions import Normal, kl_divergence
from torch.nn import functional as F
from torch.testing import assert_close
from torch_geometric.nn import GCNConv
from toys import packed

from tenfold.api.levels import model_for
from tenfold.api.search import Budget, candidates
from tenfold.core.building import build
from tenfold.learners.neural.batches import cut
from tenfold.learners.neural.whole_graph import whole
from tenfold.models import gae, spectral
from tenfold.models.gcn import NodeGCN
from tenfold.models.node2vec import DeepWalk, Node2Vec, random_walks
from tenfold.models.skipgram import huffman_paths

KARATE = nx.disjoint_union(nx.karate_club_graph(), nx.empty_graph(1))
WORDS = packed([KARATE], np.random.RandomState(0).rand(35, 40) < 0.1)

pytestmark = pytest.mark.usefixtures("precise")


@pytest.mark.parametrize("tile", [8, 100])
def test_the_tiled_reconstruction_loss_equals_the_dense_formula(tile, monkeypatch):
    monkeypatch.setattr(gae, "TILE", tile)
    z, edges = torch.randn(35, 4, requires_grad=True), cut(WORDS, np.array([0])).edge_index
    pairs, m, target = 35**2, edges.shape[1], torch.eye(35).index_put((*edges,), torch.ones(()))
    weight = torch.tensor((pairs - m) / m)
    expected = pairs / (2 * (pairs - m)) * F.binary_cross_entropy_with_logits(z @ z.T, target, pos_weight=weight)
    assert_close(found := gae.reconstruction_loss(z, edges), expected)
    assert_close(torch.autograd.grad(found, z), torch.autograd.grad(expected, z))


def pygs(layers, x, edges):
    first, second = (GCNConv(*layer.linear.weight.shape[::-1], bias=False) for layer in layers)
    first.lin.weight, second.lin.weight = (layer.linear.weight for layer in layers)
    return second(first(x, edges).relu(), edges)


@pytest.mark.parametrize("features", [True, False])
def test_vgae_equals_pygs_layers_and_torchs_divergence(features):
    network, dense = gae.VGAE(40, [35], width=8, latent=4, features=features).eval(), cut(WORDS, np.array([0]))
    x = dense.x if features else torch.eye(35)
    mean, log_std = (pygs([network.first, last], x, dense.edge_index) for last in (network.mean, network.log_std))
    divergence = kl_divergence(Normal(mean, log_std.exp()), Normal(0, 1)).sum() / 35**2
    assert_close(network(whole(WORDS, network)), (mean, divergence))
    assert not torch.allclose(network.train()(dense)[0], mean)


def test_the_gcn_of_nodes_equals_pygs_and_penalises_its_first_layer():
    network = NodeGCN(40, 3, width=8, depth=2, dropout=0.5, penalty=0.1).eval()
    batch = cut(WORDS, np.array([0]))
    penalty = 0.05 * network.layers[0].linear.weight.square().sum()
    assert_close(network(batch), (pygs(network.layers, batch.x, batch.edge_index), penalty))


@pytest.mark.parametrize("name", [name for name, model in models_of("nodes").items() if model["learner"] == "neural"])
def test_sparse_input_changes_nothing_and_every_parameter_learns(name):
    model = model_for("nodes", models_of("nodes")[name])
    network = build(candidates(model, {}, "paper", Budget(), stops_early=True)[-1]["network"], d_in=40, d_out=3).eval()
    sparse = whole(WORDS, network)
    assert sparse.x.is_sparse
    assert_close(network(sparse), network(cut(WORDS, np.array([0]))))
    network.train()(sparse)[0].square().sum().backward()
    assert all(weights.grad.any() and weights.grad.isfinite().all() for weights in network.parameters())


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.25, 4), (2, 0.5)])
def test_walks_follow_node2vecs_transition_probabilities(p, q):
    graph = nx.Graph([(0, 1), (0, 2), (1, 2), (1, 3), (1, 4), (3, 4), (4, 5)])
    graph.add_node(6)
    walks = random_walks(packed([graph]), 400, 30, seed=0, p=p, q=q)
    assert (walks[walks[:, 0] == 6, 1:] == -1).all() and np.bincount(walks[:, 0]).tolist() == [400] * 7
    seen = Counter(map(tuple, np.lib.stride_tricks.sliding_window_view(walks[walks[:, 0] < 6], 3, 1).reshape(-1, 3)))
    assert all(graph.has_edge(t, v) and graph.has_edge(v, u) for t, v, u in seen)
    for t, v in [(t, v) for t, v in graph.to_directed().edges if graph.degree[v] > 1]:
        weights = np.array([1 / p if u == t else 1 if graph.has_edge(t, u) else 1 / q for u in graph[v]])
        counts = np.array([seen[t, v, u] for u in graph[v]])
        assert chisquare(counts, counts.sum() * weights / weights.sum()).pvalue > 1e-3


def test_huffman_paths_have_the_optimal_lengths_and_share_out_all_probability():
    forks, turns = huffman_paths(np.array([45, 13, 12, 16, 9, 5]))
    assert (forks >= 0).sum(axis=1).tolist() == [1, 3, 3, 3, 4, 4]
    right = np.random.RandomState(0).rand(5)[forks]
    assert np.where(forks < 0, 1, np.where(turns, right, 1 - right)).prod(axis=1).sum() == pytest.approx(1)


@pytest.mark.parametrize("model", [DeepWalk(width=8), Node2Vec(width=8)])
def test_skip_gram_puts_a_cave_together(model):
    z = model(packed([nx.connected_caveman_graph(4, 8)]), 0)
    assert ((z @ z.T - 1e9 * np.eye(32)).argmax(axis=1) // 8 == np.arange(32) // 8).all()


@pytest.mark.parametrize("largest_dense", [0, 1000])
def test_eigenmaps_span_the_lowest_nontrivial_eigenvectors_of_networkxs_laplacian(largest_dense, monkeypatch):
    monkeypatch.setattr(spectral, "LARGEST_DENSE", largest_dense)
    graph = nx.disjoint_union(KARATE, nx.path_graph(9))
    values, vectors = np.linalg.eigh(nx.normalized_laplacian_matrix(graph, weight=None).toarray())
    expected, z = vectors[:, values > 1e-9][:, :5], spectral.Eigenmaps(5)(packed([graph]), 0)
    assert_allclose(z @ z.T, expected @ expected.T, atol=1e-5)
