"""The learner of every network. It chooses an engine for each architecture, and groups trials that share work."""

import inspect
import math
from collections.abc import Hashable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial

import torch

from tenfold.core.building import TARGET, is_built_in, locate
from tenfold.core.digest import digest
from tenfold.core.nested import Tree
from tenfold.core.task import Problem
from tenfold.core.trials import Outcome, Traits, Trial, without_stopping
from tenfold.learners.base import GPU_SLOTS, WORKER_BYTES, Arrays, Hardware, Job
from tenfold.learners.common import grouped
from tenfold.learners.monitor import Monitor
from tenfold.learners.neural.aot import has_compiler
from tenfold.learners.neural.checks import checked_network, checked_recipe, require_shapes, usable_gpus
from tenfold.learners.neural.compiled import Blueprint, CompiledEngine, libraries
from tenfold.learners.neural.eager import EagerEngine
from tenfold.learners.neural.functional import Knobs, UnsupportedError, architecture, require_plain_batches
from tenfold.learners.neural.keeping import predict_with, train_and_keep
from tenfold.learners.neural.memory import train_in_stacks
from tenfold.learners.neural.objective import usual_criterion
from tenfold.learners.neural.probe import require_stackable
from tenfold.learners.neural.recipe import Recipe
from tenfold.learners.neural.timing import time_job
from tenfold.learners.neural.trainer import train
from tenfold.learners.neural.training import Training
from tenfold.learners.neural.transforms import prepared

# Compiling an architecture takes about a minute, and saves a third to three quarters of its time.
COMPILING_SECONDS, COMPILED_SHARE, COMPILE_ABOVE_SECONDS = 50, 0.45, 120
SAMPLES = 4  # jobs timed for an estimate
STACK_SPEED_UP = 30  # only for ordering jobs and for the time remaining
LARGEST_STACK = 320  # beyond this a stack gains little, and more is lost when it is interrupted


@dataclass(frozen=True)
class Network:
    architecture: str
    weight_count: int
    recipe: Recipe  # one that builds it
    problem: Problem  # after its pre_transform


