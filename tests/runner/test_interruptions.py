import errno
import os
import random
import signal
import time
from pathlib import Path

import pytest
from helpers import predictions, run, trial_files
from numpy.testing import assert_array_equal
from scripting import SCRIPTED_TRIALS, fits, is_gone, run_scripted, script, scripted, wait_for

import tenfold


@pytest.mark.slow
def test_a_network_killed_at_random_moments_ends_with_the_scores_of_an_unbroken_run(toy, launch):
    short, moments = {"budget.max_epochs": 12, "protocol.repeats": 1}, random.Random(0)
    for kill in range(1, 4):
        process = launch(model="gin", save_every="0.001s", **short)
        wait_for(lambda: len(trial_files()) >= 7 * kill and any(Path("runs/states").glob("[!.]*")))  # noqa: B023
        time.sleep(moments.uniform(0, 0.05))
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        assert tenfold.load()[0].mean is None
    (resumed,), (unbroken,) = (run("gin", toy | short, runs_dir=runs) for runs in ("runs", "unbroken"))
    assert resumed.folds == unbroken.folds != []
    for fold in resumed.folds:
        assert_array_equal(predictions(fold), predictions(fold, "unbroken"))
    assert not list(Path("runs/states").glob("[!.]*"))


@pytest.mark.slow
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_a_stopped_command_leaves_no_process_and_keeps_what_is_finished(toy, launch, sent, status):
    scripted()
    script("if len(os.listdir(HOME / 'fits')) > 5: (HOME / f'stuck{os.getpid()}').touch(); sum(range(10**15))")
    process = launch(workers=2)
    wait_for(lambda: len(list(Path().glob("stuck*"))) == 2)  # in C, where no signal handler runs
    children = process.children(recursive=True)
    (os.killpg if sent == signal.SIGINT else os.kill)(process.pid, sent)  # a terminal tells the whole group
    wait_for(lambda: all(map(is_gone, [process, *children])))
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == status

    finished = trial_files()
    script("")
    assert run_scripted(toy).status == "complete"
    assert finished and finished.items() < trial_files().items()


@pytest.mark.slow
def test_a_terminated_worker_costs_its_job_a_second_start_and_nothing_else(toy, caplog):
    scripted()
    script("if once(): os.kill(os.getpid(), signal.SIGTERM)")
    assert run_scripted(toy, workers=1).status == "complete"
    assert len(fits()) == SCRIPTED_TRIALS + 1
    assert "a worker went away" in caplog.text


def test_a_full_disk_stops_the_run_with_a_message_and_the_rerun_goes_on(toy, monkeypatch):
    scripted()
    write = Path.write_text

    def cramped(path, text, **options):
        if len(trial_files()) < 7:
            return write(path, text, **options)
        write(path, text[:20], **options)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch, pytest.raises(tenfold.TenfoldError, match="No space left"):
        patch.setattr(Path, "write_text", cramped)
        run_scripted(toy)
    assert len(trial_files()) == 7
    assert tenfold.load()[0].mean is None
    assert run_scripted(toy).status == "complete"
    assert len(fits()) == SCRIPTED_TRIALS + 1
