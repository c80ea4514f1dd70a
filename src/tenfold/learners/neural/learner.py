"""The learner of every network."""

from collections import defaultdict
from collections.abc import Sequence

import torch

from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError
from tenfold.core.nested import Tree
from tenfold.core.targets import check_arguments
from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Trial
from tenfold.learners.base import Hardware, Job, build_checked, parse
from tenfold.learners.neural.eager import EagerEngine
from tenfold.learners.neural.recipe import Recipe, network_sizes
from tenfold.learners.neural.trainer import train


class NeuralLearner:
    stops_early = True
    reads: str | None = "x"

    def __init__(self, problem: Problem, candidates: Sequence[Tree], hardware: Hardware) -> None:
        self.problem = problem
        self.weight_counts: dict[str, int] = {}
        for candidate in candidates:
            recipe = parse(Recipe, candidate, "model.")
            check_arguments("model.optimizer", recipe.optimizer)
            if recipe.scheduler:
                check_arguments("model.scheduler", recipe.scheduler)
            if (key := digest(recipe.network)) not in self.weight_counts:
                network = build_checked("model.network", recipe.network, **network_sizes(problem))
                if not isinstance(network, torch.nn.Module):
                    raise ConfigError(f"{type(network).__name__} is no torch.nn.Module. Check model.network._target_.")
                self.weight_counts[key] = sum(p.numel() for p in network.parameters())

    def jobs(self, trials: Sequence[Trial]) -> list[Job]:
        trainings: dict[str, list[Trial]] = defaultdict(list)
        for trial in trials:
            trainings[trial.course].append(trial)
        return [Job(shared, max(map(self._cost, shared))) for shared in trainings.values()]

    def _cost(self, trial: Trial) -> float:
        recipe, count = Recipe(**trial.candidate), len(trial.train.ids)
        arithmetic = count * self.problem.graphs.sizes.mean() * self.weight_counts[digest(recipe.network)]
        return float(recipe.max_epochs * (2e-3 * (count / recipe.batch_size + 1) + 2e-10 * arithmetic))

    def fit(self, trials: Sequence[Trial]) -> list[Outcome]:
        recipe = Recipe(**trials[0].candidate)
        engine = EagerEngine(recipe.new_network(self.problem, trials[0].seed), recipe)
        return train(engine, self.problem, trials)
