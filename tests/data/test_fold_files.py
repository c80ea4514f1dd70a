import json
from pathlib import Path

import numpy as np
import pytest
from toys import stratified_folds, write_folds

from tenfold.core.errors import DataError
from tenfold.core.folds import fingerprint_folds
from tenfold.data.fold_files import read_folds

FOLDS = stratified_folds(np.arange(30) % 2, 10, seed=0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_folds_are_read_back(encoding):
    path = Path(write_folds("folds.json", FOLDS))
    path.write_text(path.read_text(), encoding=encoding)
    assert fingerprint_folds(read_folds(path, 30)) == fingerprint_folds(FOLDS)


def inner(entries):
    return entries[1]["model_selection"][0]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda e: inner(e)["train"].append(e[1]["test"][0]), "fold 2: the lists overlap; .* train and test"),
        (lambda e: inner(e)["validation"].append(inner(e)["train"][0]), "in train and validation"),
        (lambda e: e.append(e[0]), "test parts: the lists overlap; .* fold 1 and fold 11"),
        (lambda e: e.pop(), "test parts: .* leave out 3"),
        (lambda e: inner(e)["train"].pop(), "fold 2: the lists do not fit"),
        (lambda e: e[1]["test"].append(30), "index 30 does not fit a dataset of 30 graphs"),
        (lambda e: e[1]["test"].append(-1), "index -1 does not fit"),
        (lambda e: e[1]["test"].append(1.5), "whole numbers"),
        (lambda e: e[1].pop("model_selection"), "exactly one inner holdout"),
    ],
)
def test_folds_that_overlap_or_do_not_fit_are_refused(spoil, message):
    path = Path(write_folds("folds.json", FOLDS))
    spoil(entries := json.loads(path.read_text()))
    path.write_text(json.dumps(entries))
    with pytest.raises(DataError, match=message):
        read_folds(path, 30)
