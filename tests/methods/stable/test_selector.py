from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata, spearmanr
from sklearn.model_selection import StratifiedShuffleSplit

from cgpfc_cli import StableSelector
from cgpfc_cli.methods.f_filter import FFilter
from cgpfc_cli.methods.scoring.classifiers import linear_svm
from cgpfc_cli.methods.stable.ranking import _places
from cgpfc_cli.methods.stable.rows import Sampling
from cgpfc_cli.methods.stable.selector import _resamples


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


def test_steadier_than_the_filter_beyond_chance_and_as_accurate(benchmark_data):
    data = benchmark_data("srbct")
    X, y = data.X.to_numpy(), np.unique(data.y, return_inverse=True)[1]
    shuffled = np.random.default_rng(0).permutation(y)
    ours, plain = (
        (*jaccard_and_accuracy(selector, X, y), jaccard_and_accuracy(selector, X, shuffled)[0])
        for selector in (StableSelector(resamples=0), FFilter())
    )
    assert ours[0] - ours[2] > plain[0] - plain[2]
    assert ours[1] > plain[1] - 0.01


@pytest.mark.parametrize("name", ["colon", "srbct"])
def test_planted_genes_of_any_brightness_are_found(benchmark_data, name):
    X, rng = benchmark_data(name).X.to_numpy().copy(), np.random.default_rng(0)
    y, planted = rng.permutation(len(X)) % 2, X.mean(axis=0).argsort()[:: X.shape[1] // 30]
    X[:, planted] += X[:, planted].std(axis=0) * y[:, None]
    ours, plain = (s.fit(X, y).support_[planted].sum() for s in (StableSelector(), FFilter()))
    assert ours >= plain > 20


def test_places_are_ranks_in_which_ties_share_the_first():
    sizes = np.random.default_rng(0).random((1, 200)).round(2)
    np.testing.assert_array_equal(_places(sizes, 10), rankdata(-sizes[0], "min"))


def test_fdr_keeps_at_most_k_supported_genes():
    X, y = expression()
    everything = fitted(X, y, k=400, fdr=0.05)
    np.testing.assert_array_equal(everything.support_, everything.q_values_ <= 0.05)
    assert everything.support_.sum() > 20
    assert everything.support_[fitted(X, y, fdr=0.05).get_support(indices=True)].sum() == 20


def test_fdr_keeps_nothing_of_noise():
    X, y = expression()
    model = fitted(X[:, 60:], y, fdr=0.05, resamples=10)
    assert not model.support_.any()
    assert model.frequencies_.max() < 0.5
    assert fitted(X[:, 60:], y).support_.sum() == 20


def test_of_equal_evidence_the_larger_change_is_preferred():
    X, y = expression()
    X[:, :60] = (X[:, [0]] - X[:, 0].mean() + 3 * y[:, None]) * np.linspace(0.1, 1, 60)
    kept = fitted(X, y).support_
    assert kept[45:60].all()
    assert not kept[:40].any()


@pytest.mark.parametrize("n_classes", [2, 3])
def test_raw_and_logged_values_give_the_same_fold_changes(n_classes):
    X, y = expression(n_classes)
    X = X[:, :300] / 2 + 4
    expected = [X[y == code].mean(axis=0) - X[y != code].mean(axis=0) for code in range(n_classes)]
    logged, raw = fitted(X, y), fitted(2**X, y)
    np.testing.assert_allclose(logged.log_fold_changes_, expected, atol=1e-4)
    assert np.quantile(np.abs(raw.log_fold_changes_ - expected), 0.95) < 0.1
    assert np.sum(logged.support_ & raw.support_) >= 15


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
    changed = fitted((X[rows][:, columns] - 25) / 3, 2 - y[rows], random_state=1)
    np.testing.assert_array_equal(changed.support_, fitted(X, y).support_[columns])


def test_frequencies_follow_the_strength_of_a_gene():
    X, y = expression()
    frequencies = fitted(X, y, resamples=20).frequencies_
    assert frequencies.sum() == pytest.approx(20)
    assert frequencies[:60].max() == 1
    assert frequencies[60:].max() < 0.2


@pytest.mark.parametrize("n_genes", [15, 200])
def test_frequencies_are_those_of_fits_on_the_resamples(n_genes):
    X, y = expression(3)
    X, patients = X[:, 50 : 50 + n_genes], np.r_[np.repeat(range(12), 2), 12:36]
    design = Sampling(np.eye(3)[y], patients, np.ones((48, 1)))
    masks = [np.isin(patients, drawn) for drawn in _resamples(design, 8, np.random.default_rng(0))]
    selector, names = StableSelector(k=8, resamples=0), np.char.zfill(patients.astype(str), 2)
    expected = np.mean([selector.fit(X[at], y[at], names[at]).support_ for at in masks], axis=0)
    selector.set_params(resamples=8, random_state=0).fit(X, y, names)
    assert np.minimum(selector.frequencies_, expected).sum() > 0.95 * 8


def test_patients_are_resampled_whole():
    X, y = expression()
    twice = np.repeat(X, 2, axis=0), np.repeat(y, 2)
    patients = np.repeat([f"patient {i:02}" for i in range(48)], 2)
    selector = StableSelector(k=20, resamples=5, random_state=0)
    alone = selector.fit(X, y).frequencies_
    np.testing.assert_array_equal(selector.fit(*twice, groups=patients).frequencies_, alone)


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
