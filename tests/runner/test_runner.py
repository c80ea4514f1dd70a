import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import predictions, run, trial_files, user_model
from numpy.testing import assert_array_equal
from toys import toy_graphs, write_tu

import tenfold
from tenfold.api.catalog import BUILT_IN

SHORT = {"budget.max_epochs": 2, "protocol.repeats": 1}
FAULTY = """
    import os
    from pathlib import Path
    from torch import nn
    from tenfold.models.layers import pool_sum

    class Faulty(nn.Module):
        def __init__(self, d_in, d_out, fault):
            super().__init__()
            self.linear, self.fault = nn.Linear(d_in, d_out), None if Path("mended").exists() else fault

        def forward(self, batch):
            if self.fault == "raise":
                raise RuntimeError("out of cheese")
            if self.fault == "crash":
                os._exit(9)
            return pool_sum(self.linear(batch.x), batch) * (float("nan") if self.fault == "nan" else 1)
"""


def faulty(faults):
    user_model(
        "faulty",
        FAULTY,
        f"{{learner: neural, network: {{_target_: MODULE.Faulty}}, grid: {{network: {{fault: {faults}}}}}}}",
    )


@pytest.mark.slow
def test_scores_are_identical_with_any_number_of_workers(toy):
    models = ["gr", "gin", "dgcnn"]
    one, two, inline = (run(models, toy | SHORT, workers=count, runs_dir=f"runs{count}") for count in (1, 2, 0))
    for first, second, third in zip(one, two, inline, strict=True):
        assert first.status == "complete"
        assert first.folds == second.folds == third.folds
        for fold in first.folds:
            assert_array_equal(predictions(fold, "runs1"), predictions(fold, "runs2"))


def test_a_rerun_does_only_what_is_missing_or_damaged(toy, caplog):
    (first,) = run("gin", toy | SHORT)
    before = trial_files()
    lost, damaged, *_ = Path("runs").glob("trials/*/*.json")
    lost.unlink()
    damaged.write_text(damaged.read_text()[:50])
    assert run("gin", toy | SHORT)[0].folds == first.folds
    assert {name for name, time in trial_files().items() if time != before[name]} == {lost.name, damaged.name}
    assert f"{damaged.name} is damaged" in caplog.text


def test_a_changed_grid_computes_its_new_candidates_and_replaces_the_old_cell(toy):
    def cell_with(values):
        user_model(
            "mine", "", f"{{learner: svm, kernel: {{_target_: tenfold.models.sp.ShortestPath}}, grid: {{C: {values}}}}}"
        )
        return run("mine", toy, config_dir="my_conf")[0]

    cell_with([1e-3])
    before = trial_files()
    wider = cell_with([1e-3, 100.0])
    assert before.items() < trial_files().items()
    assert 100.0 in {fold.selected["C"] for fold in wider.folds}
    (shown,) = tenfold.load()
    assert shown.scores == wider.scores
    assert shown.notes == ["the newest of 2 versions, which differ in search"]


def test_a_changed_data_file_is_recomputed(toy):
    run("wl", toy)
    before = trial_files()
    graphs, y = toy_graphs(40)
    graphs[0].remove_edge(*next(iter(graphs[0].edges)))
    write_tu(toy["dataset.path"], graphs, y)
    (cell,) = run("wl", toy)
    assert len(trial_files()) == 2 * len(before)
    assert [shown.id for shown in tenfold.load()] == [cell.id]


