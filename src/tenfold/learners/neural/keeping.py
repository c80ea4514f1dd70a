"""A trained network as plain arrays, and its predictions from them."""

import json
from dataclasses import replace

import numpy as np
import torch

from tenfold.core.building import build
from tenfold.core.errors import ConfigError, DataError, one_line
from tenfold.core.nested import Tree, under
from tenfold.core.targets import Scale
from tenfold.core.task import Problem
from tenfold.core.trials import Trial
from tenfold.learners.base import Arrays
from tenfold.learners.neural.batches import cut, evaluation_batches
from tenfold.learners.neural.eager import EagerEngine
from tenfold.learners.neural.objective import logits_of
from tenfold.learners.neural.recipe import Recipe, materialised, network_sizes
from tenfold.learners.neural.trainer import train
from tenfold.learners.neural.training import Training
from tenfold.learners.neural.transforms import prepared


def train_and_keep(problem: Problem, trial: Trial, device: str) -> Arrays:
    training = Training(problem, [replace(trial, predict=trial.train.ids[:2])])  # so that it keeps its best weights
    recipe = training.recipe
    (outcome,) = train(
        EagerEngine(recipe.new_network(problem, trial.seed), recipe, device, recipe.criterion(problem)), training
    )
    if outcome.diverged:
        raise ConfigError("The final training diverged. Try a lower model.lr.")
    weights = {f"weights.{name}": tensor.cpu().numpy() for name, tensor in training.trackers[0].weights.items()}
    scale = {"mean": training.scale.mean, "std": training.scale.std} if training.scale else {}
    return weights | scale | {"sizes": np.array(json.dumps(network_sizes(problem)))}


def predict_with(kept: Arrays, candidate: Tree, problem: Problem) -> np.ndarray:
    recipe = Recipe(**candidate)
    graphs = prepared(problem.graphs, recipe.pre_transform, recipe.categories, cache=False)
    network = materialised(build(recipe.network, **json.loads(str(kept["sizes"]))), replace(problem, graphs=graphs))
    try:
        network.load_state_dict({name: torch.from_numpy(values) for name, values in under("weights", kept).items()})
    except RuntimeError as error:
        raise DataError(f"The saved weights no longer fit {recipe.name} ({one_line(error)}). Fit it again.") from error
    torch.manual_seed(0)
    with torch.no_grad():
        batches = evaluation_batches(len(graphs), recipe.batch_size, graphs)
        outputs: np.ndarray = torch.cat([logits_of(network.eval()(cut(graphs, ids))) for ids in batches]).numpy()
    return Scale(kept["mean"], kept["std"]).undo(outputs) if "mean" in kept else outputs
