"""A stacked, padded training must equal the same training alone. The GPU cases skip where there is none."""

from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from built_in import NETWORKS, problem_for, small_candidate
from helpers import plan, user_model
from numpy.testing import assert_allclose
from torch.testing import assert_close
from torch.utils._python_dispatch import TorchDispatchMode
from toys import classes, labelled, ogb_assay, packed, toy_graphs

from tenfold.api.catalog import Catalog
from tenfold.api.options import expand
from tenfold.api.planning import plan_cells
from tenfold.core.nested import merge
from tenfold.core.trials import Trial
from tenfold.learners.base import GPU_SLOTS, Hardware
from tenfold.learners.neural import memory
from tenfold.learners.neural.eager import EagerEngine
from tenfold.learners.neural.functional import Knobs, State, fresh_state
from tenfold.learners.neural.padding import Resident, schedule
from tenfold.learners.neural.probe import require_stackable
from tenfold.learners.neural.recipe import Recipe
from tenfold.learners.neural.stack import Stack, new_stack, train_stack
from tenfold.learners.neural.trainer import train
from tenfold.learners.neural.training import Training

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
devices = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
EXEMPT = [
    name for name, (model, _) in NETWORKS.items() if "stacking" in Catalog().get("model", model)[1].get("exempt", {})
]
networks = pytest.mark.parametrize("network", [name for name in NETWORKS if name not in EXEMPT])

GRAPHS = [labelled(nx.empty_graph(1)), labelled(nx.empty_graph(4)), *toy_graphs(58)[0]]
# Continuous features, because rounding decides the gradient of a maximum between equal nodes.
X = np.random.RandomState(0).rand(sum(map(len, GRAPHS)), 4)
TASK = classes(packed(GRAPHS, X), np.arange(60) % 2)

pytestmark = pytest.mark.usefixtures("precise")


def members(network):
    """Three groups of trials, with 3, 2 and 2 batches an epoch and settings of their own."""
    base, ids = small_candidate(network) | {"batch_size": 12, "stop": "loss"}, np.arange(60)
    base |= {"scheduler": None} if "milestones" in base.get("scheduler", {}) else {}
    halving = {"_target_": "torch.optim.lr_scheduler.StepLR", "step_size": 2, "gamma": 0.5}
    changes = [
        {"lr": 0.01, "max_epochs": 6, "scheduler": halving},
        {"lr": 0.003, "max_epochs": 2, "weight_decay": 0.1, "clip_norm": 0.1},
        {"lr": 0.02, "max_epochs": 8, "patience": 1, "weight_decay": 0.1, "optimizer._target_": "torch.optim.AdamW"},
    ]
    if "learn_eps" in base["network"]:
        changes[1]["network.learn_eps"] = not base["network"]["learn_eps"]
    parts = [(ids[:31], ids[31:40]), (ids[10:35], ids[:10]), (ids[20:44], ids[44:49])]
    return [
        [
            Trial(merge(base, change | {"stop": stop}), seed, TASK.labelled(train), TASK.labelled(valid), ids[50:])
            for stop in ("accuracy", "loss")
        ]
        for seed, (change, (train, valid)) in enumerate(zip(changes, parts, strict=True))
    ]


def trainings(groups):
    return [Training(problem_for(trials[0].candidate, TASK), trials) for trials in groups]


def engine_for(training):
    return EagerEngine(training.recipe.new_network(training.problem, training.trial.seed), training.recipe)


def stack_of(group, device):
    return new_stack(group, [Knobs(training.recipe) for training in group], Resident(group[0].problem.graphs, device))


def assert_same(outcomes, expected):
    for ours, theirs in zip(outcomes, expected, strict=True):
        assert (ours.best_epoch, ours.score) == (theirs.best_epoch, pytest.approx(theirs.score, rel=1e-9))
        assert_allclose(ours.predictions, theirs.predictions, atol=1e-6)
        for name, curve in theirs.curve.items():
            assert_allclose(ours.curve[name], curve, rtol=2e-4)  # curves are kept to five digits


