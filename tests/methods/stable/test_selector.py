from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata, spearmanr
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.preprocessing import scale

from cgpfc_cli import InputError, StableSelector
from cgpfc_cli.methods.f_filter import FFilter
from cgpfc_cli.methods.scoring.classifiers import linear_svm
from cgpfc_cli.methods.stable.selector import _describe, _resample


def expression(n_classes=2, n_genes=400):
    """Log-scale genes of varied level; the first 60 differ between classes."""
    rng = np.random.default_rng(0)
    y = np.arange(48) % n_classes
    X = rng.normal(size=(48, n_genes))
    X[:, :60] += 0.8 * rng.normal(size=(n_classes, 60))[y]
    return X * rng.lognormal(0, 0.3, n_genes) + rng.normal(8, 2, n_genes), y


def fitted(X, y, **settings):
    return StableSelector(**{"k": 20, "resamples": 1, "random_state": 0} | settings).fit(X, y)


def jaccard_and_accuracy(selector, X, y):
    lists, accuracies = [], []
    for train, test in StratifiedShuffleSplit(10, test_size=0.3, random_state=0).split(X, y):
        kept = selector.fit(X[train], y[train]).get_support()
        lists.append(kept)
        predicted, _ = linear_svm(X[train][:, kept], y[train], X[test][:, kept], None)
        accuracies.append(np.mean(predicted == y[test]))
    overlaps = [np.sum(a & b) / np.sum(a | b) for a, b in combinations(lists, 2)]
    return np.mean(overlaps), np.mean(accuracies)


@given(seed=st.integers(0, 1000), n=st.integers(1, 12), levels=st.sampled_from([2, 5, 1000]))
def test_the_profile_equals_a_plain_one(seed, n, levels):
    rng = np.random.default_rng(seed)
    values, drawn = rng.integers(levels, size=(6, 12)) / 10, rng.permutation(12) < n
    columns, ranks, peaks, errors = _describe(values, values.argsort().astype(np.uint32), drawn)
    assert list(columns) == list(np.flatnonzero(np.ptp(values[:, drawn], axis=1)))
    for row, x in enumerate(values[columns][:, drawn]):
        z = scale(x)
        np.testing.assert_allclose(ranks[row], scale(rankdata(x)) / np.sqrt(n), atol=1e-12)
        assert peaks[row] == pytest.approx(x.mean() + 3 * x.std())
        assert errors[row] == pytest.approx(x.std() * np.std(z + 1.5 * z**2) / np.sqrt(n))


@pytest.mark.parametrize(("standardised", "gain"), [(False, 0.1), (True, 0.02)])
def test_more_stable_than_the_filter_and_as_accurate(benchmark_data, standardised, gain):
    data = benchmark_data("srbct")
    X, y = data.X.to_numpy(), np.unique(data.y, return_inverse=True)[1]
    X = scale(X) if standardised else X
    jaccard, accuracy = jaccard_and_accuracy(StableSelector(resamples=1), X, y)
    plain_jaccard, plain_accuracy = jaccard_and_accuracy(FFilter(), X, y)
    assert jaccard > plain_jaccard + gain
    assert accuracy > plain_accuracy - 0.01


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("share", [0.45, 0.8, 1])
def test_the_list_keeps_its_share_of_the_evidence(n_classes, share):
    model = fitted(*expression(n_classes), evidence_kept=share)
    held = np.sort(model.evidence_[model.support_])[::-1].cumsum()
    assert np.all(held >= share * np.sort(model.evidence_)[::-1][:20].cumsum())
    assert np.all(np.argsort(-model.evidence_)[:10] < 60)
    assert model.scores_[model.support_].min() > model.scores_[~model.support_].max()


def test_a_faint_lone_marker_beats_bright_noise():
    X, y = expression()
    X = X[:, 60:]
    X[:, 7] = X[:, 7] / 1000 + y / 10
    model = fitted(X, y, resamples=10)
    assert model.support_[7]
    assert model.frequencies_[7] == 1


def test_order_units_and_seed_do_not_change_the_list():
    X, y = expression(3)
    rng = np.random.default_rng(1)
    rows, columns = rng.permutation(48), rng.permutation(400)
    changed = fitted((X[rows][:, columns] - 5) * 1e30, 2 - y[rows], random_state=1)
    np.testing.assert_array_equal(changed.support_, fitted(X, y).support_[columns])


def test_frequencies_are_those_of_refitting_on_resamples():
    X, y = expression()
    rng = np.random.default_rng(0)
    masks = [_resample(np.arange(48), y, rng) for _ in range(5)]
    expected = np.mean([fitted(X[drawn], y[drawn]).support_ for drawn in masks], axis=0)
    np.testing.assert_array_equal(fitted(X, y, resamples=5).frequencies_, expected)
    assert len(set(expected)) > 2


def test_groups_are_resampled_whole():
    X, y = expression()
    twice = np.repeat(X, 2, axis=0), np.repeat(y, 2)
    patients = np.repeat([f"patient {i:02}" for i in range(48)], 2)
    selector = StableSelector(k=20, resamples=5, evidence_kept=1, random_state=0)
    alone = selector.fit(X, y).frequencies_
    grouped = np.abs(selector.fit(*twice, groups=patients).frequencies_ - alone).sum()
    assert grouped < np.abs(selector.fit(*twice).frequencies_ - alone).sum() / 2
    with pytest.raises(InputError, match="each of 48 samples"):
        selector.fit(X, y, groups=patients)


def test_stand_ins_are_the_correlated_genes():
    X, y = expression()
    table = pd.DataFrame(X).add_prefix("g")
    table.insert(0, "flat", 0.1)
    table["HLA-DRB1"] = X[:, 100] / 2 + 9 * y + 20
    table["mirror"] = X[:, 101] / 9 - table["HLA-DRB1"]
    model = fitted(table, y, stand_in_correlation=0.9)
    assert set(model.stand_ins_) == set(model.get_feature_names_out())
    expected = spearmanr(table["HLA-DRB1"], table["mirror"]).statistic
    assert model.stand_ins_["HLA-DRB1"] == [("mirror", pytest.approx(expected))]


def test_missing_cells_tiny_classes_and_constant_columns():
    X = np.array([[0.1, 1, np.nan, 5], [0.1, 2, np.nan, np.nan], [0.1, 8, np.nan, 1], [0.1] * 4])
    X.flags.writeable = False
    model = fitted(X, list("aabb"), resamples=5)
    assert model.support_.tolist() == [False, True, False, True]
    assert not model.frequencies_[[0, 2]].any()
    assert fitted(np.ones((4, 3)), list("aabb")).support_.sum() == 1
