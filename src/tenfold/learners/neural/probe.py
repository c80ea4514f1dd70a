"""What a network turns out to be like when it is tried on a few graphs, with made-up targets."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn

from tenfold.core.errors import one_line
from tenfold.core.task import Labelled, Problem
from tenfold.learners.neural.batches import as_tensor, cut
from tenfold.learners.neural.functional import (
    Knobs,
    PureNetwork,
    State,
    UnsupportedError,
    fresh_state,
    require_plain_batches,
)
from tenfold.learners.neural.padding import Resident
from tenfold.learners.neural.recipe import Recipe
from tenfold.learners.neural.stack import Stack
from tenfold.models.layers import Dropout, Uniform


def require_stackable(recipe: Recipe, problem: Problem) -> None:
    """Raise unless a padded, stacked step equals the plain one: a stock `BatchNorm1d`, say, counts the padding."""
    require_plain_batches(recipe, problem)
    by_size = np.argsort(problem.graphs.sizes, kind="stable")
    graphs = problem.graphs.take(by_size[np.linspace(0, len(by_size) // 2, 7).astype(int)])
    parts = [Labelled(ids, problem.targets.made_up(7)[ids]) for ids in (np.arange(4), np.arange(4, 7))]
    with _float64(), torch.random.fork_rng(devices=[]):
        network = recipe.new_network(problem, seed=0)
        _silence_chance(network)
        state, knobs, pure = (
            fresh_state(network),
            torch.tensor(Knobs(recipe).values()),
            PureNetwork(network, recipe.criterion(problem)),
        )
        try:
            stack = Stack(
                pure, Resident(graphs, "cpu"), State(*(torch.stack([t, t]) for t in state)), knobs.repeat(2, 1)
            )
            logits, _ = stack.evaluate([[part] for part in parts])
            losses = stack.train([[part] for part in parts])
        except Exception as error:  # vmap refuses whatever has a shape that depends on the data
            raise UnsupportedError(f"vmap cannot run it ({one_line(error)})") from error

        for place, part in enumerate(parts):
            batch = cut(graphs, part.ids), as_tensor(part.y)
            stepped, loss = pure.step(state, knobs, *batch)
            pairs = [
                (logits[place, 0, : len(part.ids)], pure.evaluate(state.weights, state.buffers, *batch)[0]),
                (losses[place, 0], loss),
                (stack.state.mean[place], stepped.mean),  # the gradient, scaled
                (stack.state.buffers[place], stepped.buffers),
            ]
            if not all(np.allclose(np.asarray(ours), theirs.numpy(), rtol=1e-6, atol=1e-8) for ours, theirs in pairs):
                raise UnsupportedError(
                    "padding or chance changes its results; the BatchNorm and Dropout of tenfold.models.layers are safe"
                )


def training_bytes(recipe: Recipe, problem: Problem, device: str) -> int:
    """Roughly the memory of one training: what backward keeps of a large batch, its temporaries, and Adam's state."""
    graphs = problem.graphs
    ids = np.argsort(graphs.sizes)[np.linspace(len(graphs) - 1, 0, recipe.batch_size).astype(int)]
    kept: dict[int, int] = {}

    def keep(tensor: Tensor) -> Tensor:
        kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
        return tensor.detach()

    network = recipe.new_network(problem, seed=0).to(device)
    with torch.autograd.graph.saved_tensors_hooks(keep, lambda tensor: tensor):
        network(cut(graphs, ids, device))
    return 3 * sum(kept.values()) + 12 * sum(parameter.nbytes for parameter in network.parameters())


def _silence_chance(network: nn.Module) -> None:
    for module in network.modules():
        if isinstance(module, Dropout):
            module.rate = 0.0
        elif isinstance(module, nn.Dropout):
            module.p = 0.0
        elif isinstance(module, Uniform):
            module.at_random = False


@contextmanager
def _float64() -> Iterator[None]:
    usual = torch.get_default_dtype()
    torch.set_default_dtype(torch.float64)
    try:
        yield
    finally:
        torch.set_default_dtype(usual)
