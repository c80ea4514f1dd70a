"""The node-level layers against PyG's and torch's own, and against their formulas."""

import networkx as nx
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch import nn
from torch.nn import functional as F
from torch.testing import assert_close
from torch_geometric import nn as pyg
from toys import packed, toy_graphs

from tenfold.learners.neural.batches import cut
from tenfold.learners.neural.transforms import prepared
from tenfold.models.chebnet import ChebLayer
from tenfold.models.ecc import EdgeConv
from tenfold.models.gat import GATLayer
from tenfold.models.gcn import GCNLayer
from tenfold.models.jknet import JKNet
from tenfold.models.kron import halve, normalised_laplacian
from tenfold.models.layers import Dropout, Uniform, closed_sum
from tenfold.models.neural_fingerprint import DegreeLayer
from tenfold.models.rwnn import WideDropout
from tenfold.models.sage_sampled import LSTM, SampledLayer, sample_neighbours
from tenfold.models.sum_gnn import SumLayer

GRAPHS = packed(toy_graphs(7)[0])


@pytest.fixture
def batch(precise):
    with torch.no_grad():
        batch = cut(GRAPHS, np.arange(7))
        batch.x = torch.randn(batch.num_nodes, 8)
        yield batch


def shaken(layer):
    """So that no bias is zero."""
    for parameter in layer.parameters():
        parameter.normal_()
    return layer


def assert_equal_layers(ours, theirs, weights, batch, *more):
    theirs.load_state_dict(weights)
    assert_close(ours(batch.x, batch), theirs(batch.x, batch.edge_index, *more))


def test_gcn(batch):
    ours = shaken(GCNLayer(8, 5))
    assert_equal_layers(ours, pyg.GCNConv(8, 5), {"lin.weight": ours.linear.weight, "bias": ours.linear.bias}, batch)


def test_gcn_gives_the_worked_example(batch):
    x = [[2.1, 12.0], [1.2, 9.7], [-0.5, 5.8], [3.4, 15.9]]
    batch, layer = cut(packed([nx.Graph([(0, 1), (0, 2), (1, 2), (1, 3)])], x), np.arange(1)), GCNLayer(2, 3)
    layer.linear.weight.copy_(torch.tensor([[1.064, 0.211, -0.557], [-1.282, 0.614, 0.996]]).T)
    layer.linear.bias.copy_(torch.tensor([-1.177, -0.540, 1.331]))
    expected = [[0, 5.007984, 9.539531], [0, 7.969935, 13.369250], [0, 5.007984, 9.539531], [0, 6.895213, 11.481735]]
    assert_allclose(layer(batch.x, batch).relu(), expected, atol=1e-5)


def test_sum_gnn(batch):
    ours = SumLayer(8, 5)
    weights = {
        "lin_rel.weight": ours.neighbours.weight,
        "lin_rel.bias": ours.own.bias,
        "lin_root.weight": ours.own.weight,
    }
    assert_equal_layers(ours, pyg.GraphConv(8, 5), weights, batch)


@pytest.mark.parametrize("order", [1, 2, 4])
def test_chebnet(batch, order):
    ours = shaken(ChebLayer(8, 5, order))
    weights = {f"lins.{k}.weight": term.weight for k, term in enumerate(ours.terms)} | {"bias": ours.terms[0].bias}
    assert_equal_layers(ours, pyg.ChebConv(8, 5, order + 1), weights, batch, None, None, torch.tensor(2.0))


def test_gat(batch):
    ours = shaken(GATLayer(8, 12, heads=3))
    weights = {"lin.weight": ours.linear.weight, "bias": ours.linear.bias}
    weights |= {"att_dst": ours.attention[:1], "att_src": ours.attention[1:]}
    assert_equal_layers(ours, pyg.GATConv(8, 4, heads=3), weights, batch)


@pytest.mark.parametrize(("jump", "mode"), [("concat", "cat"), ("max", "max")])
def test_jumping_knowledge(batch, jump, mode):
    ours = JKNet(8, 2, width=6, depth=3, jump=jump, readout="max")
    assert_close(
        ours(batch), ours.head(pyg.global_max_pool(pyg.JumpingKnowledge(mode)(ours.history(batch)), batch.batch))
    )


def test_the_neural_fingerprint_has_a_matrix_for_each_degree(batch):
    ours, theirs = DegreeLayer(8, 5), pyg.MFConv(8, 5, max_degree=5)
    for parts in zip(theirs.lins_l, theirs.lins_r, ours.linear.weight.split(5), ours.linear.bias.split(5), strict=True):
        of_neighbours, of_self, weight, bias = parts
        of_neighbours.weight.data, of_neighbours.bias.data, of_self.weight.data = weight, bias, weight
    assert batch.degree.max() > 5
    assert_close(ours(batch.x, batch), theirs(batch.x, batch.edge_index))
    assert not torch.allclose(ours(batch.x, batch), F.linear(closed_sum(batch.x, batch), weight, bias))


