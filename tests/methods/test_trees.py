from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from cgpfc_cli.methods.scoring import trees
from cgpfc_cli.methods.scoring.trees import grow_forest, grow_tree


def entropy_left(y, goes_left):
    return sum(len(side) * entropy(np.bincount(side)) for side in (y[goes_left], y[~goes_left]))


def allowed_cuts(X, leaf_size):
    for feature, column in enumerate(X.T):
        values = np.unique(column)
        for threshold in values[:-1] / 2 + values[1:] / 2:
            if leaf_size <= np.sum(column <= threshold) <= len(X) - leaf_size:
                yield feature, threshold


def check_node(tree, node, X, y, leaf_size):
    assert list(tree.counts[node]) == list(np.bincount(y, minlength=tree.counts.shape[1]))
    cuts = {(f, t): entropy_left(y, X[:, f] <= t) for f, t in allowed_cuts(X, leaf_size)}
    if not cuts or len(set(y)) == 1:
        assert tree.feature[node] < 0
        return
    feature, threshold = tree.feature[node], tree.threshold[node]
    assert cuts[feature, threshold] == pytest.approx(min(cuts.values()), abs=1e-6)
    left = X[:, feature] <= threshold
    check_node(tree, tree.left[node], X[left], y[left], leaf_size)
    check_node(tree, tree.left[node] + 1, X[~left], y[~left], leaf_size)


@given(
    seed=st.integers(0, 1000),
    n=st.sampled_from([1, 2, 5, 12, 25, 70]),
    n_classes=st.integers(1, 4),
    leaf_size=st.integers(1, 3),
    coarse=st.booleans(),
)
def test_every_node_takes_the_best_cut_of_an_exhaustive_search(
    seed, n, n_classes, leaf_size, coarse
):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % n_classes
    X = rng.normal(size=(n, 2)) + 2 * y[:, None]
    X = X.round() if coarse else X
    check_node(grow_tree(X, y, rng, leaf_size), 0, X, y, leaf_size)


@given(seed=st.integers(0, 1000), n=st.sampled_from([3, 20, 150]), zeros=st.sampled_from([0, 0.8]))
def test_screening_by_bands_changes_no_tree(seed, n, zeros):
    rng = np.random.default_rng(seed)
    y = (np.arange(n) % (2 + seed % 4) == 0).astype(int)
    X = (rng.normal(size=(n, 60)) + y[:, None] * rng.random(60) ** 4).round(seed % 3)
    X = np.exp(X) * (rng.random(X.shape) > zeros)
    screened = grow_forest(X, y, np.random.default_rng(0), 10, 50)
    with patch.object(trees, "BANDS", 50):
        plain = grow_forest(X, y, np.random.default_rng(0), 10, 50)
    np.testing.assert_equal(tuple(screened), tuple(plain))


def test_tree_predicts_as_scikit_learn_on_one_feature():
    rng = np.random.default_rng(0)
    y = np.arange(300) % 3
    X = (rng.normal(size=(300, 1)) + y[:, None]).astype(np.float32).astype(float)
    theirs = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2).fit(X[:200], y[:200])
    ours = grow_tree(X[:200], y[:200], rng, 2)
    np.testing.assert_allclose(ours.class_shares(X[200:]), theirs.predict_proba(X[200:]))


@pytest.mark.parametrize("values", [(-1.7e308, 1.7e308), (1 + 2**-52, 1 + 2**-51), (0, 5e-324)])
def test_a_cut_separates_extreme_and_adjacent_values(values):
    X = np.array(values, float)[:, None]
    tree = grow_tree(X, np.arange(2), np.random.default_rng(0), 1)
    np.testing.assert_array_equal(tree.class_shares(X), np.eye(2))


def test_ties_between_features_do_not_favour_the_first_column():
    y, rng = np.arange(8) % 2, np.random.default_rng(0)
    X = np.tile(y[:, None], 4).astype(float)
    assert {grow_tree(X, y, rng, 1).feature[0] for _ in range(50)} == {0, 1, 2, 3}


def test_forest_resamples_and_looks_past_constant_features():
    y = np.arange(40) % 2
    X = np.zeros((40, 300))
    X[:, 299] = y
    forest = grow_forest(X, y, np.random.default_rng(0), 50, 1)
    assert set(forest.feature[:50]) == {299}
    assert set(forest.counts[:50].sum(axis=1)) == {40}
    assert len(set(forest.counts[:50, 0])) > 5


def test_forest_gives_the_probabilities_of_scikit_learn():
    rng = np.random.default_rng(0)
    y = np.arange(120) % 3
    X = rng.normal(size=(120, 30)) + rng.normal(size=(3, 30))[y] * rng.random(30) ** 3
    train, test = next(StratifiedKFold(2).split(X, y))
    theirs = RandomForestClassifier(500, criterion="entropy", max_features=5, random_state=0)
    expected = theirs.fit(X[train], y[train]).predict_proba(X[test])
    shares = grow_forest(X[train], y[train], rng, 3000, 5).class_shares(X[test])
    assert np.abs(shares - expected).mean() < 0.02  # 500 trees leave 0.017 of sampling noise
