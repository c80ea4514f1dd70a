import pytest
import torch
from oracles import ball_distance
from torch.testing import assert_close

from tenfold.models import hyperboloid, poincare

manifolds = pytest.mark.parametrize("m", [poincare, hyperboloid])


def minkowski(x, y):
    return (x * y).sum(dim=-1, keepdim=True) - 2 * x[..., :1] * y[..., :1]


@pytest.fixture
def vectors(precise):
    return torch.randn(3, 50, 4) / 2


def to_ball(x):
    return x[:, 1:] / (1 + x[:, :1])


@manifolds
def test_log_undoes_exp_and_zero_moves_nothing(m, vectors):
    u = vectors[0]
    assert_close(m.log0(m.exp0(u)), u)
    assert_close(m.translate(m.exp0(u), 0 * u), m.exp0(u))
    assert_close(m.translate(m.exp0(0 * u), u), m.exp0(u))
    assert_close(m.translate(m.exp0(u), -u), m.exp0(0 * u))


def test_mobius_addition_cancels_on_the_left_and_keeps_distances(vectors):
    x, y, z = poincare.exp0(vectors)
    assert_close(poincare.mobius_add(-x, poincare.mobius_add(x, y)), y)
    assert_close(ball_distance(poincare.mobius_add(x, y), poincare.mobius_add(x, z)), ball_distance(y, z))


def test_the_hyperboloid_is_the_ball_in_other_coordinates(vectors):
    """The ball's tangent vectors at the origin are half as long."""
    u, v, _ = vectors
    x = hyperboloid.exp0(u)
    y = hyperboloid.translate(x, v)
    assert_close(minkowski(y, y), -torch.ones(50, 1))
    assert_close((-minkowski(x, y)).acosh(), poincare.norm(v))
    assert_close(to_ball(x), poincare.exp0(u / 2))
    assert_close(to_ball(y), poincare.translate(to_ball(x), v / 2))


@manifolds
@pytest.mark.parametrize("scale", [0, 1e-20, 1e4])
def test_single_precision_stays_finite_at_the_origin_and_far_out(m, scale):
    u = (scale * torch.ones(2, 4)).requires_grad_()
    m.log0(m.translate(m.exp0(u), torch.ones(4))).sum().backward()
    assert u.grad.isfinite().all()
