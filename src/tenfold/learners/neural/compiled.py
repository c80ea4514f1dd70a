"""The compiled engine: forward, backward and Adam in one call into a library, built once and kept in the cache."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from filelock import FileLock, Timeout
from torch import Tensor, nn

from tenfold.core.building import target_modules
from tenfold.core.digest import digest
from tenfold.core.errors import one_line
from tenfold.core.files import cache_folder, staged
from tenfold.core.processes import having_children
from tenfold.core.source import fingerprint_modules, versions
from tenfold.core.task import Problem
from tenfold.learners.neural import aot
from tenfold.learners.neural.batches import as_tensor, cut
from tenfold.learners.neural.functional import Knobs, PureNetwork, State, UnsupportedError, fresh_state
from tenfold.learners.neural.objective import Criterion
from tenfold.learners.neural.recipe import Recipe
from tenfold.models.batch import Batch

VARYING = [0, 1, 0, 0, 0, 0, 0]  # the dimension of each of `_inputs` that differs between batches
_libraries: dict[Path, aot.Library | UnsupportedError] = {}  # of this worker
_fingerprint = cache(fingerprint_modules)


def _inputs(batch: Batch, y: Tensor) -> list[Tensor]:
    """A library takes only tensors, so `max_nodes` travels as a length."""
    edge_attr = batch.x.new_empty(batch.edge_index.shape[1], 0) if batch.edge_attr is None else batch.edge_attr
    return [batch.x, batch.edge_index, edge_attr, batch.batch, batch.ptr[1:], y, y.new_empty(batch.max_nodes)]


def _batch(inputs: Sequence[Tensor]) -> tuple[Batch, Tensor]:
    x, edge_index, edge_attr, graph, ends, y, longest = inputs
    ptr = torch.cat([ends.new_zeros(1), ends])
    return Batch(x, edge_index, edge_attr if edge_attr.shape[1] else None, graph, ptr, longest.shape[0]), y


def _function(network: PureNetwork, kind: str) -> aot.Function:
    def step(*tensors: Tensor) -> Sequence[Tensor]:
        state, loss = network.step(State(*tensors[:6]), tensors[6], *_batch(tensors[7:]))
        return state.weights, state.buffers, state.mean, state.square, state.steps, loss

    def evaluate(*tensors: Tensor) -> Sequence[Tensor]:
        return network.evaluate(tensors[0], tensors[1], *_batch(tensors[2:]))

    return step if kind == "step" else evaluate


@dataclass(frozen=True)
class Blueprint:
    """One of the two libraries of an architecture."""

    kind: str  # step or evaluate
    architecture: str
    recipe: Recipe
    problem: Problem

    @property
    def folder(self) -> Path:
        code = _fingerprint((__name__, *sorted(target_modules(self.recipe.network))))
        graphs = self.problem.graphs  # their sizes steer the compiler, and so the rounding
        shapes = [graphs.x.shape, graphs.edge_attr.shape, len(graphs), str(torch.get_default_dtype())]
        return (
            cache_folder()
            / "compiled"
            / digest(self.kind, self.architecture, code, shapes, versions(), aot.processor())
        )

    def ensure(self, *, wait: bool) -> None:
        """Build it, unless it is there, has failed before, or another worker is at it and we need not `wait`."""
        if (folder := self.folder) in _libraries or folder.exists():
            return
        folder.parent.mkdir(parents=True, exist_ok=True)
        with suppress(Timeout), FileLock(folder.with_suffix(".lock"), timeout=-1 if wait else 0):
            try:
                if not folder.exists():
                    with staged(folder) as draft, torch.random.fork_rng(devices=[]), having_children():
                        self._build(draft)
            except Exception as error:  # tracing and compiling fail in many ways, and none need cost a result
                _libraries[folder] = error if isinstance(error, UnsupportedError) else UnsupportedError(one_line(error))

    def library(self) -> aot.Library:
        if (folder := self.folder) not in _libraries:
            self.ensure(wait=True)
        if folder not in _libraries:
            try:
                _libraries[folder] = aot.load(folder)
            except (RuntimeError, ValueError):  # damaged since it was built
                shutil.rmtree(folder)
                return self.library()
        if isinstance(library := _libraries[folder], UnsupportedError):
            raise library
        return library

    def _build(self, folder: Path) -> None:
        network = self.recipe.new_network(self.problem, seed=0)
        state, function = (
            fresh_state(network),
            _function(PureNetwork(network, self.recipe.criterion(self.problem)), self.kind),
        )
        fixed = [*state, torch.tensor(Knobs(self.recipe).values())] if self.kind == "step" else [*state[:2]]
        aot.build(function, fixed + self._example(29), [None] * len(fixed) + VARYING, folder)

        # Trust it only once it has agreed with the uncompiled function on a batch of another shape.
        inputs = fixed + self._example(6)
        torch.manual_seed(0)
        expected = function(*inputs)
        torch.manual_seed(0)
        actual = aot.load(folder)(inputs)
        first = 1 if self.kind == "step" else 0  # not the new weights: Adam magnifies the rounding of a zero gradient
        for ours, theirs in zip(actual[first:], expected[first:], strict=True):
            if not (ours - theirs).norm() <= 0.02 * theirs.norm() + 1e-6:
                raise UnsupportedError("the compiled step disagrees with the plain one")

    def _example(self, count: int) -> list[Tensor]:
        """A batch whose four sizes all differ, because tracing takes equal sizes for one."""
        graphs = self.problem.graphs
        usable = np.flatnonzero(graphs.edge_counts > 0)
        for extra in range(50):
            ids = np.random.RandomState(extra).choice(usable, min(count, self.recipe.batch_size) + 2 + extra)
            batch = cut(graphs, ids)
            if len({batch.num_nodes, batch.edge_index.shape[1], len(ids), batch.max_nodes}) == 4:
                return [tensor.clone() for tensor in _inputs(batch, as_tensor(self.problem.targets.made_up(len(ids))))]
        raise UnsupportedError("the graphs are too uniform to trace")


def libraries(wanted: list[Blueprint], others: list[Blueprint]) -> list[aot.Library]:
    """While another worker builds one of the `wanted`, build some of the `others` instead of waiting."""
    for blueprint in wanted + others:
        if all(each.folder in _libraries or each.folder.exists() for each in wanted):
            break
        blueprint.ensure(wait=False)
    return [blueprint.library() for blueprint in wanted]


class CompiledEngine:
    device, mode = "cpu", "compiled"

    def __init__(
        self,
        network: nn.Module,
        recipe: Recipe,
        step: aot.Library,
        evaluate: aot.Library,
        criterion: Criterion = "classification",
    ) -> None:
        self.state, self.network = fresh_state(network), PureNetwork(network, criterion)
        self.libraries = {"step": step, "evaluate": evaluate}
        self.knobs = Knobs(recipe)
        self.knob_values = torch.tensor(self.knobs.values())

    def step(self, batch: Batch, y: Tensor) -> Tensor:
        weights, buffers, mean, square, steps, loss = self._call("step", [*self.state, self.knob_values], batch, y)
        self.state = State(weights, buffers, self.state.trainable, mean, square, steps)
        return loss

    def evaluate(self, batch: Batch, y: Tensor) -> tuple[Tensor, Tensor]:
        logits, loss = self._call("evaluate", [self.state.weights, self.state.buffers], batch, y)
        return logits, loss

    def _call(self, kind: str, fixed: list[Tensor], batch: Batch, y: Tensor) -> Sequence[Tensor]:
        if min(len(y), batch.edge_index.shape[1], batch.max_nodes) < aot.SMALLEST_SIZE:
            return _function(self.network, kind)(*fixed, *_inputs(batch, y))
        return self.libraries[kind](fixed + _inputs(batch, y))

    def end_epoch(self, validation_loss: float) -> None:
        self.knobs.schedule.step(validation_loss)
        self.knob_values = torch.tensor(self.knobs.values())

    def snapshot(self) -> Any:
        return self.state  # a step makes new tensors and leaves these alone

    def restore(self, snapshot: Any) -> None:
        self.state = State(*snapshot)

    dump, load = snapshot, restore
