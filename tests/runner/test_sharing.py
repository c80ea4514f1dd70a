import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import run, trial_files
from scripting import SCRIPTED_TRIALS, fits, run_scripted, script, scripted, wait_for

import tenfold

JOB_SCRIPT = Path(__file__).parents[2] / "examples" / "slurm-array.sh"


@pytest.mark.slow
def test_four_commands_started_together_share_the_trials_and_print_one_table(toy, launch):
    scripted()
    script("while len({name.partition('-')[0] for name in os.listdir(HOME / 'fits')}) < 4: time.sleep(0.02)")
    processes = [launch() for _ in range(4)]
    wait_for(lambda: len(set(fits())) == 4)
    tables = {process.communicate()[0] for process in processes}
    assert [process.returncode for process in processes] == [0] * 4
    assert len(fits()) == len(trial_files()) == SCRIPTED_TRIALS
    assert tables == {tenfold.table("runs") + "\n"}
    assert tenfold.load()[0].folds == run_scripted(toy, runs_dir="alone").folds


@pytest.mark.slow
def test_status_follows_a_run_and_a_dead_commands_trials_go_to_another(toy, launch, command):
    def shown():
        (cell,) = json.loads(command("status", "--format", "json")[1])["cells"]
        return cell["status"], cell["done"], cell["running"], cell["trials"]

    scripted()
    script("if len(os.listdir(HOME / 'fits')) == 4: time.sleep(1000)")
    first = launch()
    wait_for(lambda: len(fits()) == 4)
    assert shown() == ("running", 3, 1, SCRIPTED_TRIALS)

    second = launch()
    wait_for(lambda: len(trial_files()) == 19)  # the whole selection but the one that hangs
    first.kill()
    assert second.wait() == 0
    assert shown() == ("complete", SCRIPTED_TRIALS, 0, SCRIPTED_TRIALS)
    assert len(fits()) == SCRIPTED_TRIALS + 1


def test_status_names_a_failure_its_traceback_and_the_command_that_goes_on(toy, command):
    scripted()
    script("if once(): raise RuntimeError('out of cheese')")
    run_scripted(toy)
    (traceback,) = Path("runs/failures").iterdir()
    (progress,) = tenfold.status()
    assert (progress.status, progress.done, progress.failures) == ("incomplete", 19, [str(traceback.absolute())])
    assert all(text in command("status")[1] for text in ("19/50", "out of cheese", traceback.name, "tenfold run"))
    assert (
        progress.command + f" runs_dir={Path('runs').rename('moved').absolute()}" == tenfold.status("moved")[0].command
    )


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_records_merge_by_copying_and_can_be_moved(toy, order):
    scripted()
    script("if once(): raise RuntimeError")
    _, of_a = run(["scripted", "wl"], toy, config_dir="my_conf", runs_dir="a")
    of_b = run(["scripted", "sp"], toy, config_dir="my_conf", runs_dir="b")
    for name in order:
        shutil.copytree(name, "merged", dirs_exist_ok=True)
    Path("merged").rename("runs")
    assert {cell.model: cell.folds for cell in tenfold.load()} == {cell.model: cell.folds for cell in [of_a, *of_b]}
    before = trial_files()
    run(["scripted", "wl", "sp"], toy, config_dir="my_conf")
    assert trial_files() == before


def test_the_job_array_can_be_requeued_and_leaves_mlflow_to_one_later_job():
    text = JOB_SCRIPT.read_text()
    assert all(f"#SBATCH --{option}" in text for option in ("array=", "requeue", "signal=B:TERM", "open-mode=append"))
    assert "--dependency=afterany" in text
    assert "tenfold sync" in text


def test_a_task_of_the_job_array_runs_the_sweep_without_mlflow(toy):
    overrides = [f"{key}={value}" for key, value in toy.items()]
    environment = os.environ | {"SLURM_ARRAY_TASK_ID": "1", "SLURM_CPUS_PER_TASK": "1", "RUNS": "my runs"}
    environment["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    subprocess.run(["bash", JOB_SCRIPT, *overrides, "model=sp", "budget=quick"], env=environment, check=True)
    assert tenfold.load("my runs")[0].status == "complete"
    assert not Path("my runs/mlflow.db").exists()
