from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cgpfc_cli.report.statistics import Runs, compare, corrected_test, holm, pooled, wilcoxon_p

rng = np.random.default_rng(0)


def test_runs_summarise_the_means_of_seeds():
    runs = Runs(np.array([[60.0, 80], [70, 90], [90, 90]]))
    assert (runs.mean, runs.best, runs.deviation) == (80, 90, 10)
    low, high = stats.ttest_1samp([70, 80, 90], 0).confidence_interval()
    assert runs.margin == pytest.approx((high - low) / 2)


def test_one_seed_has_no_spread_and_none_has_no_mean():
    one = Runs(np.ones((1, 10)))
    assert np.isnan([one.deviation, one.margin, Runs().mean]).all()
    assert not pooled([one, Runs()])


def test_pooling_weighs_data_sets_equally_whatever_their_folds():
    assert pooled([Runs(np.full((3, 10), 60.0)), Runs(np.full((2, 1), 80.0))]).by_seed.tolist() == [
        70,
        70,
    ]


def test_wilcoxon_is_scipys():
    differences = (rng.permutation(30) - 9.25) / 4
    assert wilcoxon_p(differences) == pytest.approx(stats.wilcoxon(differences).pvalue)
    assert wilcoxon_p(np.ones(6)) == 2 / 64


def test_wilcoxon_allows_for_ties_and_zeros():
    assert wilcoxon_p(np.array([1, -1, 3, 0, 1, 4, 3, 4])) == 0.0625


@given(st.lists(st.integers(-4, 4), min_size=6, max_size=10))
def test_wilcoxon_counts_every_choice_of_signs(steps):
    nonzero = np.array([step for step in steps if step])
    ranks = stats.rankdata(abs(nonzero))
    sums = np.array([np.dot(signs, ranks) for signs in product([-1, 1], repeat=len(ranks))])
    enumerated = np.mean(abs(sums) >= abs(np.sign(nonzero) @ ranks))
    # 1.5625 is one sample of 64, and its stored neighbours round to either side.
    stored = np.multiply(steps, 1.5625) + np.resize([1e-4, -1e-4, 0], len(steps))
    assert wilcoxon_p(np.array(steps)) == wilcoxon_p(stored) == enumerated


def test_wilcoxon_of_many_seeds_is_the_normal_approximation():
    differences = np.random.default_rng(1).integers(-9, 11, 500)
    expected = stats.wilcoxon(differences, method="asymptotic").pvalue
    assert wilcoxon_p(differences) == pytest.approx(expected)


def test_wilcoxon_ignores_rounding_errors_and_declines_five_seeds():
    assert wilcoxon_p(np.full(30, 1e-5)) == 1
    assert np.isnan(wilcoxon_p(np.arange(1.0, 6)))


def test_corrected_test_is_the_t_test_with_a_wider_variance():
    differences = rng.normal(1, 4, (30, 10)).round(3)
    plain = stats.ttest_1samp(differences.ravel(), 0)
    assert corrected_test(differences, 0) == pytest.approx(
        (plain.pvalue, np.ptp(plain.confidence_interval()) / 2)
    )
    shrunk = plain.statistic / np.sqrt(1 + 300 / 9)
    assert corrected_test(differences, 1 / 9)[0] == pytest.approx(2 * stats.t.sf(shrunk, 299))


def test_repeating_one_holdout_gives_no_corrected_test():
    ours, theirs = Runs(rng.normal(90, 1, (30, 1))), Runs(rng.normal(80, 1, (30, 1)))
    assert compare(ours, theirs, 3 / 7, fixed_split=True).mark == "+"
    assert compare(theirs, ours, 3 / 7, fixed_split=False).mark == "-*"
    assert compare(ours, ours, 3 / 7, fixed_split=False).mark == "="


def test_holm_by_hand():
    np.testing.assert_allclose(holm([0.04, np.nan, 0.01, 0.03]), [0.06, np.nan, 0.03, 0.06])


@given(st.lists(st.floats(0, 1), max_size=20))
def test_holm_keeps_the_order_and_lies_between_plain_and_bonferroni(p):
    adjusted = holm(p)
    assert (np.diff(adjusted[np.argsort(p)]) >= 0).all()
    assert (adjusted >= p).all()
    assert (adjusted <= np.multiply(p, len(p))).all()
