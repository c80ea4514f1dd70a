import json
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import run

import tenfold
from tenfold.core.files import staged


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
