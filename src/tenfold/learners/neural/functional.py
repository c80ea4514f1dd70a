"""A training step as a pure function of a few flat tensors, which can be compiled, or mapped over a stack.

Whatever a grid varies without changing the network's shape is a tensor here, so one step serves all those candidates.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.func import functional_call, grad_and_value

from tenfold.core.building import is_built_in
from tenfold.core.digest import digest
from tenfold.core.task import Problem
from tenfold.learners.neural.objective import Criterion, Output, logits_of, loss_of
from tenfold.learners.neural.recipe import Recipe, Schedule
from tenfold.models.batch import Batch
from tenfold.models.layers import Dropout


class UnsupportedError(Exception):
    """Why a fast path cannot take a model. The plain one still can."""


class State(NamedTuple):
    weights: Tensor  # every parameter, end to end
    buffers: Tensor  # running statistics and dropout rates
    trainable: Tensor  # 1 or 0 for each weight
    mean: Tensor  # Adam's moments
    square: Tensor
    steps: Tensor


class Knobs:
    """The optimiser's settings for one training. A real optimiser and scheduler keep them, on a stand-in parameter."""

    def __init__(self, recipe: Recipe) -> None:
        optimizer = recipe.new_optimizer([nn.Parameter(torch.zeros(1))])
        self.group, self.clip_norm = optimizer.param_groups[0], recipe.clip_norm or math.inf
        self.is_adam = type(optimizer) in (torch.optim.Adam, torch.optim.AdamW)
        options = any(self.group.get(option) for option in ("amsgrad", "maximize", "momentum"))
        if options or not (self.is_adam or type(optimizer) is torch.optim.SGD):
            raise UnsupportedError("its optimiser is not plain Adam, AdamW or SGD")
        if recipe.loss or recipe.transform:
            raise UnsupportedError(f"it has its own {'loss' if recipe.loss else 'transform'}")
        self.schedule = Schedule(recipe, optimizer)
        optimizer.step()  # does nothing, but schedulers expect it

    def values(self) -> list[float]:
        group, betas = self.group, self.group.get("betas", (0, 0))
        l2, decay = (0, group["weight_decay"]) if group.get("decoupled_weight_decay") else (group["weight_decay"], 0)
        return [group["lr"], l2, decay, *betas, group.get("eps", 1), self.clip_norm, float(self.is_adam)]


def require_plain_batches(recipe: Recipe, problem: Problem) -> None:
    if problem.graphs.extras and not is_built_in(recipe.network):
        raise UnsupportedError("its graphs carry extra attributes")


def adam(state: State, knobs: Tensor, gradient: Tensor) -> State:
    """Gradient clipping and `torch.optim.Adam`, which without betas, with ε = 1 and not `adaptive` is SGD.

    A frozen weight gets a zero gradient, and so never moves.
    """
    lr, l2, decay, beta1, beta2, eps, clip_norm, adaptive = knobs.unbind()
    gradient = gradient * state.trainable
    gradient = gradient * (clip_norm / (gradient.square().sum().sqrt() + 1e-6)).clamp(max=1)
    gradient = gradient + l2 * state.weights * state.trainable
    steps = state.steps + 1
    mean = beta1 * state.mean + (1 - beta1) * gradient
    square = beta2 * state.square + (1 - beta2) * gradient.square()
    move = lr / (1 - beta1**steps) * mean / (adaptive * square.sqrt() / (1 - beta2**steps).sqrt() + eps)
    weights = state.weights * (1 - lr * decay * state.trainable) - move
    return state._replace(weights=weights, mean=mean, square=square, steps=steps)


def fresh_state(network: nn.Module) -> State:
    parameters = list(_lift_rates(network).parameters())
    weights = _join(parameters)
    trainable = _join([torch.full_like(p, p.requires_grad) for p in parameters])
    zeros = [torch.zeros_like(weights), torch.zeros_like(weights), weights.new_zeros(())]
    return State(weights, _join(list(network.buffers())), trainable, *zeros)


class PureNetwork:
    """Runs `template`'s code on the state of any network with the same `architecture`."""

    def __init__(self, template: nn.Module, criterion: Criterion = "classification") -> None:
        self.template, self.criterion = _lift_rates(template), criterion
        self.parameters, self.buffers = dict(template.named_parameters()), dict(template.named_buffers())

    def loss(self, weights: Tensor, buffers: Tensor, batch: Batch, y: Tensor) -> tuple[Tensor, Tensor]:
        """The training loss, and the buffers after this batch."""
        output, buffers = self._call(weights, buffers, batch, training=True)
        return loss_of(output, y, batch.graph_mask, self.criterion), buffers

    def step(self, state: State, knobs: Tensor, batch: Batch, y: Tensor) -> tuple[State, Tensor]:
        gradient, (loss, buffers) = grad_and_value(self.loss, has_aux=True)(state.weights, state.buffers, batch, y)
        return adam(state._replace(buffers=buffers), knobs, gradient), loss

    def evaluate(self, weights: Tensor, buffers: Tensor, batch: Batch, y: Tensor) -> tuple[Tensor, Tensor]:
        output, _ = self._call(weights, buffers, batch, training=False)
        return logits_of(output), loss_of(output, y, batch.graph_mask, self.criterion)

    def _call(self, weights: Tensor, buffers: Tensor, batch: Batch, *, training: bool) -> tuple[Output, Tensor]:
        own_buffers = {name: part.clone() for name, part in _split(buffers, self.buffers).items()}
        tensors = _split(weights, self.parameters) | own_buffers
        output = functional_call(self.template.train(training), tensors, (batch,))
        return output, _join([tensors[name] for name in own_buffers], buffers[-1:])


def architecture(network: nn.Module, arguments: object) -> str:
    """Equal for networks that run the same code on tensors of the same shapes.

    A network that holds anything which cannot be compared is told apart by its constructor's `arguments`.
    """
    built_in = vars(nn.Module())
    parts: list[object] = [[(name, t.shape, str(t.dtype)) for name, t in _lift_rates(network).named_parameters()]]
    parts.append([(name, t.shape, str(t.dtype)) for name, t in network.named_buffers()])
    for name, module in network.named_modules():
        own = {key: value for key, value in vars(module).items() if key not in built_in or ("hooks" in key and value)}
        parts.append([name, _describe(type(module), arguments), {k: _describe(v, arguments) for k, v in own.items()}])
    return digest(*parts)


def _describe(value: object, otherwise: object) -> object:
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, list | tuple):
        return [_describe(item, otherwise) for item in value]
    name = getattr(value, "__qualname__", "<unnamed>")
    return otherwise if "<" in name or hasattr(value, "__self__") else f"{getattr(value, '__module__', '')}.{name}"


def _lift_rates(network: nn.Module) -> nn.Module:
    for module in network.modules():
        if isinstance(module, Dropout) and isinstance(rate := module.rate, float):
            del module.rate
            module.register_buffer("rate", torch.tensor(rate))
    return network


def _join(tensors: Sequence[Tensor], end: Tensor | None = None) -> Tensor:
    """End to end, with one spare element so that the result is never empty."""
    end = torch.zeros(1) if end is None else end
    return torch.cat([*(tensor.detach().reshape(-1).to(end.dtype) for tensor in tensors), end])


def _split(flat: Tensor, like: Mapping[str, Tensor]) -> dict[str, Tensor]:
    parts = flat.split([*(tensor.numel() for tensor in like.values()), 1])
    return {name: part.view(t.shape).to(t.dtype) for (name, t), part in zip(like.items(), parts, strict=False)}
