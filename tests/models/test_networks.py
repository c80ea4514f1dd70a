"""Layers and networks against PyG's and torch's own."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as F
from torch.testing import assert_close
from torch_geometric import nn as pyg
from torch_geometric.utils import add_self_loops, to_dense_adj, to_dense_batch
from toys import packed, toy_graphs

from tenfold.learners.neural.batches import cut
from tenfold.models import layers
from tenfold.models.baselines import MolecularFingerprint
from tenfold.models.dgcnn import DGCNN, sort_pool
from tenfold.models.diffpool import DiffPool
from tenfold.models.gin import GIN, GINLayer
from tenfold.models.graphsage import SAGELayer
from tenfold.models.wlhn import WLHN


@pytest.fixture
def batch(precise):
    batch = cut(packed(toy_graphs(7)[0]), np.arange(7))
    batch.x = torch.randn(batch.num_nodes, 8)
    return batch


def test_gin_layer(batch):
    ours = GINLayer(8, learn_eps=True).requires_grad_(False)
    ours.eps.fill_(0.3)
    summed = pyg.GINConv(nn.Identity(), eps=0.3)(batch.x, batch.edge_index)
    mlp = nn.Sequential(ours.mlp.first, nn.BatchNorm1d(8), nn.ReLU(), ours.mlp.second, nn.BatchNorm1d(8), nn.ReLU())
    assert_close(ours(batch.x, batch), mlp(summed))


@pytest.mark.parametrize("aggregator", ["sum", "mean", "max"])
def test_sage_layer(batch, aggregator):
    ours = SAGELayer(8, 5, aggregator)
    edges, _ = add_self_loops(batch.edge_index, num_nodes=batch.num_nodes)
    expected = pyg.SimpleConv(aggregator)(batch.x @ ours.linear.weight.T, edges) + ours.linear.bias
    assert_close(ours(batch.x, batch), expected)


@pytest.mark.parametrize("readout", ["sum", "mean", "max"])
def test_pooling(batch, readout):
    expected = getattr(pyg, f"global_{readout.replace('sum', 'add')}_pool")(batch.x, batch.batch)
    assert_close(layers.pooling(readout)(batch.x, batch), expected)


def test_masked_batch_norm_equals_torchs_on_the_real_rows(batch):
    ours, theirs, mask = layers.BatchNorm(8), nn.BatchNorm1d(8), torch.arange(batch.num_nodes) < 40
    assert_close(ours(batch.x, mask)[:40], theirs(batch.x[:40]))
    assert_close(ours.eval()(batch.x, mask)[:40], theirs.eval()(batch.x[:40]))


def test_dgcnn_equals_sort_aggregation_and_convolutions(batch):
    ours = DGCNN(8, 2, [1], width=4, depth=2, k=15).eval()
    h, outputs = batch.x, []
    for linear in ours.layers:
        h = pyg.SimpleConv("mean", combine_root="self_loop")(linear(h), batch.edge_index).tanh()
        outputs.append(h)
    h = pyg.SortAggregation(15)(torch.cat(outputs, 1), batch.batch)[:, None]
    h = F.max_pool1d(F.conv1d(h, ours.per_row.weight[:, None], ours.per_row.bias, stride=9).relu(), 2)
    h = F.conv1d(h, ours.per_window.weight.view(32, 5, 16).mT, ours.per_window.bias).relu()
    assert_close(ours(batch), ours.head(h.mT.flatten(1)))


def test_sort_pooling_breaks_ties_by_content(batch):
    h = torch.cat([batch.x, torch.ones(batch.num_nodes, 1)], dim=1)
    shuffled = (batch.batch + torch.rand(batch.num_nodes)).argsort()
    assert_close(sort_pool(h[shuffled], batch, 10), sort_pool(h, batch, 10))


@pytest.mark.parametrize("levels", [1, 2])
def test_diffpool_equals_the_dense_form(batch, levels):
    ours = DiffPool(8, 2, [40], levels=levels, hidden=4, embedding=6).eval()
    (x, mask), a = to_dense_batch(batch.x, batch.batch), to_dense_adj(batch.edge_index, batch.batch)

    def dense(module):
        def average(h):
            return (a @ h.view(*a.shape[:2], -1) / a.sum(2, keepdim=True).clamp(min=1)).flatten(0, 1)

        return module(x.flatten(0, 1), average, None)

    readouts = []
    for level in [ours.first, *ours.later]:
        s, z = (h.view(*x.shape[:2], -1) for h in dense(level))
        x, a, *_ = pyg.dense_diff_pool(z, a, s.log(), mask)
        mask = None
        readouts.append(x.amax(1))
    readouts.append(dense(ours.last).view(*x.shape[:2], -1).amax(1))
    assert_close(ours(batch)[0], ours.head(torch.cat(readouts, 1)))


def test_switches_restore_the_authors_behaviour(batch):
    gin = GIN(8, 2, width=4, depth=1, dropout=0.5, dropout_at_evaluation=True).eval()
    assert not torch.equal(gin(batch), gin(batch))

    assert MolecularFingerprint(8, 6, width=4, rectify_logits=True)(batch).min() == 0

    wlhn = WLHN(8, 2, width=4, depth=1, train_encoder=False)
    wlhn(batch).sum().backward()
    assert {name.partition(".")[0] for name, p in wlhn.named_parameters() if p.grad is not None} == {"head"}

    plain, scrambled = (DGCNN(8, 2, [20], width=4, depth=2, sort_channels=on).eval() for on in (False, True))
    scrambled.load_state_dict(plain.state_dict())
    assert not torch.allclose(plain(batch), scrambled(batch))
