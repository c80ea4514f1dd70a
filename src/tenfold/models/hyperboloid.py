"""The hyperboloid ⟨x, x⟩_L = −1. Points are rows (x₀, x̄), and tangent vectors at the origin omit their zero."""

import torch
from torch import Tensor

from tenfold.models.poincare import dot, norm

FARTHEST = 15.0  # from the origin, so that cosh stays finite


def lift(space: Tensor) -> Tensor:
    """The point with these coordinates x̄."""
    return torch.cat([(1 + dot(space, space)).sqrt(), space], dim=-1)


def exp0(u: Tensor) -> Tensor:
    """(cosh ‖u‖, sinh ‖u‖ · u/‖u‖)"""
    length = norm(u)
    return lift(u * (length.clamp(max=FARTHEST).sinh() / length))


def log0(x: Tensor) -> Tensor:
    """arcosh(x₀) · x̄/‖x̄‖, through arsinh ‖x̄‖, which is as precise near the origin as elsewhere."""
    length = norm(x[..., 1:])
    return x[..., 1:] * (length.asinh() / length)


def translate(x: Tensor, u: Tensor) -> Tensor:
    """x ⊕ exp₀(u) = expₓ(Pₓ u), where the transport Pₓ from the origin keeps the length of u."""
    time, space, length = x[..., :1], x[..., 1:], norm(u)
    transported = u + space * (dot(space, u) / (1 + time))
    return lift(length.cosh() * space + transported * (length.sinh() / length))
