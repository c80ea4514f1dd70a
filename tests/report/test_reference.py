import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import run
from toys import as_networkx, mutag, renumbered, write_tu

import tenfold
from tenfold.core.errors import ConfigError
from tenfold.record.reference import FOLDER, ship, shipped_cells

ROOT = Path(__file__).parents[2]


def shipped(dataset, model):
    (cell,) = [cell for cell in shipped_cells() if (cell.dataset, cell.model) == (dataset, model)]
    return cell


@pytest.mark.parametrize("model", ["sp", "wl"])
def test_a_shipped_kernel_cell_is_what_todays_code_computes(model):
    (now,), then = run(model, {"dataset": "mutag"}, budget="paper"), shipped("mutag", model)
    assert (now.scores, [f.selected for f in now.folds]) == (then.scores, [f.selected for f in then.folds])
    assert all(now.fingerprints[part] == then.fingerprints[part] for part in ("data", "folds", "search"))


def test_every_shipped_file_is_a_whole_cell_with_its_origin_and_no_path():
    cells = shipped_cells()
    assert (
        len(cells)
        == len(list(FOLDER.iterdir()))
        == len(json.loads(tenfold.table("none", "json", reference=True))["cells"])
    )
    assert all(len(c.scores) == 10 and c.budget != "quick" and c.shipped and c.versions and c.seconds for c in cells)
    assert not any('"/' in path.read_text() for path in FOLDER.iterdir())
    with pytest.raises(ValueError, match="not a complete cell of the plain configs"):
        ship(replace(cells[0], budget="quick"), Path("cell.json"), "a CPU")


def test_shipped_cells_join_a_users_on_the_same_folds_and_are_marked():
    (mine,) = run("vh", {"dataset": "mutag"}, name="mine")
    cells = json.loads(tenfold.table(format="json", reference=True))["cells"]
    assert {cell["column"] for cell in cells} == {"mutag"}
    assert [cell["row"] for cell in cells if not cell["shipped"]] == ["mine [quick]"]
    assert "wl [paper, shipped]" in tenfold.table(reference=True, against="mine")
    assert "shipped" not in tenfold.table()

    (comparison,) = tenfold.compare("wl", "mine")
    assert (comparison.a, comparison.verdict) == ("wl [paper, shipped]", "better")
    assert comparison.difference.mean == pytest.approx(shipped("mutag", "wl").mean - mine.mean)
    run("wl", {"dataset": "mutag"})
    assert [tenfold.compare(name, "mine")[0].a for name in ("wl", "wl [shipped]")] == ["wl", "wl [paper, shipped]"]


@pytest.mark.parametrize("change", [{"dataset.fold_seed": 1}, {"dataset.features": "degree"}, {"metric": "f1"}])
def test_other_folds_data_or_metrics_are_not_joined(change, caplog):
    run("vh", {"dataset": "mutag"} | change, name="mine")
    assert "shipped" not in tenfold.table(reference=True)
    assert "No shipped cell has the data" in caplog.text
    with pytest.raises(ConfigError, match="Unknown row 'wl'"):
        tenfold.compare("mine", "wl")


def test_another_copy_of_a_dataset_is_joined_only_if_it_was_verified():
    task = mutag().task
    path = write_tu("MUTAG", [renumbered(graph, seed=0) for graph in as_networkx(task.graphs)], task.y)
    for verify in (True, False):
        cells = run("vh", {"dataset": "mutag", "dataset.path": path} | ({} if verify else {"dataset.verify": False}))
        assert cells[0].fingerprints["data"] != shipped("mutag", "wl").fingerprints["data"]
        assert ("wl [paper, shipped]" in tenfold.table(cells, reference=True)) == verify


def test_the_reproduction_page_shows_todays_shipped_cells():
    sys.path.append(str(ROOT / "benchmarks"))
    from reproduction import PAGE, page

    assert PAGE.read_text(encoding="utf-8") == page()
    assert f"| WL | {shipped('mutag', 'wl').summary} / 84.6 ± 8.3 |" in page()