@pytest.mark.slow
def test_a_changed_shared_layer_is_recomputed_and_a_changed_comment_is_not(toy, tmp_path):
    package = shutil.copytree(Path(tenfold.__file__).parent, tmp_path / "copy" / "tenfold")
    shutil.copytree(BUILT_IN, package / "conf", dirs_exist_ok=True)

    def trials_after(old, new):
        layers = package / "models" / "layers.py"
        assert old in layers.read_text()
        layers.write_text(layers.read_text().replace(old, new))
        overrides = [f"{key}={value}" for key, value in (toy | SHORT).items()]
        command = [sys.executable, "-m", "tenfold", "run", "model=wl,gin", "budget=quick", "tracking=none", "workers=0"]
        subprocess.run([*command, *overrides], env=os.environ | {"PYTHONPATH": str(package.parent)}, check=True)
        return trial_files()

    first = trials_after("momentum = 0.1", "momentum = 0.1")
    assert trials_after("momentum = 0.1", "momentum = 0.1  # as in torch") == first
    changed = trials_after("momentum = 0.1", "momentum = 0.2")
    assert (len(first), len(changed)) == (60, 90), "GIN's 30 trials again, and none of WL's"


def test_code_that_changes_under_a_loaded_model_gives_no_score(toy):
    source = "from tenfold.models.sp import ShortestPath as Kernel\n"
    module = user_model("mine", source, "{learner: svm, kernel: {_target_: MODULE.Kernel}}")
    assert run("mine", toy, config_dir="my_conf")[0].status == "complete"
    module.write_text(source + "CHANGED = True\n")
    (cell,) = run("mine", toy, config_dir="my_conf")
    assert cell.mean is None
    assert "code changed" in cell.notes[0]


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "told"), [("raise", "RuntimeError: out of cheese"), ("crash", "exit code 9")])
def test_a_model_that_always_fails_is_given_up_and_the_others_finish(toy, command, fault, told):
    faulty([fault])
    overrides = (f"{key}={value}" for key, value in (toy | SHORT).items())
    options = "budget=quick", "workers=1", "tracking=none", "--config-dir", "my_conf"
    status, out, err = command("run", "-m", "model=faulty,wl", *overrides, *options)
    assert status == 1
    assert "incomplete" in out
    assert err.index(told) < err.index("given up") < err.index("wl on TOY")
    saved = [path.read_text() for path in Path("runs/failures").iterdir()]
    assert len(saved) == 3
    assert all(told in text and (fault == "crash" or "in forward" in text) for text in saved)
    assert {cell.model: cell.status for cell in tenfold.load()} == {"faulty": "incomplete", "wl": "complete"}


def test_one_failing_candidate_leaves_no_mean_and_loses_nothing_finished(toy):
    faulty(["none", "raise"])
    (cell,) = run("faulty", toy | SHORT, config_dir="my_conf")
    assert (cell.status, cell.mean, cell.std, cell.scores) == ("incomplete", None, None, [])
    assert len(finished := trial_files()) == 10
    Path("mended").touch()
    assert run("faulty", toy | SHORT, config_dir="my_conf")[0].status == "complete"
    assert finished.items() < trial_files().items()
    assert not list(Path("runs/failures").iterdir())


def test_a_candidate_that_diverges_loses_visibly(toy):
    faulty(["none", "nan"])
    (cell,) = run("faulty", toy | SHORT, config_dir="my_conf")
    assert {fold.selected["network.fault"] for fold in cell.folds} == {"none"}
    assert cell.notes == ["10 of 20 selection trials diverged, and lost"]


def test_a_final_run_that_diverges_is_not_averaged_away(toy):
    source = """
        import torch
        from tenfold.models.layers import pool_sum

        class Unlucky(torch.nn.Linear):
            trainings = 0

            def __init__(self, d_in, d_out):
                super().__init__(d_in, d_out)
                self.number = None

            def forward(self, batch):
                if self.number is None and batch.num_graphs == 32:
                    self.number = Unlucky.trainings = Unlucky.trainings + 1
                return pool_sum(super().forward(batch.x), batch) * (float("nan") if self.number == 25 else 1)
    """
    user_model(
        "unlucky", source, "{learner: neural, network: {_target_: MODULE.Unlucky}, batch_size: 64, max_epochs: 1}"
    )
    (cell,) = run("unlucky", toy, config_dir="my_conf")
    assert (cell.status, cell.mean, cell.scores) == ("incomplete", None, [])
    assert "final run" in cell.notes[0] and "diverged" in cell.notes[0]
