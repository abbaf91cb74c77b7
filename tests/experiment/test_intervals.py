import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, norm
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from cgpfc_cli.experiment.intervals import intervals, predictive_value, proportion


def two_classes(y, scores, groups=None):
    return intervals(y, (scores > 0).astype(int), np.c_[-scores, scores], groups)


@given(st.integers(0, 40), st.integers(0, 40))
def test_a_proportion_has_wilsons_interval(hits, misses):
    found = proportion(np.arange(hits + misses) < hits, np.arange(hits + misses))
    if hits + misses:
        expected = binomtest(hits, hits + misses).proportion_ci(method="wilson")
        assert found[1:] == pytest.approx(tuple(expected), abs=1e-6)
    else:
        assert np.isnan(found).all()


@given(st.integers(0, 999), st.integers(2, 4))
def test_values_are_scikit_learns_and_copies_of_a_patient_add_nothing(seed, n_classes):
    rng, y = np.random.default_rng(seed), np.arange(17) % n_classes
    scores = rng.integers(1, 5, (17, n_classes)) + np.eye(n_classes)[y]
    scores /= scores.sum(axis=1, keepdims=True)
    predicted = scores.argmax(axis=1)
    found = intervals(y, predicted, scores, None)
    area = roc_auc_score(y, scores[:, 1] if n_classes == 2 else scores, multi_class="ovr")
    assert found["roc_auc"].value == pytest.approx(area)
    assert found["balanced_accuracy"].value == pytest.approx(balanced_accuracy_score(y, predicted))
    thrice = np.tile(np.arange(17), 3)
    repeated = intervals(y[thrice], predicted[thrice], scores[thrice], thrice)
    for name, (value, low, high) in found.items():
        assert 0 <= low <= value <= high <= 1
        assert repeated[name] == pytest.approx(found[name])


def test_a_perfect_small_cohort_leaves_doubt():
    y = np.arange(10) % 2
    found = two_classes(y, y - 0.5)
    found["ppv"] = predictive_value(y == 1, y == 1, np.arange(10), 0.5)
    for value, low, high in found.values():
        assert (value, high) == (1, 1)
        assert 0.5 < low < 0.75


def test_one_class_gives_only_its_own_share():
    found = two_classes(np.ones(4, int), np.array([1.0, 1, 1, -1]))
    known = {name for name, estimate in found.items() if not np.isnan(estimate).any()}
    assert known == {"sensitivity", "accuracy"}


@pytest.mark.parametrize("design", ["independent", "replicates", "paired"])
def test_intervals_cover_the_truth(design):
    rng, y = np.random.default_rng(0), np.arange(48) // 24
    patients = {"independent": np.arange(48), "replicates": np.arange(48) // 3}
    groups = patients.get(design, np.arange(48) % 24)
    right = norm.cdf(0.6)
    truth = {
        "roc_auc": norm.cdf(1.2 / 2**0.5),
        "balanced_accuracy": right,
        "sensitivity": right,
        "ppv": 0.1 * right / (0.1 * right + 0.9 * (1 - right)),
    }
    covered = []
    for _ in range(800):
        margins = 0.6 + 0.9**0.5 * rng.normal(size=48)[groups] + 0.1**0.5 * rng.normal(size=48)
        scores = margins * (2 * y - 1)
        found = two_classes(y, scores, groups)
        found["ppv"] = predictive_value(y == 1, scores > 0, groups, 0.1)
        covered.append([found[name].low < true < found[name].high for name, true in truth.items()])
    assert np.all(np.mean(covered, axis=0) > 0.9)
    assert np.mean(covered) < 0.99
