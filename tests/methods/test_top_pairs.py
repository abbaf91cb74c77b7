from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from cgpfc_cli.methods.baselines.top_pairs import TopScoringPairs
from tests.support import expression


def reference_pairs(X, y, k):
    """Score every pair, sort, and take the best that share no column."""
    ranks = rankdata(X, axis=1)

    def contrast(values):
        means = [Fraction(values[y == code].sum()) / int((y == code).sum()) for code in (0, 1)]
        return means[1] - means[0]

    scored = []
    for i, j in combinations(range(X.shape[1]), 2):
        score, gap = contrast(np.sign(X[:, i] - X[:, j])), contrast(ranks[:, i] - ranks[:, j])
        scored.append((-abs(score), -abs(gap), i, j, score))
    pairs = []
    for *_, i, j, score in sorted(scored):
        if score and not {i, j} & {column for pair in pairs for column in pair}:
            pairs.append([i, j] if score > 0 else [j, i])
    return pairs[:k]


@given(st.integers(0, 10_000), st.integers(1, 25), st.integers(1, 12), st.sampled_from([2, 5, 999]))
def test_finds_the_pairs_of_a_search_through_all(seed, n_features, k, n_levels):
    X = np.random.default_rng(seed).integers(n_levels, size=(11, n_features)).astype(float)
    y = np.array([0] * 4 + [1] * 7)
    assert TopScoringPairs(k=k).fit(X, y).pairs_[1].tolist() == reference_pairs(X, y, k)


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_only_the_order_within_a_sample_matters(classes):
    X, y = expression(90, classes=list(classes), effect=3)
    model = TopScoringPairs(k=3).fit(X[:45], y[:45])
    rescaled = 2 ** X[45:] * np.arange(1, 46)[:, None]
    np.testing.assert_array_equal(model.predict_proba(rescaled), model.predict_proba(X[45:]))
    assert model.score(rescaled, y[45:]) > 0.9


def test_the_better_pair_decides_a_draw():
    X = [[2, 1, 12, 11], [2, 1, 12, 11], [1, 2, 11, 12], [1, 2, 12, 11]]
    model = TopScoringPairs(k=2).fit(X, ["ill", "ill", "well", "well"])
    assert model.predict([[2, 1, 11, 12], [1, 2, 12, 11]]).tolist() == ["ill", "well"]


def test_without_a_pair_it_predicts_the_majority():
    X, y = np.ones((12, 30)), [0] * 2 + [1] * 10
    assert set(TopScoringPairs().fit(X, y).predict(X)) == {1}
