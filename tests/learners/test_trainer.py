import copy

import numpy as np
import torch
from helpers import float64, plan
from numpy.testing import assert_allclose, assert_array_equal
from torch.nn import functional as F

from tenfold.core.trials import Trial
from tenfold.learners.neural.batches import cut, epochs
from tenfold.learners.neural.recipe import Recipe


def trials_of(planned):
    task, fold = planned.dataset.task, planned.dataset.folds[0]
    return [Trial(c, 7, task.labelled(fold.train), task.labelled(fold.valid), fold.test) for c in planned.candidates]


def test_a_training_equals_the_textbook_loop():
    overrides = {"model.stop": "loss", "model.scheduler.step_size": 2, "model.weight_decay": 0.1, "model.clip_norm": 1}
    planned = plan("gin", budget="quick", **overrides, **{"budget.max_epochs": 6})
    (trial,), task = trials_of(planned), planned.dataset.task
    with float64():
        (outcome,) = planned.study.learner.fit([trial])

        def loss(ids):
            return F.cross_entropy(network(cut(task.graphs, ids)), torch.from_numpy(task.y[ids]))

        network = Recipe(**trial.candidate).new_network(task.problem, seed=7)
        optimizer = torch.optim.Adam(network.parameters(), lr=0.01, weight_decay=0.1)
        schedule, history = torch.optim.lr_scheduler.StepLR(optimizer, 2, 0.5), []
        for _, parts in zip(range(6), epochs(len(trial.train.ids), 32, seed=7), strict=False):
            network.train()
            for part in parts:
                optimizer.zero_grad()
                loss(trial.train.ids[part]).backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
                optimizer.step()
            schedule.step()
            history.append((network.eval() and loss(trial.valid.ids).item(), copy.deepcopy(network)))

        best = int(np.argmin([value for value, _ in history]))
        assert outcome.best_epoch == best + 1
        assert_allclose(outcome.predictions, history[best][1](cut(task.graphs, trial.predict)).detach(), atol=1e-6)


def test_a_shared_training_gives_the_outcomes_of_separate_ones():
    planned = plan("gin", budget="quick", **{"model.network.dropout": 0.5, "model.patience": 3})
    trials, learner = trials_of(planned), planned.study.learner
    trials[1].candidate["patience"] = None  # or the rounding of some processors has both stop together
    (job,) = learner.jobs(trials)
    shared = learner.fit(job.trials)
    assert len({len(outcome.curve["valid_loss"]) for outcome in shared}) == 2, "they must stop apart to prove anything"
    for trial, together in zip(job.trials, shared, strict=True):
        (alone,) = learner.fit([trial])
        assert (together.score, together.best_epoch, together.curve) == (alone.score, alone.best_epoch, alone.curve)
        assert_array_equal(together.predictions, alone.predictions)


def test_subnormal_numbers_are_zero_in_training_and_nowhere_else(monkeypatch):
    def is_flushed():
        return (torch.tensor(1e-30) * 1e-10).item() == 0

    can_flush, seen = torch.set_flush_denormal(False), []
    monkeypatch.setattr("tenfold.models.gin.neighbour_sum", lambda h, _: seen.append(is_flushed()) or h)
    planned = plan("gin", budget="quick", **{"budget.max_epochs": 1})
    planned.study.learner.fit(trials_of(planned)[:1])
    assert set(seen) == {can_flush}
    assert not is_flushed()
