"""Many trainings of one architecture as one: every operation runs once, for all members."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.func import vmap

from tenfold.core.digest import derive_seed
from tenfold.core.task import Labelled
from tenfold.core.trials import Outcome
from tenfold.learners.monitor import Monitor
from tenfold.learners.neural import resuming
from tenfold.learners.neural.batches import as_tensor
from tenfold.learners.neural.functional import Knobs, PureNetwork, State, fresh_state
from tenfold.learners.neural.padding import NOBODY, Resident, Shape, as_batch, schedule
from tenfold.learners.neural.replay import Replay
from tenfold.learners.neural.training import Training

REPACK_BELOW = 0.8  # the share of members still running. Repacking means recording the graphs again


class Stack:
    """Each tensor of `state`, and `knobs`, has the members first and changes only in place."""

    def __init__(self, network: PureNetwork, data: Resident, state: State, knobs: Tensor) -> None:
        self.network, self.data, self.state, self.knobs = network, data, state, knobs
        self.replays: dict[object, Replay] = {}
        self.pool = torch.cuda.graph_pool_handle() if data.device == "cuda" else None

    def train(self, batches: list[list[Labelled]]) -> np.ndarray:
        """One epoch. Gives the losses [members, steps]. A member with fewer batches sits out the last steps."""
        (losses,) = self._run(Stack.step, batches)
        return losses

    def evaluate(self, batches: list[list[Labelled]]) -> list[np.ndarray]:
        """The logits [members, steps, graphs, classes] and the losses [members, steps]."""
        return self._run(Stack.forward, batches)

    def keep(self, members: list[int]) -> "Stack":
        return Stack(self.network, self.data, State(*(tensor[members] for tensor in self.state)), self.knobs[members])

    def step(self, shape: Shape, ids: Tensor, y: Tensor) -> list[Tensor]:
        def one(state: State, knobs: Tensor, tensors: list[Tensor], y: Tensor) -> tuple[State, Tensor]:
            return self.network.step(state, knobs, as_batch(tensors, shape), y)

        stepped, losses = vmap(one, randomness="different")(self.state, self.knobs, self.data.gather(ids, shape), y)
        has_batch = ids[:, 0] != NOBODY
        for old, new in zip(self.state, stepped, strict=True):
            old.copy_(torch.where(has_batch.view(-1, *[1] * (old.ndim - 1)), new, old))
        return [losses]

    def forward(self, shape: Shape, ids: Tensor, y: Tensor) -> list[Tensor]:
        def one(weights: Tensor, buffers: Tensor, tensors: list[Tensor], y: Tensor) -> tuple[Tensor, Tensor]:
            return self.network.evaluate(weights, buffers, as_batch(tensors, shape), y)

        return list(vmap(one, randomness="different")(*self.state[:2], self.data.gather(ids, shape), y))

    def _run(self, method: Callable[..., list[Tensor]], batches: list[list[Labelled]]) -> list[np.ndarray]:
        host_ids, host_y = schedule(batches)
        on_device = (as_tensor(array, self.data.device) for array in (host_ids, host_y))
        results: list[Sequence[Tensor]] = []
        for shape, ids, y in zip(self.data.shapes(host_ids), *on_device, strict=True):
            if self.pool is None:
                results.append(method(self, shape, ids, y))
                continue
            if (key := (method, shape, ids.shape)) not in self.replays:
                idle = torch.full_like(ids, NOBODY), torch.zeros_like(y)
                self.replays[key] = Replay(partial(method, self, shape), idle, self.pool)
            results.append(self.replays[key](ids, y))
        return [torch.stack(outputs, dim=1).cpu().numpy() for outputs in zip(*results, strict=True)]


def new_stack(trainings: Sequence[Training], knobs: Sequence[Knobs], data: Resident) -> Stack:
    networks = [each.recipe.new_network(each.problem, each.trial.seed) for each in trainings]
    state = State(*(torch.stack(tensors).to(data.device) for tensors in zip(*map(fresh_state, networks), strict=True)))
    values = torch.tensor([each.values() for each in knobs], device=data.device)
    criterion = trainings[0].recipe.criterion(trainings[0].problem)
    return Stack(PureNetwork(networks[0].to(data.device), criterion), data, state, values)


def train_stack(trainings: Sequence[Training], data: Resident, monitor: Monitor | None = None) -> list[list[Outcome]]:
    members = [(training, Knobs(training.recipe)) for training in trainings]
    stack = new_stack(trainings, [knobs for _, knobs in members], data)
    monitor, kind = monitor or Monitor(), f"stacked {data.device} {torch.__version__}"
    for place, (training, knobs) in enumerate(members):  # each on its own, so that they may resume in other stacks
        saved = resuming.resume(monitor, training, kind, data.device, knobs.schedule.step)
        for tensor, row in zip(stack.state, saved or [], strict=False):
            tensor[place] = row
    torch.manual_seed(derive_seed([[training.trial.seed, len(training.epochs)] for training in trainings]))
    monitor.begin()

    def snapshot(place: int) -> tuple[Tensor, Tensor]:
        return stack.state.weights[place].clone(), stack.state.buffers[place].clone()

    while running := [place for place, (training, _) in enumerate(members) if training.running]:
        if len(running) < REPACK_BELOW * len(members):
            stack, members = stack.keep(running), [members[place] for place in running]
        stack.knobs.copy_(torch.tensor([knobs.values() for _, knobs in members]))
        losses = stack.train([training.begin_epoch() if training.running else [] for training, _ in members])
        logits, valid_losses = stack.evaluate([training.validation for training, _ in members])
        for place, (training, knobs) in enumerate(members):
            if training.running:
                parts = training.validation
                epoch = training.end_epoch(
                    losses[place, : len(training.batches)].tolist(),
                    np.concatenate([logits[place, step, : len(part.ids)] for step, part in enumerate(parts)]),
                    valid_losses[place, : len(parts)].tolist(),
                    partial(snapshot, place),
                )
                knobs.schedule.step(epoch.valid_loss)
        if monitor.is_due():
            rows = {training: [tensor[place] for tensor in stack.state] for place, (training, _) in enumerate(members)}
            for training in trainings:  # one that has stopped needs only its best weights
                resuming.save(monitor, training, kind, rows[training] if training.running else [])

    evaluate = stack.network.evaluate
    return [
        training.outcomes(lambda best, *batch: evaluate(*best, *batch)[0], device=data.device, mode="stacked")
        for training in trainings
    ]
