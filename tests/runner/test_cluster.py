"""Dask's own scheduler and workers, each in a folder and with a cache of its own."""

import os
import signal
import subprocess
from pathlib import Path

import psutil
import pytest
from helpers import free_port, predictions, run, trial_files
from numpy.testing import assert_array_equal
from scripting import SCRIPTED_TRIALS, fits, is_gone, run_scripted, script, scripted, wait_for

import tenfold
from tenfold.record.store import Record
from tenfold.runner.cluster import ClusterSpec, slurm_cluster

LOOPBACK = "--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"


class Cluster:
    def __init__(self, start):
        self.start, self.port = start, free_port()
        self.overrides = {"executor": "dask", "executor.address": f"tcp://127.0.0.1:{self.port}"}
        self.scheduler = self.node("scheduler", "scheduler", f"--port={self.port}")

    def node(self, name, *arguments):
        Path(name).mkdir()
        environment = os.environ | {"TENFOLD_CACHE": str(Path(name, "cache").absolute())}
        return self.start("dask", *arguments, *LOOPBACK, cwd=name, env=environment, stderr=subprocess.DEVNULL)

    def listens(self):
        return any(each.laddr.port == self.port for each in self.scheduler.net_connections())

    def worker(self, name, *options):
        return self.node(name, "worker", self.overrides["executor.address"], "--nthreads=1", *options)


@pytest.fixture
def cluster(start):
    return Cluster(start)


@pytest.mark.slow
def test_two_workers_give_the_local_scores_and_send_their_states_home(toy, cluster, monkeypatch):
    for name in "ab":
        cluster.worker(name)
    saved, save, short = [], Record.save_state, toy | {"budget.max_epochs": 3, "protocol.repeats": 1}
    monkeypatch.setattr(Record, "save_state", lambda *arguments: saved.append(save(*arguments)))
    remote = run(["wl", "gin"], short | cluster.overrides | {"save_every": "0.0001s"}, workers=None)
    for ours, local in zip(remote, run(["wl", "gin"], short, runs_dir="local"), strict=True):
        assert ours.folds == local.folds != []
        for fold in ours.folds:
            assert_array_equal(predictions(fold), predictions(fold, "local"))
    assert len(saved) == 2 * 20, "after each epoch but the last, of ten shared trainings and ten final ones"
    for name in "ab":
        assert len(list(Path(name).glob("cache/received/*/edges.npy"))) == 1
        assert not list(Path(name).glob("**/trials"))


@pytest.mark.slow
def test_a_worker_may_die_or_join_late_and_gets_the_model_as_it_was_at_launch(toy, cluster, launch):
    module = scripted()
    local = run_scripted(toy, runs_dir="local")
    script(f"if len(os.listdir(HOME / 'fits')) > {SCRIPTED_TRIALS + 5}: time.sleep(1000)")
    first, process = cluster.worker("first", "--no-nanny"), launch(**cluster.overrides)
    wait_for(lambda: len(fits()) == SCRIPTED_TRIALS + 6)
    children = first.children(recursive=True)
    first.kill()
    wait_for(lambda: all(map(is_gone, children)))

    module.write_text("raise RuntimeError('edited after the launch')")
    script("")
    cluster.worker("late")
    assert "a worker went away" in process.communicate()[1]
    assert process.returncode == 0
    assert tenfold.load()[0].folds == local.folds
    assert len(fits()) == 2 * SCRIPTED_TRIALS + 1


@pytest.mark.slow
def test_a_scheduler_that_dies_ends_the_run_with_a_message(cluster, launch, monkeypatch):
    scripted()
    script("if len(os.listdir(HOME / 'fits')) > 3: time.sleep(1000)")
    cluster.worker("only")
    wait_for(cluster.listens)
    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "5s")  # how long it tries to reconnect
    process = launch(**cluster.overrides)
    wait_for(lambda: len(fits()) == 4)
    cluster.scheduler.kill()
    assert "The Dask scheduler is gone" in process.communicate()[1]
    assert (process.returncode, len(trial_files())) == (2, 3)


@pytest.mark.slow
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_the_default_cluster_listens_on_loopback_and_ends_with_its_command(launch, sent):
    scripted()
    script("if len(os.listdir(HOME / 'fits')) > 3: time.sleep(1000)")
    process = launch(executor="dask", workers=1)
    wait_for(lambda: len(fits()) == 4)
    family = [process, *process.children(recursive=True)]
    listening = [c.laddr.ip for each in family for c in each.net_connections() if c.status == psutil.CONN_LISTEN]
    assert set(listening) == {"127.0.0.1"}
    (os.killpg if sent == signal.SIGINT else os.kill)(process.pid, sent)
    wait_for(lambda: all(map(is_gone, family)))
    assert len(trial_files()) == 3
    if sent == signal.SIGINT:
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode == 130


def test_slurm_is_asked_for_what_the_overrides_say():
    wishes = {"cores": 8, "memory": "16GB", "queue": "long", "walltime": "04:00:00"}
    with slurm_cluster(ClusterSpec(slurm=wishes | {"scheduler_options": {"host": "127.0.0.1"}})) as cluster:
        text = cluster.job_script()
    assert all(f"#SBATCH {line}" in text for line in ("-p long", "--cpus-per-task=8", "--mem=15G", "-t 04:00:00"))
    assert "dask_worker tcp://127.0.0.1" in text