class NeuralLearner:
    traits = Traits(stops_early=True, seeded=True)
    gives_logits = True
    reads: str | None = "x"

    def __init__(self, problem: Problem, candidates: Sequence[Tree], hardware: Hardware) -> None:
        self.problem = problem
        self.rows = float((problem.graphs.sizes + problem.graphs.edge_counts).mean())
        self.notes: list[str] = []
        self.notices: list[str] = []
        self.gpus = usable_gpus(hardware)
        self.device = "cuda" if self.gpus else "cpu"

        self.networks: dict[str, Network] = {}
        self.problems: dict[str, Problem] = {}
        recipes = [self._checked(candidate) for candidate in candidates]
        reads = inspect.signature(locate(recipes[0].network[TARGET])).parameters
        self.reads_edge_attr = "d_edge" in reads or not is_built_in(recipes[0].network)
        distinct = {digest(without_stopping(c)): recipe for c, recipe in zip(candidates, recipes, strict=True)}
        by_architecture = grouped(distinct.values(), lambda recipe: self._network(recipe).architecture)
        # Each maps an architecture to a recipe that builds it. They depend on the plan alone, never on timing or on
        # what is finished, because engines round differently.
        self.stacked = self._stackable(by_architecture) if self.gpus else {}
        self.compiled = {} if self.gpus else self._worth_compiling(by_architecture, hardware.compile)

    def _checked(self, candidate: Tree) -> Recipe:
        recipe = checked_recipe(candidate)
        if (key := _network_key(recipe)) not in self.networks:
            self.networks[key] = self._describe(recipe)
        return recipe

    def _describe(self, recipe: Recipe) -> Network:
        if (inputs := digest(recipe.pre_transform, recipe.categories)) not in self.problems:
            graphs = prepared(self.problem.graphs, recipe.pre_transform, recipe.categories)
            self.problems[inputs] = (
                self.problem if graphs is self.problem.graphs else replace(self.problem, graphs=graphs)
            )
        problem = self.problems[inputs]
        network = checked_network(recipe, problem)
        code = architecture(network, [recipe.network, problem.fingerprint])
        weight_count = sum(parameter.numel() for parameter in network.parameters())
        return Network(digest(code, inputs, usual_criterion(problem)), weight_count, recipe, problem)

    def _network(self, recipe: Recipe) -> Network:
        return self.networks[_network_key(recipe)]

    def rehearse(self) -> None:
        for network in self.networks.values():
            require_shapes(network.recipe, network.problem)

    def _stackable(self, by_architecture: list[list[Recipe]]) -> dict[str, Recipe]:
        stackable = {}
        for first, *others in by_architecture:
            try:
                for recipe in others:
                    Knobs(recipe)
                require_stackable(first, self._network(first).problem)
                stackable[self._network(first).architecture] = first
            except Exception as error:  # a network that raises will say so in its trials
                self.notices.append(f"{first.name} cannot be stacked, so it runs {GPU_SLOTS} to a GPU: {error}.")
        return stackable

    def _worth_compiling(self, by_architecture: list[list[Recipe]], wish: str) -> dict[str, Recipe]:
        def cell_seconds(recipes: list[Recipe]) -> float:
            return sum(10 * self.seconds(recipe, int(0.81 * len(self.problem.graphs))) for recipe in recipes)

        least = {"true": 0, "auto": COMPILE_ABOVE_SECONDS, "false": math.inf}[wish]
        chosen = [recipes[0] for recipes in by_architecture if cell_seconds(recipes) >= least]
        if chosen and not has_compiler():
            self.notices.append("No C++ compiler was found, so networks run uncompiled, at about half the speed.")
            return {}
        return {self._network(recipe).architecture: recipe for recipe in chosen}

    def seconds(self, recipe: Recipe, graphs: int) -> float:
        """A formula, not a measurement: uncompiled, on one core, if it never stops early."""
        arithmetic = graphs * self.problem.graphs.sizes.mean() * self._network(recipe).weight_count
        steps = graphs / recipe.batch_size + 1
        return float(recipe.max_epochs * (2e-3 * steps + 1e-6 * graphs * self.rows + 2e-10 * arithmetic))

    def memory(self, recipe: Recipe) -> float:
        """A formula too: Adam's state, and some rows for each node and edge of a batch."""
        network = self._network(recipe)
        return WORKER_BYTES + 40 * network.weight_count + 20 * recipe.batch_size * self.rows * network.weight_count**0.5

    def jobs(self, trials: Sequence[Trial]) -> list[Job]:
        def stack_of(job: Job) -> Hashable:
            recipe = Recipe(**job.trials[0].candidate)
            key = self._network(recipe).architecture
            return (key, recipe.batch_size) if key in self.stacked else None

        def single(shared: list[Trial]) -> Job:
            recipes = [Recipe(**trial.candidate) for trial in shared]
            seconds = max(self.seconds(recipe, len(shared[0].train.ids)) for recipe in recipes)
            return Job(shared, seconds, min(self.gpus, 1), self.memory(recipes[0]))

        alone = [single(shared) for shared in grouped(trials, lambda trial: trial.course)]
        jobs = [job for job in alone if not stack_of(job)]
        stacks = grouped(filter(stack_of, alone), stack_of)
        for members in stacks:
            pieces = max(math.ceil(len(members) / LARGEST_STACK), min(self.gpus // len(stacks), len(members)))
            for piece in (members[start::pieces] for start in range(pieces)):
                cost = sum(job.cost for job in piece) / min(len(piece), STACK_SPEED_UP)
                jobs.append(
                    Job(
                        [trial for job in piece for trial in job.trials],
                        cost,
                        GPU_SLOTS if self.gpus else 0,
                        4 * WORKER_BYTES,
                    )
                )
        return jobs

    def fit(self, trials: Sequence[Trial], gpu: int | None = None, monitor: Monitor | None = None) -> list[Outcome]:
        monitor = monitor or Monitor()
        if gpu is not None:
            torch.cuda.set_device(gpu)
        shared = grouped(trials, lambda trial: trial.course)
        problem = self._network(Recipe(**trials[0].candidate)).problem
        try:
            if self._architecture(trials[0]) in self.stacked:
                results = train_in_stacks(problem, shared, self.device, monitor)
            else:
                results = [self._train_alone(Training(problem, group), monitor) for group in shared]
        finally:
            torch.cuda.empty_cache()  # the GPU's next job may be another worker's
        outcomes = {
            t: o for group, result in zip(shared, results, strict=True) for t, o in zip(group, result, strict=True)
        }
        return [outcomes[trial] for trial in trials]

    def estimate(self, jobs: Sequence[Job], later_trials: int, workers: int) -> float:
        """Times a few jobs, from cheap to dear, and scales the others' formula by the nearest of them."""
        unbuilt = {each.architecture for each in self._blueprints() if not each.folder.exists()}
        prober = copy(self)  # compiling would make a short probe long
        prober.compiled = {key: recipe for key, recipe in self.compiled.items() if key not in unbuilt}

        def per_cost(job: Job) -> float:
            seconds = time_job(partial(prober.fit, gpu=0 if self.gpus else None), job.trials)
            return seconds * (COMPILED_SHARE if self._architecture(job.trials[0]) in unbuilt else 1) / job.cost

        ordered = sorted(jobs, key=lambda job: job.cost)
        samples = {job.cost: job for job in (ordered[(2 * n + 1) * len(jobs) // (2 * SAMPLES)] for n in range(SAMPLES))}
        rates = {cost: per_cost(job) for cost, job in samples.items()}
        seconds = sum(job.cost * rates[min(rates, key=lambda cost: abs(cost - job.cost))] for job in jobs)
        seconds *= 1 + later_trials / sum(job.trainings for job in jobs)
        side_by_side = min(workers, self.gpus * GPU_SLOTS // jobs[0].gpu_slots) if self.gpus else workers
        return seconds / side_by_side + COMPILING_SECONDS * len(unbuilt) / min(workers, 2 * len(unbuilt) or 1)

    def _architecture(self, trial: Trial) -> str:
        return self._network(Recipe(**trial.candidate)).architecture

    def _blueprints(self) -> list[Blueprint]:
        return [
            Blueprint(kind, key, recipe, self._network(recipe).problem)
            for key, recipe in self.compiled.items()
            for kind in ("step", "evaluate")
        ]

    def _train_alone(self, training: Training, monitor: Monitor) -> list[Outcome]:
        recipe, problem, seed, notice = training.recipe, training.problem, training.trial.seed, ""
        if (key := self._network(recipe).architecture) in self.compiled:
            try:
                Knobs(recipe)
                require_plain_batches(recipe, problem)
                every = self._blueprints()
                step, evaluate = libraries([each for each in every if each.architecture == key], every)
            except UnsupportedError as error:
                notice = f"{recipe.name} runs uncompiled: {error}."
            else:
                network = recipe.new_network(problem, seed)
                return train(
                    CompiledEngine(network, recipe, step, evaluate, recipe.criterion(problem)), training, monitor
                )
        engine = EagerEngine(recipe.new_network(problem, seed), recipe, self.device, recipe.criterion(problem))
        return [replace(outcome, notice=notice) for outcome in train(engine, training, monitor)]

    def keep(self, trial: Trial) -> Arrays:
        return train_and_keep(self._network(Recipe(**trial.candidate)).problem, trial, self.device)

    predict = staticmethod(predict_with)


def _network_key(recipe: Recipe) -> str:
    return digest(recipe.network, recipe.pre_transform, recipe.categories)
