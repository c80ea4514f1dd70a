"""Compiling takes a minute for each architecture, so only GIN is compiled unless TENFOLD_COMPILE_ALL is set."""

import os

import networkx as nx
import numpy as np
import pytest
from built_in import NETWORKS, small_candidate
from helpers import float64, run, user_model
from numpy.testing import assert_allclose
from oracles import assert_resumes
from toys import classes, labelled, packed, toy_graphs

from tenfold.api.options import expand
from tenfold.api.planning import plan_cells
from tenfold.core.nested import merge
from tenfold.core.trials import Trial
from tenfold.learners.base import Hardware
from tenfold.learners.neural import aot
from tenfold.learners.neural.learner import NeuralLearner

needs_compiler = pytest.mark.skipif(not aot.has_compiler(), reason="needs a C++ compiler")


@pytest.mark.slow
@needs_compiler
@pytest.mark.parametrize("network", NETWORKS if os.environ.get("TENFOLD_COMPILE_ALL") else ["gin"])
def test_compiled_and_uncompiled_trainings_agree(network, monkeypatch):
    graphs = [*toy_graphs(50)[0], labelled(nx.empty_graph(1))]
    task = classes(packed(graphs, np.random.RandomState(0).rand(sum(map(len, graphs)), 4)), np.arange(51) % 2)
    first = small_candidate(network) | {"batch_size": 12, "max_epochs": 4, "lr": 0.01, "stop": "loss"}
    second = merge(first, {"lr": 0.003, "weight_decay": 0.1, "clip_norm": 0.1, "batch_size": 7})
    if network == "gin":
        second = merge(second, {"network.dropout": 0.5, "network.learn_eps": True, "scheduler.step_size": 1})
    ids = np.arange(51)
    # The second predicts one graph of one node, which is below what a library takes.
    trials = [
        Trial(candidate, 3, task.labelled(ids[:31]), task.labelled(ids[31:40]), predict)
        for candidate, predict in ((first, ids[40:]), (second, ids[50:]))
    ]
    built, build = [], aot.build
    monkeypatch.setattr(aot, "build", lambda *arguments: built.append(build(*arguments)))
    with float64():
        compiled, plain = (
            NeuralLearner(task.problem, [first, second], Hardware("cpu", wish)).fit(trials)
            for wish in ("true", "false")
        )
        learner = NeuralLearner(task.problem, [second], Hardware("cpu", "true"))
        assert_resumes(lambda monitor: learner.fit(trials[1:], None, monitor))
    for ours, theirs in zip(compiled, plain, strict=True):
        assert (ours.notice, ours.mode, theirs.mode) == ("", "compiled", "eager")
        assert (ours.best_epoch, ours.score) == (theirs.best_epoch, theirs.score)
        assert_allclose(ours.predictions, theirs.predictions, atol=1e-5)
        assert_allclose(ours.curve["train_loss"], theirs.curve["train_loss"], rtol=2e-4)
    assert len(built) == 2, "one step and one evaluation serve both candidates"


@pytest.mark.parametrize(
    ("budget", "wish", "count"),
    [("paper", "auto", 4), ("quick", "auto", 0), ("quick", "true", 1), ("paper", "false", 0)],
)
def test_compiling_is_decided_by_the_planned_work(budget, wish, count, monkeypatch):
    monkeypatch.setattr("tenfold.learners.neural.learner.has_compiler", lambda: True)
    (planned,) = plan_cells(expand("mutag", "gin", {"budget": budget}), Hardware("cpu", wish))
    assert len(planned.study.learner.compiled) == count


def test_without_a_compiler_the_run_says_so_once(toy, monkeypatch, caplog):
    monkeypatch.setenv("CXX", "no-such-compiler")
    cells = run(["gin", "baseline"], toy | {"budget.max_epochs": 1}, compile=True)
    assert [cell.status for cell in cells] == ["complete"] * 2
    assert caplog.text.count("No C++ compiler") == 1


@needs_compiler
def test_a_network_that_branches_on_the_batch_runs_uncompiled_and_says_so_once(toy, caplog):
    source = """
        from torch import nn
        from tenfold.models.layers import pool_sum

        class Mine(nn.Linear):
            def __init__(self, d_in, d_out):
                super().__init__(d_in, d_out)

            def forward(self, batch):
                return pool_sum(super().forward(batch.x), batch) * (2 if batch.num_nodes == 77 else 1)
    """
    user_model("mine", source, "{learner: neural, network: {_target_: MODULE.Mine}, max_epochs: 1}")
    assert run("mine", toy, config_dir="my_conf", compile=True)[0].status == "complete"
    assert caplog.text.count("Mine runs uncompiled: its code depends on the size of the batch") == 1
