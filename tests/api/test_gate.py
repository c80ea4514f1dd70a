import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from helpers import run, user_model
from toys import as_networkx, labelled, mutag, toy_graphs, write_tu

import tenfold
from tenfold.record import documents
from tenfold.record.arrays import encode

HERE = {"workers": 0, "device": "cpu"}


def edit(change, path="gate.json"):
    content = json.loads(Path(path).read_text())
    change(content)
    Path(path).write_text(json.dumps(content))


@pytest.fixture
def molecules():
    task = mutag().task
    return as_networkx(task.graphs), task.y


def test_the_gate_passes_unchanged_and_fails_when_a_kernel_drops_by_three_points(command):
    assert (
        command("check", "gate.json", "--update", "-m", "dataset=mutag", "model=wl,sp", "budget=quick", "workers=0")[0]
        == 0
    )
    status, out, _ = command("check", "gate.json", "workers=0", "seed=5")
    assert (status, out.splitlines()[-1]) == (0, "The gate passed.")

    edit(lambda content: content["cells"][1].update(mean=content["cells"][1]["mean"] + 3))
    status, out, _ = command("check", "gate.json", "workers=0", "--junit", "out/junit.xml", "--summary", "summary.md")
    assert status == 1
    assert "sp on mutag [quick] dropped by 3.0" in out
    assert Path("summary.md").read_text() == out
    cases = ElementTree.parse("out/junit.xml").findall("testsuite/testcase")
    assert {case.get("name"): len(case.findall("failure")) for case in cases} == {
        "wl on mutag [quick]": 0,
        "sp on mutag [quick]": 1,
    }
    assert not Path("runs").exists()

    edit(lambda content: content.update(tolerance=3.5))
    assert tenfold.check("gate.json", **HERE).passed
    edit(lambda content: content["cells"][1].update(tolerance=2))
    assert [each.tolerance for each in tenfold.check("gate.json", **HERE).findings if each.failure] == [2]


def test_shuffled_labels_fail_and_the_gate_says_that_the_data_changed(molecules):
    graphs, y = molecules
    overrides = {"dataset.path": write_tu("MUTAG", graphs, y)}
    tenfold.update_baseline("gate.json", "mutag", "wl", overrides=overrides, budget="quick", **HERE)
    write_tu("MUTAG", graphs, np.random.RandomState(0).permutation(y))
    (finding,) = tenfold.check("gate.json", **HERE).findings
    assert finding.failure.startswith("dropped by")
    assert "the data and folds changed" in finding.remarks[0]


def test_stored_scores_are_never_read(toy):
    run("wl", toy)
    tenfold.update_baseline("gate.json", model="wl", overrides=toy, budget="quick", **HERE)
    for path in Path("runs").glob("trials/*/*.json"):
        content = json.loads(path.read_text())
        forged = content["outcome"] | {"predictions": encode(np.array([[1.0, 0.0]] * 4))}
        documents.write(path, trial=content["trial"], outcome=forged)
    assert run("wl", toy)[0].mean == 50 < json.loads(Path("gate.json").read_text())["cells"][0]["mean"] - 5
    assert tenfold.check("gate.json", **HERE).passed


@pytest.mark.slow
def test_gin_passes_under_other_seeds_and_fails_without_its_neighbour_sum(monkeypatch):
    """Cycles and stars of the same sizes, with one label: only the edges tell them apart."""
    graphs = [labelled(shape) for n in range(6, 36) for shape in (nx.cycle_graph(n), nx.star_graph(n - 1))]
    overrides = {"dataset.path": write_tu("SHAPES", graphs, np.arange(60) % 2), "budget.max_epochs": 12}
    overrides |= {"model.batch_size": 16, "model.stop": "loss", "model.network.depth": 1}
    assert tenfold.update_baseline("gate.json", "tu", "gin", overrides=overrides, budget="quick", **HERE).passed
    assert tenfold.check("gate.json", seed=1, **HERE).passed
    monkeypatch.setattr("tenfold.models.gin.neighbour_sum", lambda h, batch: 0 * h)
    assert tenfold.check("gate.json", **HERE).findings[0].failure.startswith("dropped by")


def test_paths_are_relative_to_the_file_and_a_missing_cell_is_named(toy, tmp_path, monkeypatch):
    shutil.move(toy["dataset.path"], "project/TOY")
    user_model("mine", "", "{learner: svm, kernel: {_target_: tenfold.models.sp.ShortestPath}}", "project/conf")
    options = {"overrides": {"dataset.path": "project/TOY"}, "config_dir": "project/conf", "budget": "quick"}
    for model in ("mine", "wl"):
        tenfold.update_baseline("project/ci/gate.json", "tu", model, **options, **HERE)
    assert str(tmp_path) not in Path("project/ci/gate.json").read_text()

    shutil.move("project", "moved")
    monkeypatch.chdir("moved/conf")
    assert [each.failure for each in tenfold.check("../ci/gate.json", **HERE).findings] == ["", ""]
    Path("model/mine.yaml").unlink()
    gate, before = tenfold.check("../ci/gate.json", **HERE), Path("../ci/gate.json").read_text()
    assert [bool(each.failure) for each in gate.findings] == [True, False]
    assert "mine on TOY [quick] is missing: Unknown model" in gate.markdown()
    assert not tenfold.update_baseline("../ci/gate.json", **HERE).passed
    assert Path("../ci/gate.json").read_text() == before


def test_update_alone_renews_the_scores_and_keeps_the_tolerances(toy):
    (first,) = tenfold.update_baseline("gate.json", model="sp", overrides=toy, budget="quick", **HERE).findings
    edit(lambda content: content["cells"][0].update(mean=1, tolerance=0.5))
    tenfold.update_baseline("gate.json", **HERE)
    (cell,) = json.loads(Path("gate.json").read_text())["cells"]
    assert (cell["mean"], cell["tolerance"]) == (first.mean, 0.5)


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda content: content.update(cells=[]), "could never fail"),
        (lambda content: content.update(tolerance="2%"), "tolerance must be a number"),
        (lambda content: content.update(tolerence=2), "Did you mean 'tolerance'"),
        (lambda content: content["cells"][0].update(mean=float("nan")), "mean must be a number"),
        (lambda content: content["cells"][0].pop("mean"), "mean is not set"),
        (lambda content: content.update(format=2), "Upgrade tenfold"),
    ],
)
def test_a_damaged_baseline_is_refused(toy, command, spoil, told):
    tenfold.update_baseline("gate.json", model="sp", overrides=toy, budget="quick", **HERE)
    edit(spoil)
    status, _, err = command("check", "gate.json")
    assert (status, len(err.splitlines())) == (2, 1)
    assert told in err


def test_files_of_one_name_in_two_folders_are_two_cells():
    for folder in ("old", "new", "new"):
        overrides = {"dataset": "tu", "dataset.path": write_tu(f"{folder}/TOY", *toy_graphs(30))}
        tenfold.update_baseline("gate.json", model="vh", overrides=overrides, budget="quick", **HERE)
    cells = json.loads(Path("gate.json").read_text())["cells"]
    assert [cell["overrides"]["dataset.path"] for cell in cells] == ["old/TOY", "new/TOY"]
