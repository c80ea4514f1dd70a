import os
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote
from urllib.request import urlopen

import pytest
from helpers import free_port, run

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


@pytest.fixture
def server(tmp_path):
    import psutil

    port = free_port()
    command = [sys.executable, "-m", "mlflow", "server", "--host=127.0.0.1", f"--port={port}", "--workers=1"]
    command += [f"--backend-store-uri=sqlite:///{tmp_path}/server.db"]
    process = subprocess.Popen(
        command, env=os.environ | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}, stdout=subprocess.DEVNULL
    )
    try:
        for _ in range(480):
            try:
                urlopen(f"http://127.0.0.1:{port}/health", timeout=5).close()
                break
            except OSError:
                time.sleep(0.25)
        yield f"http://127.0.0.1:{port}"
    finally:
        for each in [*psutil.Process(process.pid).children(recursive=True), process]:
            each.kill()
        process.wait()


def test_a_tracking_server_takes_the_place_of_sqlite(toy, server, monkeypatch, command):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", server)
    status, out, _ = command("run", *(f"{key}={value}" for key, value in toy.items()), "model=sp", "workers=0")
    assert status == 0
    assert out.startswith("| Model")
    assert len(logged(server)[1]) == 11
    assert not Path("runs/mlflow.db").exists()
