"""Catching a wrong output shape before the sweep."""

import torch
from torch import Tensor

from tenfold.core.errors import ConfigError
from tenfold.core.task import Problem
from tenfold.learners.base import rehearsal_ids
from tenfold.learners.neural.batches import cut
from tenfold.learners.neural.recipe import Recipe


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
                "Pool its nodes into graphs"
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
