import os
import shutil
import signal
import socket
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from subprocess import DEVNULL
from unittest.mock import Mock
from urllib.parse import quote
from urllib.request import urlopen

import pytest
from helpers import free_port, run
from scripting import script, scripted, wait_for

import tenfold


def logged(uri):
    from mlflow import MlflowClient

    client = MlflowClient(uri)
    return client, client.search_runs([client.get_experiment_by_name("tenfold").experiment_id])


def test_sqlite_holds_a_run_per_cell_with_its_folds_beneath(toy, tmp_path):
    runs = tmp_path / "my runs? é%20"
    (cell,) = run("wl", toy, tracking="mlflow", runs_dir=runs)
    assert (runs / "mlflow.db").is_file()
    client, found = logged(f"sqlite:///{quote(str(runs / 'mlflow.db'))}")
    (parent,) = (each for each in found if "mlflow.parentRunId" not in each.data.tags)
    folds = sorted((each for each in found if each is not parent), key=lambda each: int(each.data.params["fold"]))

    assert {each.info.status for each in found} == {"FINISHED"}
    assert {each.data.tags["mlflow.parentRunId"] for each in folds} == {parent.info.run_id}
    assert parent.data.metrics["accuracy"] == cell.mean
    assert parent.data.params["model.C"] == "1.0 | 100.0"
    assert parent.data.tags["version.numpy"] == cell.versions["numpy"]
    assert [each.data.metrics["accuracy"] for each in folds] == cell.scores
    assert [float(each.data.params["model.C"]) for each in folds] == [fold.selected["C"] for fold in cell.folds]
    assert "WeisfeilerLeman" in Path(client.download_artifacts(parent.info.run_id, "config.yaml")).read_text()
    assert Path(client.download_artifacts(parent.info.run_id, "table.md")).read_text() == tenfold.table([cell])
    assert not Path("mlruns").exists()


def test_sync_fills_the_gaps_and_makes_no_duplicates(toy, tmp_path):
    run(["wl", "sp"], toy)
    assert (tenfold.sync(), tenfold.sync()) == (2, 0)
    client, found = logged(uri := f"sqlite:///{tmp_path}/runs/mlflow.db")
    client.delete_run(found[0].info.run_id)
    assert tenfold.sync() == 1
    assert len(logged(uri)[1]) == 22


def test_an_unreachable_server_costs_one_warning_and_no_result(toy, monkeypatch, caplog):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{free_port()}")
    assert [cell.status for cell in run(["wl", "sp"], toy, tracking="mlflow")] == ["complete"] * 2
    assert caplog.text.count("MLflow was not updated") == 1
    with pytest.raises(tenfold.TenfoldError, match="MLFLOW_TRACKING_URI"):
        tenfold.sync()


def test_a_stalled_server_costs_one_warning_and_no_result(toy, monkeypatch, caplog):
    monkeypatch.setattr("tenfold.report.tracking.STALLED_SECONDS", 1)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{mute.getsockname()[1]}")
        assert run("sp", toy, tracking="mlflow")[0].status == "complete"
    assert caplog.text.count("MLflow was not updated") == 1


@pytest.mark.slow
def test_a_locked_deleted_or_moved_database_costs_no_result(toy, launch, monkeypatch, caplog):
    assert launch(model="sp", tracking="mlflow").wait() == 0
    with closing(sqlite3.connect("runs/mlflow.db")) as other, monkeypatch.context() as patch:
        other.execute("BEGIN EXCLUSIVE")
        patch.setattr("tenfold.report.tracking.STALLED_SECONDS", 1)
        assert run("wl", toy, tracking="mlflow")[0].status == "complete"
        assert caplog.text.count("MLflow was not updated") == 1
        shutil.copytree("runs", "moved")
        shutil.copytree("runs", "emptied", ignore=shutil.ignore_patterns("ml*"))
    assert (tenfold.sync("moved"), tenfold.sync("emptied")) == (1, 2)
    for folder in map(Path.absolute, map(Path, ("moved", "emptied"))):
        found = logged(f"sqlite:///{folder}/mlflow.db")[1]
        assert len(found) == 22
        assert all(each.info.artifact_uri.startswith(folder.as_uri()) for each in found)


def test_no_run_stays_running_after_a_resume(toy, tmp_path, monkeypatch):
    from mlflow import MlflowClient
    from mlflow.entities import ViewType

    run("sp", toy)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(MlflowClient, "set_terminated", Mock(side_effect=KeyboardInterrupt))
        tenfold.sync()
    client, found = logged(uri := f"sqlite:///{tmp_path}/runs/mlflow.db")
    assert {each.info.status for each in found} == {"RUNNING"}
    run("sp", toy, tracking="mlflow")
    assert [each.info.status for each in logged(uri)[1]] == ["FINISHED"] * 11
    assert not client.search_runs([found[0].info.experiment_id], "status = 'RUNNING'", ViewType.ALL)


@pytest.mark.slow
def test_a_server_that_stops_mid_run_is_caught_up_without_duplicates(toy, start, launch, tmp_path, monkeypatch):
    def serve():
        options = "--host=127.0.0.1", f"--port={port}", "--workers=1", f"--backend-store-uri=sqlite:///{tmp_path}/s.db"
        environment = os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
        process = start("mlflow", "server", *options, env=environment, stdout=DEVNULL, stderr=DEVNULL)
        wait_for(answers)
        return process

    def answers():
        with suppress(OSError), urlopen(f"{uri}/health", timeout=5):
            return True

    def runs():
        with suppress(AttributeError):  # no experiment yet
            return logged(uri)[1]

    port = free_port()
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri := f"http://127.0.0.1:{port}")
    server = serve()
    scripted()
    script("while not (HOME / 'go').exists(): time.sleep(0.02)")
    process = launch(model="sp,scripted", tracking="mlflow")
    wait_for(runs)
    os.killpg(server.pid, signal.SIGKILL)
    Path("go").touch()
    assert process.communicate()[1].count("MLflow was not updated") == 1
    assert process.returncode == 0

    serve()
    assert tenfold.sync() >= 1
    assert tenfold.sync() == 0
    assert [each.info.status for each in runs()] == ["FINISHED"] * 22
    assert not Path("runs/mlflow.db").exists()