@devices
@networks
def test_an_epoch_has_the_same_losses_gradients_weights_and_statistics(network, device):
    group = trainings(members(network))
    stack, batches = stack_of(group, device), [training.begin_epoch() for training in group]
    losses = stack.train(batches)
    for place, training in enumerate(group):
        engine = engine_for(training)
        expected = [engine.step(*training.tensors(part, "cpu")) for part in batches[place]]
        assert_allclose(losses[place, : len(expected)], expected, atol=1e-8)

        # Adam's first moment is a weighted sum of the epoch's gradients.
        moments = [engine.optimizer.state[p].get("exp_avg", 0 * p).flatten() for p in engine.network.parameters()]
        ours, theirs = State(*(tensor[place].cpu() for tensor in stack.state)), fresh_state(engine.network)
        if isinstance(engine.optimizer, torch.optim.Adam):
            assert_close(ours.mean[:-1], torch.cat(moments), atol=1e-8, rtol=1e-6)
        assert_close(ours.weights, theirs.weights, atol=1e-6, rtol=0)
        assert_close(ours.buffers, theirs.buffers, atol=1e-6, rtol=1e-8)


@devices
@networks
def test_members_that_stop_apart_have_the_outcomes_of_lone_trainings(network, device):
    group = trainings(members(network))
    stacked = train_stack(group, Resident(group[0].problem.graphs, device))
    assert len({len(outcomes[1].curve["train_loss"]) for outcomes in stacked}) > 1
    for outcomes, training in zip(stacked, trainings(members(network)), strict=True):
        assert_same(outcomes, train(engine_for(training), training))


@devices
@pytest.mark.parametrize("network", ["gcn-ogb", "gin-ogb", "wlhn"])
@pytest.mark.parametrize("task", ["binary", "regression"])
def test_molecules_with_several_targets_and_gaps_stack_too(network, task, device):
    overrides = ogb_assay() | {"dataset.task": task, "model.network.dropout": 0.0, "budget.max_epochs": 3}
    planned = plan(network, overrides.pop("dataset"), budget="quick", **overrides)
    task, ids, candidate = planned.dataset.task, np.arange(90), planned.candidates[0] | {"stop": "loss"}
    groups = [[Trial(candidate, n, task.labelled(ids[n:70]), task.labelled(ids[70:85]), ids[85:])] for n in (0, 20)]
    stacked = train_stack([Training(task.problem, trials) for trials in groups], Resident(task.graphs, device))
    for outcomes, trials in zip(stacked, groups, strict=True):
        assert_same(outcomes, planned.study.learner.fit(trials))


@devices
def test_a_members_dropout_or_divergence_stays_its_own(device):
    calm, dropping, exploding = members("gin")
    dropping = [replace(t, candidate=merge(t.candidate, {"network.dropout": 0.5})) for t in dropping]
    exploding = [replace(t, candidate=t.candidate | {"lr": 1e300}) for t in exploding]
    first, second, third = train_stack(trainings([calm, dropping, exploding]), Resident(TASK.graphs, device))
    alone, undropped = trainings(members("gin")[:2])
    assert_same(first, train(engine_for(alone), alone))
    assert (
        abs(second[0].curve["train_loss"][0] - train(engine_for(undropped), undropped)[0].curve["train_loss"][0]) > 0.01
    )
    assert third[0].diverged


