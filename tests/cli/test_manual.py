"""Runs each `tenfold` command and Python example of the README and the manual, on small stand-ins for its data."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from toys import assay, community, stratified_folds, toy_graphs, write_folds, write_rows, write_tu

import tenfold
from tenfold.api.catalog import BUILT_IN
from tenfold.cli.overrides import expand_overrides

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
SHORT = ["budget.max_epochs=1", "budget.candidates=1", "budget.kernel_candidates=1", "tracking=none", "device=cpu"]


def code(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGES[page].read_text(encoding="utf-8"), re.DOTALL))


def commands(page):
    lines = [line.partition(" > ")[0] for line in code(page, "sh").splitlines() if line.startswith("tenfold ")]
    return [shlex.split(line, comments=True)[1:] for line in lines]


@pytest.fixture
def small_world(monkeypatch):
    """A registry whose datasets keep their names but are toys, and the files that the manual speaks of."""
    monkeypatch.setenv("HOME", str(Path.cwd()))
    monkeypatch.setattr("tenfold.api.catalog.BUILT_IN", Path(shutil.copytree(BUILT_IN, Path.cwd() / "conf")))
    shutil.copytree(ROOT / "examples", "examples")
    graphs, y = toy_graphs(20)
    shutil.make_archive("MINE", "zip", write_tu("MINE", graphs, y))
    _, *rows = assay()
    rows = [[row[1], row[2], n / 7, n / 9, f"series {n % 5}"] for n, row in enumerate(rows)]
    write_rows("assay.csv", [["smiles", "active", "log P", "pIC50", "series"], *rows])
    write_rows("new.csv", [["smiles"], ["CCO"]])
    edges, nodes = community(12)
    write_rows("follows.csv", edges)
    write_rows("people.csv", [["id", "team", *nodes[0][2:]], *nodes[1:]])
    write_rows("texts.csv", [["text", "label"], *[["goal", "a"], ["serve goal", "b"]] * 10])
    write_rows("vectors.txt", [["goal", 1, 0], ["serve", 0, 1]], " ")
    tu = f"path: MINE, name: MINE, folds: {write_folds('folds.json', stratified_folds(np.array(y), 2, 0))}"
    stand_ins = dict.fromkeys(["nci1", "proteins", "dd"], tu) | {
        "enzymes": "name: MUTAG",  # which has shipped cells
        "cora": "reader: edges, path: follows.csv, nodes: people.csv, targets: team",
        "bbcsport": "reader: texts, path: texts.csv, vectors: vectors.txt",
        "ogbg-molbace": "reader: smiles, path: assay.csv, targets: active, folds: random",
    }
    for name, keys in stand_ins.items():
        Path(f"conf/dataset/{name}.yaml").write_text(f"{{{keys}}}")
    protocol = Path("conf/protocol")
    for name, (usual, few) in {"errica": ("repeats: 3", "repeats: 1"), "link": ("splits: 10", "splits: 2")}.items():
        (protocol / f"{name}.yaml").write_text((protocol / f"{name}.yaml").read_text().replace(usual, few))


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_the_commands_of_a_page_run(page, small_world, command):
    before = {
        "tables.md": [["run", "dataset=nci1,proteins", "model=wl,gin"]],
        "README.md": [["check", "gate.json", "--update", "dataset=nci1", "model=wl"]],
    }
    for words in before.get(page, []) + commands(page):
        if words[0] in ("run", "plan", "fit", "check"):
            words += [*SHORT, f"workers={int(any(word.startswith('limits.') for word in words))}"]
            words += ["model=gin"] * (words[0] == "plan")  # one row of its table
        status, _, errors = command(*words)
        assert status == 0, f"tenfold {shlex.join(words)}\n{errors}"


@pytest.mark.parametrize("page", [page for page in PAGES if code(page, "python")])
def test_the_python_of_a_page_runs(page, small_world, monkeypatch):
    run, cells = tenfold.run, []

    def short_run(*names, overrides=None, **options):
        short = expand_overrides([*SHORT, "workers=0"], multirun=False)[0]
        cells.extend(found := run(*names, overrides=(overrides or {}) | short, **options))
        return found

    monkeypatch.setattr(tenfold, "run", short_run, raising=False)
    graphs, y = toy_graphs(120)
    write_tu("data/PTC_MR/raw", graphs[:20], y[:20], "PTC_MR")
    users_own = {"graphs": graphs, "y": y, "patients": [n // 2 for n in range(120)], "names": range(120)}
    exec(code(page, "python"), {"__name__": "__main__", **users_own})
    assert {cell.status for cell in cells} == {"complete"}


def test_every_link_between_pages_and_files_leads_somewhere():
    for page in PAGES.values():
        for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8")) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], page.name
