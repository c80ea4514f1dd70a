import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from toys import stratified_folds

from tenfold.report.plots import cliques
from tenfold.report.statistics import corrected_t_test, critical_difference, friedman, holm, ranks

seeds = st.integers(0, 10_000)


@given(seeds)
def test_without_overlap_the_t_test_is_scipys_paired_one(seed):
    a, b = np.random.RandomState(seed).normal(75, 4, (2, 10))
    ours, theirs = corrected_t_test(a, b, test_to_train=0), stats.ttest_rel(a, b)
    assert_allclose([ours.p, ours.low, ours.high], [theirs.pvalue, *theirs.confidence_interval()], atol=1e-7)


def test_the_corrected_t_test_on_a_case_worked_by_hand():
    # Differences 1…10: mean 5.5 and variance 55/6, so the error is √(55/6 · (1/10 + 1/9)) = 1.391109.
    # t = 3.953681, and Student's 97.5% point at 9 degrees of freedom is 2.262157.
    found = corrected_t_test(np.arange(1, 11) + 70, [70] * 10)
    assert_allclose([found.mean, found.low, found.high], [5.5, 2.353093, 8.646907], atol=1e-5)
    assert found.p == pytest.approx(2 * stats.t.sf(3.953681, 9), rel=1e-5)


def test_differences_that_never_vary():
    assert corrected_t_test([0.1 + 0.2] * 3, [0.3] * 3).p == 1
    assert corrected_t_test([3, 4, 5], [1, 2, 3]).p == 0
    with pytest.raises(ValueError, match="same two or more folds"):
        corrected_t_test([1, 2, 3], [1])


def test_equally_good_models_are_told_apart_at_the_nominal_rate_or_less():
    """Two nearest-centroid classifiers, each on its own equally informative features, under real ten-fold splits."""
    random, y = np.random.RandomState(0), np.arange(100) % 2
    folds = [(fold.known, fold.test) for fold in stratified_folds(y, 10, seed=0)]

    def scores(x):
        found = []
        for known, test in folds:
            centres = np.stack([x[known[y[known] == label]].mean(0) for label in (0, 1)])
            found.append(np.mean(np.square(x[test, None] - centres).sum(2).argmin(1) == y[test]))
        return found

    pairs = [[scores(random.normal(0.15 * y[:, None], 1, (100, 20))) for _ in "ab"] for _ in range(1000)]
    corrected = np.mean([corrected_t_test(a, b).p < 0.05 for a, b in pairs])
    uncorrected = np.mean([corrected_t_test(a, b, test_to_train=0).p < 0.05 for a, b in pairs])
    assert 0.005 < corrected <= 0.05 < uncorrected


def test_holm_on_a_case_worked_by_hand():
    assert_allclose(holm([0.01, 0.04, 0.03, 0.005, 0.6]), [0.04, 0.09, 0.09, 0.025, 0.6])
    assert_allclose(holm([0.7, 0.6]), [1, 1])


@given(seeds, st.integers(3, 8), st.integers(2, 9))
def test_ranks_and_friedmans_test_equal_scipys_with_ties(seed, models, datasets):
    scores = np.random.RandomState(seed).randint(60, 66, (datasets, models))
    scores[0, 0] = 99
    assert_allclose(ranks(scores), stats.rankdata(-scores, axis=1))
    assert_allclose(friedman(scores), stats.friedmanchisquare(*scores.T), atol=1e-9)


def test_the_critical_difference_follows_the_normal_and_the_studentised_range():
    assert critical_difference(2, 9) == pytest.approx(stats.norm.ppf(0.975) / 3)
    draws = np.ptp(np.random.RandomState(0).normal(size=(200_000, 4)), axis=1)
    assert critical_difference(4, 14) == pytest.approx(np.quantile(draws, 0.95) * np.sqrt(20 / 168), rel=0.01)


def test_the_diagram_joins_only_the_longest_spans():
    assert cliques([1, 1.5, 2.2, 2.4, 5], 1.3) == [(1, 2.2), (1.5, 2.4)]
