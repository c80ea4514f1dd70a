"""Small cases worked out by hand or with NumPy, in float64."""

import networkx as nx
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from oracles import ball_distance
from toys import mutag, packed

from tenfold.learners.neural.batches import cut
from tenfold.models import poincare
from tenfold.models.dgcnn import nodes_kept
from tenfold.models.diffpool import assignment_loss, cluster_counts, coarsen
from tenfold.models.layers import neighbour_sum, pool_max, pool_mean, pool_sum
from tenfold.models.rwnn import walk_kernels
from tenfold.models.wlhn import lay_out

pytestmark = pytest.mark.usefixtures("precise")


def batch_of(graph):
    return cut(packed([graph]), np.array([0]))


def test_readouts():
    h = torch.tensor([[1.2, 1.4, -1.0], [-2.4, -0.6, 1.3], [1.5, 1.3, -0.9]])
    pooled = [pool(h, batch_of(nx.empty_graph(3)))[0] for pool in (pool_sum, pool_mean, pool_max)]
    assert_allclose(torch.stack(pooled), [[0.3, 2.1, -0.6], [0.1, 0.7, -0.2], [1.5, 1.4, 1.3]], atol=1e-5)


def test_diffpool_coarsening():
    batch = batch_of(nx.Graph([(0, 1), (1, 2), (2, 3), (2, 4), (3, 4)]))
    z = torch.tensor([[0.5, -1.2], [0.3, -1.4], [-0.5, 0.8], [-0.1, 1.2], [-0.8, 0.6]])
    s = torch.tensor([[0.9, 0.1], [0.8, 0.2], [0.2, 0.8], [0.1, 0.9], [0.1, 0.9]])
    x, a, errors = coarsen(s[None], z[None], neighbour_sum(s, batch)[None], batch.degree.sum(0))
    assert_allclose(x[0], [[0.5, -1.86], [-1.1, 1.86]], atol=1e-5)
    assert_allclose(a[0], [[1.86, 1.64], [1.64, 4.86]], atol=1e-5)
    assert_allclose(errors.sqrt(), 2.207351, atol=1e-5)
    assert_allclose(assignment_loss(s, None, errors, batch.sizes), 0.088294 + 0.395211, atol=1e-5)


def test_sizes_that_follow_from_the_dataset():
    assert [nodes_kept(mutag().task.graphs.sizes, quantile) for quantile in (0.6, 0.9)] == [19, 24]
    assert [cluster_counts(28, 1), cluster_counts(28, 2)] == [[3], [7, 2]]
    assert [cluster_counts(5748, 1), cluster_counts(5748, 2)] == [[575], [1437, 360]]


def test_random_walk_kernel():
    batch = batch_of(nx.Graph([(0, 1), (0, 2), (1, 2), (1, 3)]))
    x = torch.tensor([[1, 0], [0, 1], [1, 1], [0.5, 0]])
    b = torch.tensor([[[0, 0.5, 0], [0.5, 0, 1], [0, 1, 0]]])
    z = torch.tensor([[[1, 0], [0.5, 0.5], [0, 1]]])
    assert_allclose(walk_kernels(x, batch, b, z, steps=3)[0], [5.8125, 8.25, 22.765625, 50.625], atol=1e-5)


def test_hyperbolic_layout():
    z = torch.cat(lay_out(list(torch.tensor([[[3.0, 4]], [[1, 0]], [[1, 2]]])), tau=1))
    assert_allclose(z, [[0.277270, 0.369694], [0.578800, 0.453906], [0.698937, 0.557053]], atol=1e-5)
    assert_allclose(poincare.log0(z[2]), [1.126369, 0.897717], atol=1e-5)
    assert_allclose(ball_distance(torch.cat([0 * z[:1], z[:2]]), z), 1, atol=1e-5)


def test_mobius_addition():
    total = poincare.mobius_add(torch.tensor([0.3, 0.1]), torch.tensor([-0.2, 0.4]))
    assert_allclose(total, [0.171429, 0.485714], atol=1e-5)


def test_inversion_equals_its_definition():
    x, mu = torch.rand(2, 50, 4) - 0.5
    a = mu / poincare.dot(mu, mu)
    expected = a + (poincare.dot(a, a) - 1) * (x - a) / poincare.dot(x - a, x - a)
    assert_allclose(poincare.invert(x, mu), expected, atol=1e-10)


def test_the_layout_survives_dead_units_and_long_edges():
    history = [torch.zeros(2, 3, dtype=torch.float32, requires_grad=True) for _ in range(5)]
    output = poincare.log0(lay_out([h + torch.tensor([[0], [1]]) for h in history], tau=9)[-1])
    assert output.isfinite().all()
    assert all(gradient.isfinite().all() for gradient in torch.autograd.grad(output.sum(), history))
