"""The Poincaré ball of curvature −1. Points are rows."""

import torch
from torch import Tensor

FLOOR = 1e-15


def dot(x: Tensor, y: Tensor) -> Tensor:
    return (x * y).sum(dim=-1, keepdim=True)


def norm(x: Tensor) -> Tensor:
    """Floored before the root, so that the gradient at zero is finite."""
    return dot(x, x).clamp(min=FLOOR).sqrt()


def project(x: Tensor) -> Tensor:
    """Pull in the points that are too near the boundary for their precision."""
    radius = 1 - (1e-5 if x.dtype == torch.float64 else 4e-3)
    return x * (radius / norm(x)).clamp(max=1)


def exp0(u: Tensor) -> Tensor:
    """tanh(‖u‖) · u/‖u‖"""
    length = norm(u)
    return project(u * (length.tanh() / length))


def log0(x: Tensor) -> Tensor:
    """artanh(‖x‖) · x/‖x‖"""
    x = project(x)
    length = norm(x)
    return x * (length.atanh() / length)


def mobius_add(x: Tensor, y: Tensor) -> Tensor:
    xy, xx, yy = dot(x, y), dot(x, x), dot(y, y)
    return ((1 + 2 * xy + yy) * x + (1 - xx) * y) / (1 + 2 * xy + xx * yy).clamp(min=FLOOR)


def translate(x: Tensor, u: Tensor) -> Tensor:
    """x ⊕ exp₀(u)"""
    return project(mobius_add(x, exp0(u)))


def invert(x: Tensor, mu: Tensor) -> Tensor:
    """The inversion that swaps μ and the origin: a + (‖a‖² − 1)(x − a)/‖x − a‖², with a = μ/‖μ‖².

    Multiplied out, because a itself is unbounded as μ nears the origin.
    """
    xm, xx, mm = dot(x, mu), dot(x, x), dot(mu, mu).clamp(min=FLOOR)
    return ((1 - mm) * x + (1 + xx - 2 * xm / mm) * mu) / (1 - 2 * xm + xx * mm).clamp(min=FLOOR)


def mirror(x: Tensor, p: Tensor, q: Tensor) -> Tensor:
    """The reflection that swaps the unit vectors p and q."""
    r = p - q
    return x - r * (2 * dot(r, x) / dot(r, r).clamp(min=FLOOR))
