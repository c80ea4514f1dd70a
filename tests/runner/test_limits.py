import math
from pathlib import Path

import pytest
from helpers import run, user_model
from scripting import SCRIPTED_TRIALS, fits, run_scripted, script, scripted

import tenfold
from tenfold.core.processes import usable_bytes
from tenfold.runner.limits import parse_amount


@pytest.mark.slow
@pytest.mark.parametrize(
    ("resource", "excess", "low", "high", "starts"),
    [
        ("time", "time.sleep(1000)", "3s", "1h", 1),
        ("memory", "kept = np.ones(10**8); time.sleep(1000)", "700MB", "9GB", 2),
    ],
)
def test_past_a_limit_the_cell_is_oor_until_the_limit_is_raised(toy, resource, excess, low, high, starts):
    scripted()
    script(excess)
    first, second = run(["scripted", "wl"], toy | {f"limits.{resource}": low}, config_dir="my_conf", workers=1)
    assert (first.status, first.mean, second.status) == ("OOR", None, "complete")
    assert f"over the {resource} limit" in tenfold.table("runs")
    assert len(fits()) == starts

    script("")
    assert run_scripted(toy | {f"limits.{resource}": low}, workers=1).status == "OOR"
    assert len(fits()) == starts, "the same limit is not tried again"
    assert run_scripted(toy | {f"limits.{resource}": high}, workers=1).status == "complete"
    assert {cell.status for cell in tenfold.load()} == {"complete"}


def test_a_gram_matrix_has_the_time_limit_too(toy):
    source = """
        import time

        class Slow:
            def fit_transform(self, graphs):
                time.sleep(1000)
    """
    user_model("slow", source, "{learner: svm, kernel: {_target_: MODULE.Slow}}")
    assert run("slow", toy | {"limits.time": "0.5s"}, config_dir="my_conf", workers=1)[0].status == "OOR"


ALONE = "(HOME / 'company').touch() if len(os.listdir(HOME / 'busy')) > 1 else None"
BUSY = f"(me := HOME / 'busy' / str(os.getpid())).touch(); time.sleep(0.02); {ALONE}; me.unlink()"


@pytest.mark.slow
def test_jobs_that_do_not_fit_in_memory_together_take_turns(toy, monkeypatch):
    scripted()
    Path("busy").mkdir()
    script(BUSY)
    monkeypatch.setattr("tenfold.runner.pools.usable_bytes", lambda: 1000)
    assert run_scripted(toy, workers=2).status == "complete"
    assert not Path("company").exists()

    monkeypatch.setattr("tenfold.runner.pools.usable_bytes", lambda: 10**12)
    script("while len({name.partition('-')[0] for name in os.listdir(HOME / 'fits')}) < 3: time.sleep(0.02)")
    assert run_scripted(toy | {"limits.time": "1m"}, workers=2, runs_dir="roomy").status == "complete"


@pytest.mark.slow
def test_a_killed_job_runs_again_alone_before_it_counts_as_oor(toy, caplog):
    scripted()
    script("if once(): os.kill(os.getpid(), signal.SIGKILL)")
    assert run_scripted(toy, workers=2).status == "complete"
    assert len(fits()) == SCRIPTED_TRIALS + 1
    assert "The job runs again, alone" in caplog.text

    script("os.kill(os.getpid(), signal.SIGKILL)")
    cell = run_scripted(toy, workers=1, runs_dir="always")
    assert (cell.status, len(fits())) == ("OOR", SCRIPTED_TRIALS + 3)
    assert "out of memory even alone" in cell.notes[0]


@pytest.mark.parametrize(
    ("line", "file"),
    [("0::/job/step", "job/memory.max"), ("4:memory:/job/step", "memory/job/step/memory.limit_in_bytes")],
)
def test_a_containers_memory_limit_counts(tmp_path, line, file):
    for name, text in {
        "proc/self/cgroup": line,
        f"sys/fs/cgroup/{file}": "5000",
        "sys/fs/cgroup/memory.max": "max",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert usable_bytes(tmp_path) == 5000


def test_amounts_are_read_with_their_units():
    assert [parse_amount("", each, "time") for each in (90, "1.5h", "3 d", None)] == [90, 5400, 259200, math.inf]
    assert [parse_amount("", each, "memory") for each in ("8GB", "500m", "1GiB")] == [8e9, 5e8, 2**30]


@pytest.mark.parametrize("override", ["limits.memory=8", "limits.time=0", "limits.time=soon", "limits.tme=1h"])
def test_a_bad_limit_is_refused(command, override):
    status, _, err = command("run", "dataset=mutag", "model=wl", override)
    assert status == 2
    assert override.partition("=")[0] in err
