import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from toys import stratified_folds

from tenfold.core.folds import fingerprint_folds, stratified_holdout

class_sizes = st.lists(st.integers(1, 60), min_size=2, max_size=5).filter(lambda sizes: sum(sizes) >= 10)


@given(class_sizes, st.integers(0, 99))
def test_folds_partition_the_graphs_and_balance_each_class(sizes, seed):
    y = np.repeat(np.arange(len(sizes)), sizes)
    folds = stratified_folds(y, 10, seed)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(len(y)))
    for fold in folds:
        assert sorted([*fold.train, *fold.valid, *fold.test]) == list(range(len(y)))
    per_class = np.array([np.bincount(y[fold.test], minlength=len(sizes)) for fold in folds])
    assert np.ptp(per_class, axis=0).max() <= 1


@given(class_sizes, st.integers(0, 99))
def test_a_holdout_is_a_tenth_rounded_up_of_each_class(sizes, seed):
    y = np.repeat(np.arange(len(sizes)), sizes)
    _, valid = stratified_holdout(np.arange(len(y)), y, seed)
    assert len(valid) == math.ceil(len(y) / 10)
    fair_share = np.array(sizes) * len(valid) / len(y)
    assert np.abs(np.bincount(y[valid], minlength=len(sizes)) - fair_share).max() < 1.5


def test_the_seed_decides_the_folds():
    y = np.arange(100) % 3
    first, again, other = (fingerprint_folds(stratified_folds(y, 10, seed)) for seed in (0, 0, 1))
    assert first == again != other
