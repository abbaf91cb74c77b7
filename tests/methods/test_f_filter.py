import numpy as np
from sklearn.feature_selection import SelectKBest, f_classif

from cgpfc_cli.methods.f_filter import FFilter
from cgpfc_cli.relevance.anova import f_scores


def test_f_scores_are_scikit_learns_across_blocks():
    X, y = np.random.default_rng(0).normal(size=(20, 1100)), np.arange(20) % 3
    np.testing.assert_allclose(f_scores(X, y), f_classif(X, y)[0], rtol=1e-6)


def test_keeps_what_scikit_learn_keeps():
    X, y = np.random.default_rng(0).normal(size=(30, 200)), np.arange(30) % 3
    expected = SelectKBest(k=7).fit(X, y).get_support()
    np.testing.assert_array_equal(FFilter(k=7).fit(X, y).get_support(), expected)


def test_a_constant_column_does_not_fill_the_list():
    X = [[0.1, 1], [0.1, 2], [0.1, np.nan], [0.1, 4]]
    assert FFilter().fit(X, list("aabb")).get_support().tolist() == [False, True]