def test_sampled_sage_reads_all_neighbours_in_evaluation(batch):
    mean, pool = (SampledLayer(8, 8, aggregator, samples=2).eval() for aggregator in ("mean", "pool"))
    for ours, theirs in ((mean, pyg.SAGEConv(8, 8)), (pool, pyg.SAGEConv(8, 8, "max", project=True))):
        weights = {"lin_r.weight": ours.own.weight, "lin_l.bias": ours.own.bias, "lin_l.weight": ours.message.weight}
        if ours is pool:
            weights |= {
                "lin.weight": ours.message.weight,
                "lin.bias": ours.message.bias,
                "lin_l.weight": ours.mix.weight,
            }
        assert_equal_layers(ours, theirs, weights, batch)


def test_the_lstm_equals_torchs(batch):
    ours, theirs, sequences = LSTM(4, 6), nn.LSTM(4, 6, batch_first=True), torch.randn(5, 3, 4)
    weights = {"weight_ih_l0": ours.of_input.weight, "bias_ih_l0": ours.of_input.bias}
    theirs.load_state_dict(weights | {"weight_hh_l0": ours.of_state.weight, "bias_hh_l0": torch.zeros(24)})
    assert_close(ours(sequences), theirs(sequences)[0][:, -1])


def test_a_sample_is_uniform_and_repeats_a_neighbour_only_where_there_are_too_few(batch):
    batch = cut(packed([nx.path_graph(3), nx.star_graph(6)]), np.arange(2))
    draws = torch.stack([sample_neighbours(batch, 3, Uniform()) for _ in range(1000)])
    middle, centre = draws[:, 1], draws[:, 3]
    assert_allclose(middle.flatten().bincount() / 3000, [0.5, 0, 0.5], atol=0.03)
    assert_allclose(centre[:, 0].bincount() / 1000, [0] * 4 + [1 / 6] * 6, atol=0.04)
    assert all(len(set(row)) == 3 for row in centre.tolist())


@pytest.mark.parametrize("level", [0, 1, 2])
def test_ecc_equals_a_matrix_for_each_edge(batch, level):
    batch = cut(prepared(GRAPHS, {"_target_": "tenfold.models.kron.Pyramid", "levels": 2}, "one-hot"), np.arange(7))
    ours, h, own = EdgeConv(3, 5, level), torch.randn(batch.num_nodes, 3), batch.edge_attr[:, 1] == level
    theirs = pyg.NNConv(3, 5, nn.Sequential(nn.Linear(1, 16), nn.ReLU(), nn.Linear(16, 15)))
    weights = {
        "nn.0.weight": ours.phi.weight,
        "nn.0.bias": ours.phi.bias,
        "lin.weight": ours.own.weight,
        "bias": ours.own.bias,
    }
    theirs.load_state_dict(
        weights | {"nn.2.weight": ours.theta[:-1].flatten(1).T, "nn.2.bias": ours.theta[-1].flatten()}
    )
    assert_close(ours(h, batch), theirs(h, batch.edge_index[:, own], batch.edge_attr[own, :1]))
    assert own.any() and (batch.x[batch.edge_index[:, own], -1] >= level).all()


def test_kron_reduction_keeps_every_other_node_of_a_ring_and_its_resistances():
    ring = nx.cycle_graph(6)
    laplacian = normalised_laplacian(nx.to_numpy_array(ring))
    assert_allclose(laplacian, nx.normalized_laplacian_matrix(ring).toarray())
    kept, reduced = halve(laplacian)
    assert kept.tolist() in ([True, False] * 3, [False, True] * 3)
    a, b = np.flatnonzero(kept)[:2]
    before, after = np.eye(6)[a] - np.eye(6)[b], np.array([1, -1, 0])
    assert_allclose(after @ np.linalg.pinv(reduced, 1e-9) @ after, before @ np.linalg.pinv(laplacian, 1e-9) @ before)


@pytest.mark.parametrize("kind", [Dropout, WideDropout])
@pytest.mark.parametrize("rate", [0.05, 0.2, 0.9])
def test_dropout_drops_each_entry_independently_at_its_rate_and_only_in_training(kind, rate):
    torch.manual_seed(0)
    dropped = kind(rate)(torch.ones(40_000, 7))
    assert_close(dropped.unique(), torch.tensor([0, 1 / (1 - rate)]))
    assert_close((dropped == 0).float().mean(dim=0), torch.full([7], rate), atol=0.01, rtol=0)
    assert_close(dropped.T.corrcoef(), torch.eye(7), atol=0.02, rtol=0)
    assert_close(kind(rate).eval()(dropped), dropped)