@networks
def test_a_step_is_the_same_operations_for_any_number_of_members_and_never_reads_a_value(network):
    """So that nothing loops over the stack, and a CUDA graph can record it. Meta tensors have no values to read."""

    class Counting(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
            counts[-1][operation] += 1
            return operation(*args, **(kwargs or {}))

    counts = []
    for copies in (1, 2):
        group = trainings(members(network) * copies)
        stack = stack_of(group, "meta")
        ids, y = schedule([training.begin_epoch() for training in group])
        inputs = stack.data.shapes(ids)[0], *(torch.from_numpy(array[0]).to("meta") for array in (ids, y))
        counts.append(Counter())
        with Counting():
            stack.step(*inputs)
            stack.forward(*inputs)
    assert counts[0] == counts[1] != Counter()


def test_stopped_members_are_dropped(monkeypatch):
    sizes, original = [], Stack.train
    monkeypatch.setattr(Stack, "train", lambda self, batches: sizes.append(len(batches)) or original(self, batches))
    train_stack(trainings(members("gin")[:2]), Resident(TASK.graphs, "cpu"))
    assert sizes == [2, 2, 1, 1, 1, 1]


@devices
def test_a_stack_that_runs_out_of_memory_is_halved(monkeypatch, device):
    sizes = []

    def cramped(group, data, monitor):
        sizes.append(len(group))
        outcomes = train_stack(group, data)
        if len(group) > 2:
            raise torch.OutOfMemoryError
        return outcomes

    groups = members("baseline") * 2
    expected = memory.train_in_stacks(TASK.problem, groups, device)
    monkeypatch.setattr(memory, "train_stack", cramped)
    for ours, theirs in zip(memory.train_in_stacks(TASK.problem, groups, device), expected, strict=True):
        assert_same(ours, theirs)
    assert sizes == [6, 3, 2, 2, 2]


@networks
def test_the_probe_passes_every_built_in_network_on_real_molecules(network):
    model, overrides = NETWORKS[network]
    planned = plan(model, budget="quick", **overrides)
    candidate = planned.candidates[-1]
    assert require_stackable(Recipe(**candidate), problem_for(candidate, planned.dataset.task)) is None


@pytest.mark.parametrize("network", EXEMPT)
def test_a_network_that_is_exempt_from_stacking_is_found_out(monkeypatch, network):
    learner, _ = learner_with_gpus(monkeypatch, 1, network, budget="quick")
    assert "cannot be stacked" in learner.notices[0]


def learner_with_gpus(monkeypatch, count, model, **options):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: count)
    (planned,) = plan_cells(expand("mutag", model, options), Hardware("auto"))
    return planned.study.learner, [trial for fold in next(planned.study.rounds) for trial in fold]


@pytest.mark.parametrize(("gpus", "stacks"), [(1, 8), (16, 16)])
def test_folds_dropout_and_frozen_weights_share_a_stack_and_each_gpu_gets_one(monkeypatch, gpus, stacks):
    learner, trials = learner_with_gpus(monkeypatch, gpus, "gin")
    assert [(len(job.trials), job.gpu_slots) for job in learner.jobs(trials)] == [(640 // stacks, GPU_SLOTS)] * stacks
    assert not learner.notices


@pytest.mark.parametrize(
    ("layer", "call", "optimizer", "reason"),
    [
        ("nn.BatchNorm1d(7)", "batch.x", "Adam", "padding or chance changes its results"),
        ("pyg.GCNConv(7, 7)", "batch.x, batch.edge_index", "Adam", "vmap cannot run it"),
        ("nn.Identity()", "batch.x", "RMSprop", "its optimiser is not plain Adam"),
        ("pyg.GraphConv(7, 7)", "batch.x, batch.edge_index", "Adam", None),
    ],
)
def test_a_model_that_cannot_stack_runs_several_to_a_gpu_and_says_why(monkeypatch, layer, call, optimizer, reason):
    source = f"""
        from torch import nn
        from torch_geometric import nn as pyg

        class Mine(nn.Module):
            def __init__(self):
                super().__init__()
                self.layer, self.head = {layer}, nn.Sequential(nn.Dropout(), nn.Linear(7, 2))

            def forward(self, batch):
                return self.head(pyg.global_add_pool(self.layer({call}), batch.batch, batch.num_graphs))
    """
    yaml = f"{{learner: neural, network: {{_target_: MODULE.Mine}}, optimizer: {{_target_: torch.optim.{optimizer}}}}}"
    user_model("mine", source, yaml)
    learner, trials = learner_with_gpus(monkeypatch, 1, "mine", config_dir="my_conf")
    assert [job.gpu_slots for job in learner.jobs(trials)] == ([1] * 10 if reason else [GPU_SLOTS])
    assert [reason in notice for notice in learner.notices] == ([True] if reason else [])
