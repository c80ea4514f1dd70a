"""The learner of every network that predicts nodes or links."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import torch

from tenfold.core.digest import digest
from tenfold.core.errors import ConfigError
from tenfold.core.nested import Tree
from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Traits, Trial
from tenfold.learners.base import GPU_SLOTS, WORKER_BYTES, Hardware, Job
from tenfold.learners.common import grouped, training_graph
from tenfold.learners.monitor import Monitor
from tenfold.learners.neural.checks import checked_network, checked_recipe, usable_gpus
from tenfold.learners.neural.recipe import Recipe
from tenfold.learners.neural.timing import time_job
from tenfold.learners.neural.trainer import train
from tenfold.learners.neural.transforms import prepared
from tenfold.learners.neural.whole_graph import ALL, LinkEngine, NodeEngine, WholeGraphTraining, whole


class OneGraphLearner:
    traits = Traits(stops_early=True, seeded=True)
    gives_logits, reads_edge_attr = True, False

    def __init__(self, problem: Problem, candidates: Sequence[Tree], hardware: Hardware) -> None:
        self.problem, self.gpus, self.links = problem, usable_gpus(hardware), problem.level == "links"
        self.device = "cuda" if self.gpus else "cpu"
        self.notes: list[str] = []
        self.notices: list[str] = []
        for key in ("batch_size", "transform", *["loss"] * self.links):
            if any(key in candidate for candidate in candidates):
                raise ConfigError(
                    f"model.{key} is not read for {problem.level}, as each step fits one graph. Remove it."
                )
        recipes = {digest(each.network, each.pre_transform): each for each in map(checked_recipe, candidates)}
        self.recipes = list(recipes.values())
        networks = [checked_network(recipe, self._seen(recipe, None)) for recipe in self.recipes]
        self.reads = "x" if any(getattr(network, "reads_x", True) for network in networks) else None
        self.notes += ["the nodes had no features"] * len(problem.graphs.categories)

    def _seen(self, recipe: Recipe, trial: Trial | None) -> Problem:
        """A `pre_transform`, too, sees no held-out edge."""
        graph = prepared(
            training_graph(self.problem, trial), recipe.pre_transform, recipe.categories, cache=not self.links
        )
        if len(graph.x) != len(self.problem.graphs.x):
            raise ConfigError(
                f"model.pre_transform changes the number of nodes. To predict {self.problem.level}, keep all."
            )
        return replace(self.problem, graphs=graph)

    def rehearse(self) -> None:
        for recipe in self.recipes:
            network = recipe.new_network(problem := self._seen(recipe, None), seed=0)
            output = network(graph := whole(problem.graphs, network))
            shape = list(getattr(output[0] if isinstance(output, tuple) else output, "shape", []))
            if shape != (wanted := [graph.num_nodes, (shape or [1])[-1] if self.links else problem.outputs]):
                raise ConfigError(
                    f"{recipe.name} returned the shape {shape}, but predicting {problem.level} needs {wanted}. "
                    "Give a row for each node."
                )

    def jobs(self, trials: Sequence[Trial]) -> list[Job]:
        graph = self.problem.graphs
        per_epoch = 5e-3 + 5e-6 * len(graph.x) + 2e-9 * len(graph.x) ** 2 * self.links
        memory = WORKER_BYTES + 3 * graph.x.nbytes + 5e3 * (len(graph.x) + graph.edges.shape[1])
        return [
            Job(shared, per_epoch * Recipe(**shared[0].candidate).max_epochs, min(self.gpus, 1), memory)
            for shared in grouped(trials, lambda trial: trial.course)
        ]

    def fit(self, trials: Sequence[Trial], gpu: int | None = None, monitor: Monitor | None = None) -> list[Outcome]:
        """`trials` are one training."""
        if gpu is not None:
            torch.cuda.set_device(gpu)
        recipe = Recipe(**trials[0].candidate)
        network = recipe.new_network(problem := self._seen(recipe, trials[0]), trials[0].seed)
        engine = (LinkEngine if self.links else NodeEngine)(network, recipe, self.device, recipe.criterion(problem))
        graph = whole(problem.graphs, network, self.device)
        return train(engine, WholeGraphTraining(problem, list(trials), graph), monitor)

    def estimate(self, jobs: Sequence[Job], later_trials: int, workers: int) -> float:
        trials = [replace(each, candidate=each.candidate | {"batch_size": ALL}) for each in jobs[len(jobs) // 2].trials]
        seconds = time_job(partial(self.fit, gpu=0 if self.gpus else None), trials)
        return seconds * (len(jobs) + later_trials) / min(workers, self.gpus * GPU_SLOTS or workers)
