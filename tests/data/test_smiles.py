import gzip
import zipfile
from pathlib import Path

import numpy as np
import pytest
from helpers import dataset_of, plan, run
from toys import assay, write_rows

import tenfold
from tenfold.core.errors import TenfoldError

ROWS = assay()
TEXT = "".join(",".join(row) + "\n" for row in ROWS)


def read(rows=ROWS, **keys):
    return dataset_of(write_rows("a.csv", rows) | {f"dataset.{key}": value for key, value in keys.items()})


def with_column(name, values):
    return [[*row, value] for row, value in zip(ROWS, [name, *values], strict=True)]


def changed(line, column, text):
    return [[*row[:column], text, *row[column + 1 :]] if n == line else row for n, row in enumerate(ROWS, start=1)]


SAVED = {
    "BOM": "\ufeff" + TEXT,
    "CRLF": TEXT.replace("\n", "\r\n"),
    "no final newline": TEXT.rstrip(),
    "blank rows": TEXT.replace("\n", "\n\n,,,\n", 3),
    "semicolons, decimal commas": TEXT.replace(",", ";").replace(".", ","),
    "tabs, decimal commas": TEXT.replace(",", "\t").replace(".", ","),
    "thousands": TEXT.replace(",", ";").replace(".", ",").replace(";10", ";1.0"),
    "headers": TEXT.replace("name,smiles,active,value", " Name , SMILES ,Active, VALUE "),
    "title": "SMILES export, March\nby the lab;;\n\n" + TEXT,
    "quoted": "".join(",".join(f'"{cell}"' for cell in row) + ",\n" for row in ROWS),
    "yes and no": TEXT.replace(",0,", ",No,").replace(",1,", ",yes,"),
    "active and inactive": TEXT.replace(",0,", ",inactive,").replace(",1,", ",active,"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(form):
    Path("é, x.csv").write_bytes(SAVED[form].encode())
    for target, column in (("active", 2), ("value", 3)):
        task = dataset_of({"dataset": "smiles", "dataset.path": "é, x.csv", "dataset.targets": target}).task
        assert task.y[:, 0].tolist() == [float(row[column]) for row in ROWS[1:]]
        assert task.fingerprint == read(targets=target).task.fingerprint


def test_gzip_and_a_zip_with_a_folder():
    Path("a.csv.gz").write_bytes(gzip.compress(TEXT.encode()))
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.writestr("export/a.csv", TEXT)
    for path in ("a.csv.gz", "a.zip"):
        dataset = dataset_of({"dataset": "smiles", "dataset.path": path, "dataset.targets": "active"})
        assert (dataset.name, dataset.task.fingerprint) == ("a", read(targets="active").task.fingerprint)


def test_the_task_is_inferred_stated_and_overridable(caplog):
    caplog.set_level("INFO")
    cell = plan(
        "gin", "smiles", **{"dataset.path": write_rows("a.csv", ROWS)["dataset.path"], "dataset.targets": "active"}
    ).cell
    assert (cell.metric, cell.budget, cell.fold_origin[:20]) == ("roc_auc", "standard", "10 folds by scaffold")
    assert "binary classification of active (positive: 1), scored by ROC-AUC" in caplog.text
    assert read(targets="value").task.metric.name == "rmse"
    assert read(targets="active", task="regression", metric="MAE").task.metric.name == "mae"
    assert read(targets="active", positive="0").task.y[0, 0] == 1
    assert read([row[:3] for row in ROWS]).task.targets.names == ("active",)


def test_rejected_rows_are_named_by_line_and_left_out(caplog):
    rows = [
        *ROWS[:3],
        ["x", "C1CC", "1", "1"],
        [],
        ["y", "CC O", "1", "1"],
        ["z", "", "1", "1"],
        ["w", "CC", "", "1"],
        *ROWS[3:],
    ]
    dataset = read(rows, targets="active")
    assert "3 rows left out for all models, as RDKit rejects the SMILES: line 4, 6 and 7" in caplog.text
    assert "no target has a value: line 8" in caplog.text
    assert (dataset.ids[2], dataset.task.fingerprint) == ("m2", read(targets="active").task.fingerprint)


@pytest.mark.parametrize(
    ("rows", "keys", "told"),
    [
        (ROWS, {}, "Which column is to be predicted.* 'active' and 'value'"),
        (ROWS, {"targets": "activ"}, "Did you mean 'active'"),
        (ROWS, {"targets": ["active", "value"]}, "all binary or all regression"),
        (ROWS, {"targets": "value", "metric": "roc_auc"}, "ROC-AUC cannot score regression"),
        (changed(5, 3, ">10000"), {"targets": "value"}, "line 5: '>10000' in 'value' is a bound"),
        (changed(5, 3, "12 uM"), {"targets": "value"}, "line 5: '12 uM' .* not a finite number"),
        (changed(5, 3, "1,5"), {"targets": "value"}, "line 5 has 5 fields"),
        (changed(5, 3, '"1,5"'), {"targets": "value"}, "line 5.* another decimal mark"),
        (changed(5, 0, '"open'), {"targets": "value"}, "line 5: a quote is never closed"),
        (changed(1, 1, "formula"), {"targets": "value"}, "no column named 'smiles'"),
        (with_column("n", [f'"1,{n:03}"' for n in range(90)]), {"targets": "n"}, "decimals or for thousands"),
        (with_column("d", ["01/02/2024"] * 90), {"targets": "value", "date": "d"}, "line 2.* dataset.date_format"),
        (with_column("rare", ["1"] * 2 + ["0"] * 88), {"targets": "rare"}, "ROC-AUC is undefined in fold .* one class"),
    ],
)
def test_what_is_ambiguous_or_wrong_is_named(rows, keys, told):
    with pytest.raises(TenfoldError, match=told):
        read(rows, **keys)


def test_a_bound_counts_as_its_value_or_as_a_gap():
    assert read(changed(2, 3, ">10000"), targets="value", censored="bound").task.y[0, 0] == 10000
    assert read(changed(2, 3, ">10000"), targets="value", censored="missing").ids[0] == "m1"


def every_trial(overrides):
    """Each with its fold's test graphs, through both rounds."""
    from tenfold.core.trials import Outcome

    planned = plan("gin", overrides.pop("dataset"), budget="quick", **overrides)
    tried = next(planned.study.rounds)
    finals = planned.study.rounds.send([[Outcome(1.0)] * len(fold) for fold in tried])
    return [
        (t.train.ids, t.valid.ids, f.test)
        for f, a, b in zip(planned.dataset.folds, tried, finals, strict=True)
        for t in a + b
    ]


@pytest.mark.parametrize(
    ("keys", "groups"), [({}, np.arange(90) % 15), ({"dataset.group": "series"}, np.arange(90) // 4)]
)
def test_no_split_parts_a_scaffold_or_a_group(keys, groups):
    overrides = write_rows("a.csv", with_column("series", [f"s{n // 4}" for n in range(90)])) | {
        "dataset.targets": "value"
    }
    for parts in every_trial(overrides | keys):
        assert sorted(np.concatenate(parts)) == list(range(90))
        assert sum(len(set(groups[part])) for part in parts) == len(set(groups))


def test_by_date_nothing_is_predicted_from_its_future():
    days = np.random.RandomState(0).randint(1, 29, 90)
    overrides = write_rows("a.csv", with_column("made", [f"{day}.2.2024" for day in days]))
    for train, valid, test in every_trial(
        overrides | {"dataset.targets": "value", "dataset.date": "made", "dataset.date_format": "%d.%m.%Y"}
    ):
        assert days[train].max() < days[valid].min() <= days[valid].max() < days[test].min()


def test_the_forest_learns_and_is_the_baseline_to_beat():
    cells = run(["ecfp-rf", "gr"], write_rows("a.csv", ROWS) | {"dataset.targets": "active", "protocol.repeats": 1})
    assert cells[0].mean == 100
    assert "‡ does not beat the mean of the fingerprint baseline" in tenfold.table(cells)


@pytest.mark.parametrize("estimator", ["linear_model.LogisticRegression", "svm.LinearSVC", "naive_bayes.MultinomialNB"])
def test_the_forests_learner_takes_any_estimator(estimator):
    overrides = write_rows("a.csv", ROWS) | {"dataset.targets": "active", "protocol.repeats": 1}
    assert run("ecfp-rf", overrides | {"model.estimator._target_": f"sklearn.{estimator}"})[0].mean > 90


def test_targets_on_the_command_line_and_in_the_command_that_repeats_it(command):
    import shlex

    from tenfold.report.commands import command as repeating

    write_rows("a.csv", with_column('"it\'s big, é"', [str(int(float(row[3]) > 1004)) for row in ROWS[1:]]))
    arguments = (
        "dataset=smiles",
        "dataset.path=a.csv",
        'dataset.targets=[Active, "it\'s big, é"]',
        "model=sp",
        "workers=0",
    )
    assert command("run", *arguments, "tracking=none", "dataset.folds=random")[0] == 0
    (cell,) = tenfold.load()
    assert cell.targets == ["active", "it's big, é"]
    assert "nothing to do" in command(*shlex.split(repeating(cell))[1:], "tracking=none")[2]
    assert "| it's big, é |" in command("table", "--per-target")[1]


@pytest.mark.parametrize(
    ("negative", "positive", "is_guess"),
    [
        ("non-inhibitor", "inhibitor", False),
        ("weak", "Active", False),
        ("unstable", "stable", False),
        ("BBB-", "BBB+", False),
        ("other", "hit", False),
        ("agonist", "inhibitor", True),
    ],
)
def test_the_positive_class_is_known_by_its_word_or_said_to_be_a_guess(negative, positive, is_guess):
    rows = [[row[1], {"0": negative, "1": positive}.get(row[2], "y")] for row in assay()]
    dataset = dataset_of(write_rows("words.csv", rows))
    assert dataset.task.targets.classes == ((negative, positive),)
    assert any("positive class" in warning for warning in dataset.warnings) == is_guess
