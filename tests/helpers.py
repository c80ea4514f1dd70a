"""Planning and running from a test."""

import socket
import textwrap
import uuid
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import tenfold
from tenfold.api.options import expand
from tenfold.api.planning import plan_cells
from tenfold.learners.base import Hardware
from tenfold.record.store import Record


def plan(model, dataset="mutag", **overrides):
    (only,) = plan_cells(expand(dataset, model, {"overrides": overrides}), Hardware())
    return only


def run(model, overrides, **options):
    """In this process, at the quick budget and without MLflow, unless `options` say otherwise."""
    defaults = {"budget": "quick", "workers": 0, "tracking": "none", "device": "cpu"}
    return tenfold.run(model=model, overrides=overrides, **defaults | options)


def trial_files(runs="runs"):
    """Each with its time of writing, so that a rewrite shows."""
    return {path.name: path.stat().st_mtime_ns for path in Path(runs).glob("trials/*/*.json")}


def predictions(fold, runs="runs"):
    return np.stack([Record(runs).outcome(key).predictions for key in fold.trials])


def user_model(name, source, yaml, folder="my_conf"):
    """Write a model outside the package. `yaml` names its module as MODULE. Returns the module's path."""
    module = Path(folder, f"{name}_{uuid.uuid4().hex}.py")
    Path(folder, "model").mkdir(parents=True, exist_ok=True)
    module.write_text(textwrap.dedent(source))
    Path(folder, "model", f"{name}.yaml").write_text(textwrap.dedent(yaml).replace("MODULE", module.stem))
    return module


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextmanager
def float64():
    import torch

    torch.set_default_dtype(torch.float64)
    try:
        yield
    finally:
        torch.set_default_dtype(torch.float32)


def dataset_of(overrides):
    return plan("wl", overrides["dataset"], **{k: v for k, v in overrides.items() if k != "dataset"}).dataset
