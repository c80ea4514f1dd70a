"""What is refused before a network trains."""

import torch
from torch import Tensor

from tenfold.core.building import build_checked, check_arguments
from tenfold.core.errors import ConfigError, one_line
from tenfold.core.nested import Tree
from tenfold.core.schema import parse
from tenfold.core.task import Problem
from tenfold.learners.base import Hardware
from tenfold.learners.common import rehearsal_ids
from tenfold.learners.neural.batches import cut
from tenfold.learners.neural.recipe import Recipe, materialised, network_sizes
from tenfold.learners.neural.transforms import build_transform


def usable_gpus(hardware: Hardware) -> int:
    gpus = 0 if hardware.device == "cpu" else torch.cuda.device_count() if hardware.gpus is None else hardware.gpus
    if hardware.device == "cuda" and not gpus:
        raise ConfigError("device=cuda, but torch sees no GPU. Use device=cpu, or install a CUDA build of torch.")
    return gpus


def checked_recipe(candidate: Tree) -> Recipe:
    recipe = parse(Recipe, candidate, "model.")
    check_arguments("model.optimizer", recipe.optimizer)
    if recipe.scheduler:
        check_arguments("model.scheduler", recipe.scheduler)
    if recipe.loss:
        build_checked("model.loss", recipe.loss)
    if recipe.transform:
        build_transform("model.transform", recipe.transform)
    return recipe


def checked_network(recipe: Recipe, problem: Problem) -> torch.nn.Module:
    network = build_checked("model.network", recipe.network, **network_sizes(problem))
    if not isinstance(network, torch.nn.Module):
        raise ConfigError(f"{type(network).__name__} is no torch.nn.Module. Check model.network._target_.")
    try:
        return materialised(network, problem)
    except Exception as error:  # the user's forward may raise anything
        raise ConfigError(f"{recipe.name} fails on its first batch ({one_line(error)}). Mend it.") from error


def require_shapes(recipe: Recipe, problem: Problem) -> None:
    batch = cut(problem.graphs, rehearsal_ids(problem, 7 + (problem.outputs == 7)))
    network, wanted = recipe.new_network(problem, seed=0), [batch.num_graphs, problem.outputs]
    for training in (True, False):
        with torch.no_grad():
            output = network.train(training)(batch)
        logits, extra = output if isinstance(output, tuple) and len(output) == 2 else (output, 0.0)
        if not isinstance(logits, Tensor) or list(logits.shape) != wanted:
            found = f"the shape {list(logits.shape)}" if isinstance(logits, Tensor) else f"a {type(logits).__name__}"
            per_node = isinstance(logits, Tensor) and logits.shape[:1] == (batch.num_nodes,)
            mend = (
                "Pool its nodes into graphs, or for a model of nodes add `runs_on: [nodes]`"
                if per_node
                else "Let its constructor take d_out, and give that many columns"
            )
            raise ConfigError(
                f"{recipe.name} returned {found} for {batch.num_graphs} graphs, but {problem.targets} needs the shape "
                f"{wanted}. {mend}."
            )
        if not isinstance(extra, int | float) and getattr(extra, "shape", None) != ():
            raise ConfigError(
                f"The second value that {recipe.name} returns must be one number, an extra loss. Take its mean."
            )
