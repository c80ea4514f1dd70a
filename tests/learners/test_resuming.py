from dataclasses import replace

import numpy as np
import pytest
from built_in import NETWORKS
from helpers import plan
from oracles import assert_resumes
from toys import classes, packed, toy_graphs

from tenfold.core.nested import merge
from tenfold.core.trials import Trial
from tenfold.learners.base import Hardware
from tenfold.learners.monitor import Begun, Monitor, SavedState
from tenfold.learners.neural.learner import NeuralLearner
from tenfold.learners.neural.memory import train_in_stacks

TASK, IDS = classes(packed(toy_graphs(50)[0]), np.arange(50) % 2), np.arange(50)
PLATEAU = {"_target_": "torch.optim.lr_scheduler.ReduceLROnPlateau", "patience": 0, "factor": 0.5}
HALVING = {"_target_": "torch.optim.lr_scheduler.StepLR", "step_size": 2, "gamma": 0.5}


def shared_training(network, seed=0, **changes):
    model, overrides = NETWORKS[network]
    base = plan(model, budget="quick", **overrides).candidates[-1] | {"batch_size": 12, "max_epochs": 6} | changes
    return [
        Trial(base | {"stop": stop}, seed, TASK.labelled(IDS[seed:30]), TASK.labelled(IDS[30:40]), IDS[40:])
        for stop in ("accuracy", "loss")
    ]


def learner_for(trials):
    return NeuralLearner(TASK.problem, [trial.candidate for trial in trials], Hardware("cpu", "false"))


@pytest.mark.parametrize("network", NETWORKS)
def test_a_training_goes_on_from_its_state_to_exactly_the_same_outcome(network):
    trials = shared_training(network, scheduler=HALVING)
    assert_resumes(lambda monitor: learner_for(trials).fit(trials, None, monitor))


def test_dropout_another_optimiser_and_a_schedule_that_watches_the_loss_resume_too():
    trials = shared_training("gin", scheduler=PLATEAU, optimizer={"_target_": "torch.optim.RMSprop"}, lr=0.05)
    trials = [replace(trial, candidate=merge(trial.candidate, {"network.dropout": 0.5})) for trial in trials]
    assert_resumes(lambda monitor: learner_for(trials).fit(trials, None, monitor))


def test_a_stack_goes_on_from_its_members_states():
    groups = [shared_training("gin", seed, scheduler=HALVING) for seed in (0, 7)]
    groups = [[replace(t, candidate=merge(t.candidate, {"network.dropout": 0.0})) for t in group] for group in groups]
    assert_resumes(lambda monitor: [o for each in train_in_stacks(TASK.problem, groups, "cpu", monitor) for o in each])


def test_the_time_before_an_interruption_counts_against_the_limit():
    trials, first, second = shared_training("baseline"), [], []
    learner_for(trials).fit(trials, None, Monitor(first.append, every=0))
    states = {each.name: each.content for each in first if isinstance(each, SavedState)}
    learner_for(trials).fit(trials, None, Monitor(second.append, states))
    assert first[0] == Begun(0)
    assert second[0].spent > 0
