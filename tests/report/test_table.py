import json
import shlex
from dataclasses import replace

import pytest
from helpers import run
from made_up import around, made_up_cell

import tenfold
from tenfold.cli.overrides import expand_overrides
from tenfold.report.commands import command as command_of
from tenfold.report.statistics import corrected_t_test


def as_json(cells, **options):
    content = json.loads(tenfold.table(cells, "json", **options))
    return content | {"by_row": {cell["row"]: cell for cell in content["cells"]}}


def entries(markdown):
    return [[text.strip() for text in line.split("|")[1:-1]] for line in markdown.splitlines() if line.startswith("|")]


def test_the_best_those_tied_with_it_and_those_below_the_baseline_are_marked():
    means = {"gin": 80, "wl": 79.8, "dgcnn": 74, "baseline": 70, "sp": 69}
    cells = [made_up_cell(model, around(mean, seed)) for seed, (model, mean) in enumerate(means.items())]
    marked = [
        entry.replace(f" ± {cell.std:.1f}", "")
        for cell, (_, entry) in zip(cells, entries(tenfold.table(cells))[2:], strict=True)
    ]
    assert marked == ["**80.0**", "79.8 †", "74.0", "70.0", "69.0 ‡"]


def test_holms_correction_widens_the_tie_as_rows_are_added():
    best, close = made_up_cell("gin", around(80)), made_up_cell("wl", around(78.5, seed=1))
    p = corrected_t_test(best.scores, close.scores).p
    assert 0.05 / 4 < p < 0.05
    assert as_json([best, close])["by_row"]["wl"]["against_best"] == "worse"
    more = [made_up_cell(model, around(79.9, seed=2)) for model in ("sp", "gr", "dgcnn")]
    assert as_json([best, close, *more])["by_row"]["wl"]["against_best"] == "indistinguishable"


def test_ranks_put_oor_last_and_leave_out_datasets_with_gaps():
    means = {"a": (80, 70, 60), "b": (None, 60, 60), "c": (60, 70, 80), "d": (50, 90, 70)}
    cells = [
        made_up_cell(model, around(mean) if mean else [], dataset, **({} if mean else {"status": "OOR"}))
        for dataset, row in means.items()
        for model, mean in zip(("gin", "wl", "sp"), row, strict=True)
    ]
    cells[-1] = replace(cells[-1], status="incomplete", folds=[])
    assert as_json(cells)["average_ranks"] == pytest.approx({"gin": 7 / 3, "wl": 5.5 / 3, "sp": 5.5 / 3})
    markdown = tenfold.table(cells)
    assert (entries(markdown)[2][2], entries(markdown)[4][4]) == ("OOR", "incomplete")
    assert "every row has: a, b and c" in markdown


def test_unlike_cells_never_share_a_row_or_a_column():
    cells = [
        made_up_cell("gin", around(80)),
        made_up_cell("gin", around(70), budget="quick"),
        made_up_cell("gin", around(79), settings={"seed": 1}),
        made_up_cell("wl", around(75), fingerprints={"folds": "g"}),
        made_up_cell("wl", around(60), dataset_changes={"features": "degree"}),
    ]
    header, _, *rows = entries(tenfold.table(cells))
    assert header[1:4] == ["nci1 [data d, folds f]", "nci1 [data d, folds g]", "nci1 (features=degree)"]
    assert [row[0] for row in rows] == ["gin [paper]", "gin [quick]", "gin [paper, seed=1]", "wl [paper]"]


def test_the_caption_states_protocol_budget_folds_and_features():
    cells = [made_up_cell(m, around(70), settings={"budget.max_epochs": 40}) for m in ("gin", "dgcnn")]
    caption = as_json([*cells, made_up_cell("wl", around(70), inputs="structure only")])["caption"]
    assert "Protocol: errica. Budget: paper (max_epochs=40)." in caption
    assert "On nci1: the folds of Errica et al.; node labels, but structure only for wl." in caption


def test_the_caption_names_rows_by_their_model_unless_its_versions_saw_different_inputs():
    cells = [made_up_cell(model, around(70), budget="standard") for model in ("gin", "dgcnn", "sp")]
    cells += [made_up_cell("gr", around(70), inputs="structure only"), made_up_cell("sp", around(70), inputs="degrees")]
    assert "node labels, but structure only for gr, and degrees for sp [paper]." in as_json(cells)["caption"]


def test_of_two_versions_of_the_code_the_newer_is_shown_and_said_to_be():
    old, other = (made_up_cell("gin", around(90), dataset, updated="1") for dataset in ("nci1", "dd"))
    new = made_up_cell("gin", around(70), updated="2", fingerprints={"code": "new"})
    markdown = tenfold.table([new, old, other])
    assert entries(markdown)[2][1].startswith("70.0")
    assert "gin on nci1: the newest of 2 versions, which differ in code." in markdown
    assert "gin ran an older version of its code on dd." in markdown


def test_filters():
    cells = [
        made_up_cell(m, around(70), d, b)
        for m in ("gin", "wl", "sp")
        for d in ("dd", "nci1")
        for b in ("paper", "quick")
    ]
    cells.append(made_up_cell("gin", around(70), model_changes={"depth": 1, "width": 8}))
    kept = as_json(cells, dataset="DD", model="wl,sp", budget=["quick"])["cells"]
    assert [(c["dataset"], c["model"], c["budget"]) for c in kept] == [("dd", "wl", "quick"), ("dd", "sp", "quick")]
    assert len(as_json(cells, model="gin (depth=1, width=8)")["cells"]) == 1
    with pytest.raises(tenfold.TenfoldError, match="Did you mean 'nci1'"):
        tenfold.table(cells, dataset="nci")


