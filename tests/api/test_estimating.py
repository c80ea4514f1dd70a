from pathlib import Path

from helpers import run, trial_files

import tenfold
from tenfold.api import running

SHORT = {"budget.max_epochs": 2}


def test_plan_counts_what_is_left_and_records_nothing(toy):
    def counts():
        cells = tenfold.plan(model=["gin", "wl"], overrides=toy | SHORT, budget="quick", device="cpu").cells
        assert all((cell.seconds > 0) == (cell.memory > 1e7) == (cell.trainings > 0) for cell in cells)
        return [(cell.trials, cell.done, cell.trainings) for cell in cells]

    assert counts() == [(50, 0, 40), (30, 0, 30)]
    assert not Path("runs").exists()
    run(["gin", "wl"], toy | SHORT)
    assert len(trial_files()) == 80
    assert counts() == [(50, 50, 0), (30, 30, 0)]


def test_run_opens_with_the_count_and_names_a_cheaper_budget_for_days_of_work(command, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(running.Scheduler, "run", interrupt)
    options = "dataset=mutag", "workers=1", "tracking=none", "device=cpu"
    status, _, err = command("run", "model=gin", *options)
    assert (status, err.splitlines()[0]) == (
        130,
        "1 cell, 670 trials, 0 done already: 350 trainings to do on 1 worker.",
    )
    assert "budget=standard" not in err
    assert "budget=standard" in command("run", "model=gin", "model.max_epochs=100000", *options)[2]
