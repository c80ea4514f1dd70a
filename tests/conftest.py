import logging
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from helpers import float64
from hypothesis import settings
from toys import toy_graphs, write_tu

from tenfold.report.tracking import ENVIRONMENT

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")
sys.modules["outdated"] = None  # or importing `ogb` asks the network for updates
os.environ.update(ENVIRONMENT, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


@pytest.fixture(scope="session", autouse=True)
def own_folders(tmp_path_factory):
    """No test reads the user's datasets, cache or tracking server."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TENFOLD_CACHE", str(tmp_path_factory.mktemp("cache")))
        for name in ("TENFOLD_DATA", "MLFLOW_TRACKING_URI", "MLFLOW_EXPERIMENT_NAME"):
            patch.delenv(name, raising=False)
        patch.setenv("no_proxy", "127.0.0.1")
        yield


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Each test has its own working folder, import path and log handlers, and reaches no other host."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(logging.getLogger("tenfold"), "handlers", [])
    monkeypatch.setattr(logging.getLogger("tenfold"), "propagate", True)
    look_up = socket.getaddrinfo

    def loopback_only(host, *rest, **options):
        assert host in ("127.0.0.1", "localhost"), f"a test tried to reach {host}"
        return look_up(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


@pytest.fixture
def toy(tmp_path):
    """Overrides that pick a small dataset in the TU format."""
    return {"dataset": "tu", "dataset.path": str(write_tu(tmp_path / "TOY", *toy_graphs(40)))}


@pytest.fixture
def precise():
    """torch in float64, and seeded."""
    import torch

    with float64():
        torch.manual_seed(0)
        yield


@pytest.fixture
def command(capfd):
    """Run the command in this process, and give its exit status, standard output and standard error."""
    from tenfold.cli.main import main

    def call(*arguments):
        capfd.readouterr()
        return main([str(argument) for argument in arguments]), *capfd.readouterr()

    return call


@pytest.fixture
def start():
    """Start `python -m …` in a process group of its own, which ends with the test."""
    started = []

    def call(*arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
        started.append(psutil.Popen([sys.executable, "-m", *arguments], start_new_session=True, **options))
        return started[-1]

    yield call
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


@pytest.fixture
def launch(start, toy):
    """Start `tenfold run` on the toy dataset, by default with the model of `scripting.scripted`."""

    def call(**overrides):
        usual = toy | {"model": "scripted", "budget": "quick", "workers": 1, "tracking": "none", "device": "cpu"}
        own = ["--config-dir", "my_conf"] * Path("my_conf").exists()
        return start("tenfold", "run", *own, *(f"{key}={value}" for key, value in (usual | overrides).items()))

    return call
