"""A training's state between two epochs, as arrays and JSON.

Whatever follows from the past epochs' losses is not saved but replayed: the trackers, the schedule, the batch order.
"""

import json
import random
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple
from typing import Any

import numpy as np
import torch

from tenfold.learners.monitor import Monitor
from tenfold.learners.neural.stopping import Epoch
from tenfold.learners.neural.training import Training


def save(monitor: Monitor, training: Training, kind: str, engine_state: Any) -> None:
    """`kind` names the engine and device, as no other can take up this state."""
    state = {
        "epochs": [astuple(epoch) for epoch in training.epochs],
        "best": [tracker.weights for tracker in training.trackers],
        "engine": engine_state,
    }
    arrays: dict[str, np.ndarray] = {}
    with suppress(TypeError):  # a user's optimiser may hold anything, and its training then starts again
        tree = json.dumps(_flatten(state, arrays))
        monitor.save(training.trials, {"kind": kind, "tree": np.frombuffer(tree.encode(), np.uint8), **arrays})


def resume(monitor: Monitor, training: Training, kind: str, device: str, end_epoch: Callable[[float], None]) -> Any:
    """Bring `training` and a schedule's `end_epoch` to where it was saved. Gives the engine's state, or `None`."""
    if not (arrays := monitor.load(training.trials)) or str(arrays["kind"]) != kind:
        return None
    state = _unflatten(json.loads(arrays["tree"].tobytes()), arrays, device)
    with warnings.catch_warnings(action="ignore"):  # that the optimiser has not stepped
        for epoch in (Epoch(*values) for values in state["epochs"]):
            training.begin_epoch()
            training.observe(epoch, None)
            end_epoch(epoch.valid_loss)
    for tracker, weights in zip(training.trackers, state["best"], strict=True):
        tracker.weights = weights
    return state["engine"]


def random_state(device: str) -> list[Any]:
    of_gpu = torch.cuda.get_rng_state().numpy() if device == "cuda" else None
    return [random.getstate(), np.random.get_state(), torch.get_rng_state().numpy(), of_gpu]


def set_random_state(state: list[Any]) -> None:
    of_python, of_numpy, of_torch, of_gpu = state
    random.setstate(of_python)
    np.random.set_state(of_numpy)
    torch.set_rng_state(torch.from_numpy(of_torch))
    if of_gpu is not None:
        torch.cuda.set_rng_state(torch.from_numpy(of_gpu))


def _flatten(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    if isinstance(value, torch.Tensor):
        return {"gpu" if value.is_cuda else "tensor": _flatten(value.detach().cpu().numpy(), arrays)["array"]}
    if isinstance(value, np.ndarray):
        arrays[name := f"a{len(arrays)}"] = value
        return {"array": name}
    if isinstance(value, dict):
        return {"dict": [[key, _flatten(item, arrays)] for key, item in value.items()]}
    if isinstance(value, list | tuple):
        return {"list" if isinstance(value, list) else "tuple": [_flatten(item, arrays) for item in value]}
    return value


def _unflatten(value: Any, arrays: dict[str, np.ndarray], device: str) -> Any:
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    if kind == "dict":
        return {key: _unflatten(item, arrays, device) for key, item in content}
    if kind in ("list", "tuple"):
        return (list if kind == "list" else tuple)(_unflatten(item, arrays, device) for item in content)
    return (
        arrays[content] if kind == "array" else torch.tensor(arrays[content], device=device if kind == "gpu" else "cpu")
    )
