import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import free_port, run
from toys import stratified_folds, toy_graphs, write_folds, write_tu

from tenfold.core.folds import Fold

QUICK = "budget=quick", "workers=0", "tracking=none"
CHECKOUT = Path(__file__).parents[2]


def test_a_sweep_of_variants_gives_named_rows(command):
    sweep = "model.network.depth=1,4", "-m", "model.network.width=16,32", "budget.max_epochs=1", "protocol.repeats=1"
    status, out, _ = command("run", "dataset=MUTAG", "model=GIN", *sweep, *QUICK)
    variants = [f"depth={depth}, width={width}" for depth in (1, 4) for width in (16, 32)]
    assert status == 0
    assert all(f"| gin ({variant})" in out for variant in variants)

    cells = json.loads(command("table", "--runs", "runs", "--format", "json")[1])["cells"]
    assert [cell["variant"] for cell in cells] == variants
    for cell in cells:
        fixed = [cell[key] for key in ("dataset", "model", "budget", "metric", "status")]
        assert fixed == ["mutag", "gin", "quick", "accuracy", "complete"]
        assert len(cell["scores"]) == 10
        assert (cell["mean"], cell["std"]) == pytest.approx((np.mean(cell["scores"]), np.std(cell["scores"])))


@pytest.mark.parametrize("flags", [(), ("-m",)])
def test_paths_are_taken_as_typed(command, tmp_path, monkeypatch, flags):
    monkeypatch.setenv("HOME", str(tmp_path))
    write_tu(tmp_path / "données (a=b), #1" / "MINE", *toy_graphs(20))
    arguments = "dataset=tu", "dataset.path=~/données (a=b), #1", "model=sp", "runs_dir=~/résultats [x]"
    status, out, _ = command("run", *flags, *arguments, *QUICK)
    assert status == 0
    assert command("table", "--runs", "~/résultats [x]")[1] == out
    assert "MINE" in out


def test_help_and_tables_import_nothing_heavy(toy):
    run("sp", toy)
    script = "import sys, tenfold.cli.main as m\ntry: m.main()\nfinally: print(*sys.modules)"
    for arguments, unwanted in [
        ("--help", {"numpy", "omegaconf"}),
        ("table", {"torch", "mlflow", "matplotlib", "pandas"}),
    ]:
        done = subprocess.run([sys.executable, "-c", script, arguments], capture_output=True, text=True, check=True)
        assert not unwanted & set(done.stdout.split())


def test_list(command):
    status, out, _ = command("list")
    assert status == 0
    assert {"reddit-multi-12k", "tu", "wlhn", "baseline", "standard"} <= set(out.split())


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ("run dataset=mutag model=wl,gim", "Unknown model 'gim'. Did you mean 'gin'?"),
        ("run dataset=enzyme model=wl", "Did you mean 'enzymes'?"),
        ("run dataset=mutag model=wl budget=quik", "Did you mean 'quick'?"),
        ("run dataset=mutag model=wl +sede=1", "Did you mean 'seed'?"),
        ("run dataset=mutag model=gin model.network.widht=8", "Did you mean 'model.network.width'?"),
        ("run dataset=mutag model=gin model.grid.batchsize=[8]", "Did you mean 'model.batch_size'?"),
        ("run dataset=mutag model=gin model.scheduler.gama=1", "Did you mean 'model.scheduler.gamma'?"),
        ("run dataset=mutag model=gin,wl model.lr=0.1", "wl: Unknown key 'model.lr'"),
        ("run dataset=mutag model=wl dataset.feature=degree", "Did you mean 'dataset.features'?"),
        ("run dataset=mutag model=wl budget.epochs=3", "Did you mean 'budget.max_epochs'?"),
        ("run dataset=mutag model=gin model.network.readout=summ", "Did you mean 'sum'?"),
        ("run dataset=mutag model=gin model.lr=fast", "model.lr must be a number"),
        ("run dataset=mutag model=gin model.network.width=-1", "Cannot build model.network"),
        ("run dataset=mutag model=wl workers=1,2", "cannot be swept"),
        ("run dataset=mutag model=wl model.C=1,2 name=x", "several variants alike"),
        ("run dataset=mutag model=wl model.C=[1", "Cannot read"),
        ("run dataset=mutag", "No model is chosen"),
        ("run mutag", "Write key=value"),
        ("run dataset=tu model=wl", "dataset.path="),
        ("run dataset=tu dataset.path=absent.zip model=wl", "There is no"),
        ("run dataset=tu dataset.path=short.json model=wl", "is no folder or zip archive"),
        ("run dataset=mutag dataset.folds=absent.json model=wl", "There is no fold file"),
        ("run dataset=mutag dataset.folds=short.json model=wl", "do not fit a dataset of 188 graphs"),
        ("run dataset=mutag dataset.folds=leaky.json model=wl", "the lists overlap"),
        ("run dataset=nci1 dataset.url=CLOSED model=wl", "NCI1.zip by hand"),
        ("run dataset=mutag model=wl runs_dir=short.json", "Cannot write to"),
        ("run dataset=mutag model=wl --config-dir absent", "not a config folder"),
        ("run experiment=wlhm", "Did you mean 'wlhn'?"),
        ("plan dataset=mutag model=gim", "Did you mean 'gin'?"),
        ("data", "No dataset is chosen"),
        ("compare gin wl", "holds no results"),
        ("check absent.json", "Record one: tenfold check absent.json --update"),
        ("check short.json", "is damaged"),
        ("table", "holds no results"),
        ("sync --runs absent", "holds no results"),
        ("table --format jsn", "Did you mean 'json'?"),
        ("tabel", "Did you mean 'table'?"),
        ("table --colour", "unrecognized arguments"),
    ],
)
def test_bad_input_is_told_in_a_line_or_two_before_anything_trains(command, arguments, told):
    write_folds("short.json", stratified_folds(np.arange(50) % 2, 10, 0))
    write_folds("leaky.json", [Fold(f.known, f.valid, f.test) for f in stratified_folds(np.arange(188) % 2, 10, 0)])
    status, out, err = command(*arguments.replace("CLOSED", f"http://127.0.0.1:{free_port()}").split())
    assert (status, out) == (2, "")
    assert told in err
    assert len(err.splitlines()) <= 2
    assert not Path("runs").exists()


@pytest.mark.slow
def test_a_wheel_works_in_an_empty_folder(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", CHECKOUT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")
    Path("empty").mkdir()
    script = "import tenfold.api.catalog as c, tenfold.cli.main as m; print(c.BUILT_IN); raise SystemExit(m.main())"
    done = subprocess.run(
        [sys.executable, "-c", script, "run", "dataset=mutag", "model=wl", "tracking=none"],
        cwd="empty",
        env=os.environ | {"PYTHONPATH": str(tmp_path / "installed")},
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.startswith(str(tmp_path / "installed"))
    assert "| wl" in done.stdout


def test_a_script_without_a_main_guard_is_told_so():
    Path("script.py").write_text("import tenfold\ntenfold.run('mutag', 'sp', workers=1, tracking='none')\n")
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert "__main__" in done.stderr.splitlines()[-1]
