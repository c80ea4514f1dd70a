import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import run

import tenfold
from tenfold.core.files import staged
from tenfold.record.baseline import read_baseline
from tenfold.record.documents import FORMAT
from tenfold.record.store import Record


def test_a_cell_is_read_back_whole(toy):
    assert run("wl", toy) == tenfold.load()


def test_a_newer_format_is_refused_untouched(toy):
    run("wl", toy)
    (path,) = Path("runs/cells").iterdir()
    path.write_text(newer := json.dumps(json.loads(path.read_text()) | {"format": 99}))
    for action in (tenfold.load, lambda: run("wl", toy)):
        with pytest.raises(tenfold.TenfoldError, match="format 99"):
            action()
    assert path.read_text() == newer


def test_only_a_complete_cell_has_a_mean_and_its_spread_has_ddof_0(toy):
    (cell,) = run("wl", toy)
    cell = replace(cell, folds=[replace(cell.folds[0], score=score) for score in (60, 80)])
    assert (cell.mean, cell.std) == (70, 10)
    assert replace(cell, status="incomplete").mean is None


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt), staged(tmp_path / "file") as draft:
        draft.write_text("ne")
        raise KeyboardInterrupt
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"file": "old"}


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_record_of_each_format_opens_whole(version, caplog):
    runs = Path(shutil.copytree(Path(__file__).parent / "samples" / str(version), "runs"))
    expected, record = json.loads((runs / "expected.json").read_text()), Record(runs)
    assert {cell.model: [cell.status, cell.scores] for cell in tenfold.load()} == expected
    assert all(record.outcome(path.stem) for path in runs.glob("trials/*/*.json"))
    assert record.exceeded(next(runs.glob("exceeded/*")).stem) == {"time": 0.001}
    held_out = tenfold.held_out(model="baseline")
    accuracies = 100 * (held_out["true"] == held_out["predicted"]).groupby(held_out["fold"]).mean()
    assert accuracies.tolist() == pytest.approx(expected["baseline"][1])
    assert [entry.scores for entry in read_baseline(runs / "gate.json").cells] == [
        pytest.approx(expected["wl"][1], abs=0.01)
    ]
    assert len(tenfold.predict(runs / "wl.tenfold", runs / "TOY")) == 20
    assert "damaged" not in caplog.text


def test_a_changed_digit_is_damage(toy, caplog):
    (cell,) = run("wl", toy)
    path = Record("runs").trial_path(cell.folds[0].trials[0])
    path.write_text(path.read_text().replace('"seed":', '"seed":1'))
    assert run("wl", toy)[0].folds == cell.folds
    assert f"{path} is damaged" in caplog.text
