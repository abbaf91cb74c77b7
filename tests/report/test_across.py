import numpy as np
import pytest
from scipy import stats

from cgpfc_cli.report.across import Effect, Ranking

# Table 6 of Demšar (JMLR 7, 2006): the AUC of C4.5, +m, +cf and +m+cf on 14 data sets.
# His mean ranks need the two 97.5 of the thirteenth to differ, so one has another digit.
DEMSAR = np.array(
    [
        [76.3, 59.9, 95.4, 62.8, 88.2, 93.6, 66.1, 58.3, 77.5, 100, 94.0, 61.9, 97.2, 95.7],
        [76.8, 59.1, 97.1, 66.1, 88.8, 93.1, 66.8, 58.3, 83.8, 100, 96.2, 66.6, 98.1, 97.8],
        [77.1, 59.0, 96.8, 65.4, 88.6, 91.6, 60.9, 56.3, 86.6, 100, 96.5, 61.4, 97.51, 94.6],
        [79.8, 56.9, 96.7, 65.7, 89.8, 93.1, 68.5, 62.5, 87.5, 100, 96.2, 66.9, 97.5, 97.0],
    ]
).T


def test_demsars_ranks_and_critical_difference():
    ranking = Ranking.of(DEMSAR)
    assert ranking.mean_ranks.round(3).tolist() == [3.143, 2.000, 2.893, 1.964]
    assert ranking.critical_difference == pytest.approx(1.25, abs=0.005)
    # His 9.28 is before the correction for ties: three pairs, and one tie of all four.
    assert ranking.statistic * (1 - (3 * 6 + 60) / (14 * 60)) == pytest.approx(9.28, abs=0.005)
    assert ranking.p == pytest.approx(0.01672, abs=1e-5)
    assert ranking.alike() == [(ranking.mean_ranks[3], ranking.mean_ranks[0])]


def test_demsars_wilcoxon_example():
    differences = (DEMSAR[:, 1] - DEMSAR[:, 0]).round(1)
    effect = Effect.of(differences)
    assert (effect.ahead, effect.n) == (10, 14)
    every_sign = stats.PermutationMethod(n_resamples=np.inf)
    nonzero = differences[differences != 0]
    assert effect.p == pytest.approx(stats.wilcoxon(nonzero, method=every_sign).pvalue)
    assert effect.p < 0.05


def test_bars_join_only_the_longest_runs_and_everything_if_friedman_finds_nothing():
    ranking = Ranking(np.array([4.9, 1.0, 2.6, 1.5, 2.0]), 0, 0.01, 1.2)
    assert ranking.alike() == [(1.0, 2.0), (1.5, 2.6)]
    assert ranking._replace(p=0.2).alike() == [(1.0, 4.9)]


def test_equal_methods_share_a_rank_and_have_no_effect():
    ranking = Ranking.of(100 - np.eye(3) * 1e-4)
    assert (ranking.mean_ranks.tolist(), ranking.p) == ([2, 2, 2], 1)
    effect = Effect.of(np.zeros(8))
    assert (effect.ahead, effect.p) == (0, 1)
    assert np.isnan([effect.cohens_d, *effect.d_interval, Effect.of(np.ones(1)).margin]).all()


def test_the_intervals_of_an_effect_hold_the_truth_95_times_in_100():
    found = [Effect.of(row) for row in np.random.default_rng(0).normal(3, 2, (1000, 5))]
    assert 930 < sum(abs(effect.difference - 3) < effect.margin for effect in found) < 970
    assert 930 < sum(low < 1.5 < high for low, high in (e.d_interval for e in found)) < 970