def test_each_folds_winner_can_be_listed():
    assert entries(tenfold.table([made_up_cell("wl", [70, 80])], selected=True))[-1] == [
        "wl",
        "nci1",
        "2",
        "81.0",
        "80.0",
        "C=1",
    ]


def test_compare_gives_the_difference_its_interval_and_a_verdict_per_dataset():
    cells = [made_up_cell("wl", around(75), dataset) for dataset in ("a", "b", "c", "d")]
    cells += [
        made_up_cell("gin", around(mean, seed=1), d, "standard") for d, mean in (("a", 80), ("b", 75.2), ("c", 70))
    ]
    found = tenfold.compare("GIN", "wl", cells)
    assert [(each.dataset, each.verdict) for each in found] == [
        ("a", "better"),
        ("b", "indistinguishable"),
        ("c", "worse"),
    ]
    assert found[0].difference == (d := corrected_t_test(cells[4].scores, cells[0].scores, 1 / 9))
    assert f"= +5.0 (95% interval +{d.low:.1f} to +{d.high:.1f}" in str(found[0])
    assert str(found[0]).endswith("gin [standard] is better than wl [paper].")


@pytest.mark.parametrize(
    ("gin", "other", "commands"),
    [
        ({"budget": "quick"}, {"model": "wl"}, ["gin budget=standard"]),
        ({"budget": "quick"}, {"model": "rwnn", "budget": "quick"}, ["gin budget=standard", "rwnn budget=standard"]),
        ({"budget": "standard"}, {"model": "rwnn"}, ["gin budget=paper"]),
        ({"settings": {"budget.max_epochs": 5}}, {"model": "rwnn"}, ["gin budget=paper"]),
    ],
)
def test_quick_or_unequal_networks_get_no_verdict_but_the_command_that_earns_one(gin, other, commands):
    cells = [made_up_cell("gin", around(90), **gin), made_up_cell(scores=around(60, seed=1), **other)]
    (found,) = tenfold.compare("gin", other["model"], cells)
    assert (found.verdict, found.commands) == ("none", tuple(f"tenfold run dataset=nci1 model={c}" for c in commands))
    assert "p =" not in str(found)
    assert found.commands[0] in tenfold.table(cells) or found.commands[1] in tenfold.table(cells)

    for text in found.commands:
        (wanted,) = expand_overrides(text.split()[2:], multirun=False)
        cells.append(
            made_up_cell(
                wanted["model"], around(90 if wanted["model"] == "gin" else 60, len(cells)), budget=wanted["budget"]
            )
        )
    assert tenfold.compare("gin", other["model"], cells)[0].verdict == "better"


def test_unequal_folds_are_refused(toy):
    run("wl", toy)
    run("sp", toy | {"dataset.fold_seed": 1})
    with pytest.raises(tenfold.TenfoldError, match="unequal folds"):
        tenfold.compare("wl", "sp")
    with pytest.raises(tenfold.TenfoldError, match="same data and folds"):
        tenfold.table(against="wl")


def test_against_is_an_ablation_table():
    cells = [made_up_cell("gin", around(80))]
    cells += [
        made_up_cell("gin", around(m, seed=d), model_changes={"network.depth": d}) for d, m in ((1, 70), (3, 80.1))
    ]
    *_, shallow, deep = entries(tenfold.table(cells, against="gin"))
    assert (shallow[0], shallow[1][:7], shallow[1][-7:]) == ("gin (depth=1)", "**-10.0", "worse**")
    assert deep[1].endswith("indistinguishable")


@pytest.mark.parametrize(
    ("mean", "fields", "verdict"),
    [
        (81.3, {}, "consistent"),
        (81.5, {}, "inconsistent"),
        (80, {"model_changes": {"network.dropout_at_evaluation": True}, "settings": {"seed": 3}}, "consistent"),
        (80, {"budget": "standard"}, "not comparable"),
        (80, {"settings": {"budget.max_epochs": 40}}, "not comparable"),
        (80, {"model_changes": {"network.depth": 1}}, "not comparable"),
        (80, {"dataset_changes": {"features": "constant"}}, "not comparable"),
    ],
)
def test_a_published_figure_is_judged(mean, fields, verdict):
    (figure,) = as_json([made_up_cell("gin", around(mean), **fields)], published=True)["cells"][0]["published"]
    assert [figure[key] for key in ("mean", "std", "source", "verdict")] == [80.0, 1.4, "Errica et al. 2020", verdict]


def test_published_figures_stand_beside_ours_and_outside_the_ranks():
    cells = [
        made_up_cell(m, around(s), d) for d in ("nci1", "collab") for m, s in (("wl", 60), ("rwnn", 50), ("mine", 40))
    ]
    plain, beside = tenfold.table(cells), tenfold.table(cells, published=True)
    assert [row for row in entries(beside)[2:] if "[" not in row[2]] == entries(plain)[2:]
    labels = ["wl", "wl, published", "wl, kernel survey", "rwnn", "rwnn, published", "mine"]
    assert [row[0] for row in entries(beside)[2:]] == labels
    assert entries(beside)[6][1] == "73.0 ± 2.0 [1], inconsistent"
    assert "rwnn: the grid is a reconstruction" in beside
    assert not as_json([replace(cells[0], own_model=True)], published=True)["cells"][0]["published"]


def test_a_cells_command_gives_back_its_overrides():
    odd = {
        "name": "it's $(a), b",
        "dataset.path": "/x y/é,1.zip",
        "model.a": "1",
        "model.b": ["é, '\\", None, 1e-7, "true"],
    }
    cell = made_up_cell("gin", around(70))
    cell = replace(cell, overrides=cell.overrides | odd)
    assert expand_overrides(shlex.split(command_of(cell))[2:], multirun=False) == [cell.overrides]
