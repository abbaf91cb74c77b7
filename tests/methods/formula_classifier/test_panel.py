import numpy as np
import pytest
from scipy.special import ndtri
from scipy.stats import rankdata
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from cgpfc_cli.methods.formula_classifier.evidence import Evidence
from cgpfc_cli.methods.formula_classifier.moments import Moments
from cgpfc_cli.methods.formula_classifier.panel import (
    Candidates,
    Caution,
    fit_panels,
    forward_ridge,
)
from cgpfc_cli.methods.formula_classifier.ranking import _places, rank_scores


@pytest.mark.parametrize(("n_genes", "tolerance"), [(1, 0), (70, 0.02), (1024, 0.02), (9000, 0.1)])
@pytest.mark.parametrize("decimals", [0, 4])
def test_rank_scores_are_the_normal_scores_of_mid_ranks(n_genes, tolerance, decimals):
    X = np.random.default_rng(n_genes).gamma(0.5, 3, size=(4, n_genes)).round(decimals)
    shares = np.clip((rankdata(X, axis=1) - 0.5) / n_genes, 0.002, 0.998)
    np.testing.assert_allclose(rank_scores(X), ndtri(shares), atol=tolerance + 1e-6)
    assert np.abs(rank_scores(X) - ndtri(shares)).mean() < 0.005


@pytest.mark.parametrize("n_genes", [3, 700, 2500])
@pytest.mark.parametrize(
    "shape", [np.positive, np.round, np.sign, lambda x: np.exp(9 * x), lambda x: x * 3e38]
)
def test_each_value_takes_the_score_of_the_last_knot_not_above_it(n_genes, shape):
    X = shape(np.random.default_rng(n_genes).normal(size=(3, n_genes)))
    at, by_half_rank = _places(n_genes)
    with np.errstate(over="ignore"):
        rows = X.astype(np.float32)
    for row, found in zip(rows, rank_scores(X), strict=True):
        ordered = np.sort(row)
        knot = ordered[at][np.searchsorted(ordered[at], row, "right") - 1]
        halves = np.searchsorted(ordered, knot) + np.searchsorted(ordered, knot, "right") - 1
        np.testing.assert_array_equal(found, by_half_rank[halves])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("n_genes", [1, 37, 5000])
def test_moments_are_numpys(dtype, n_genes):
    rng = np.random.default_rng(0)
    X, y, parts = rng.random((40, n_genes), dtype), np.arange(40) % 3, rng.random((4, 40)) < 0.8
    moments = Moments.of(X, y, parts)
    for found, values in zip(moments, (X, X**2), strict=False):
        expected = [
            [values[part & (y == code)].mean(axis=0) for code in range(3)] for part in parts
        ]
        np.testing.assert_allclose(found, expected, rtol=1e-5)


def test_forward_ridge_adds_the_best_column_each_time():
    rng = np.random.default_rng(0)
    X, targets, penalties = rng.normal(size=(30, 12)), rng.normal(size=(30, 3)), rng.random(12)

    def explained(columns):
        part = X[:, columns]
        fitted = np.linalg.solve(part.T @ part + np.diag(penalties[columns]), part.T @ targets)
        return np.sum(targets * (part @ fitted))

    expected = []
    for _ in range(6):
        expected.append(max({*range(12)} - {*expected}, key=lambda j: explained([*expected, j])))
    assert forward_ridge(X, X.T @ targets, penalties, 6).tolist() == expected


def test_without_caution_each_size_is_fishers_discriminant():
    rng, y = np.random.default_rng(0), np.arange(90) % 3
    X = rng.normal(size=(90, 6)) @ rng.normal(size=(6, 6)) + rng.normal(size=(3, 6))[y]
    genes = Candidates(X, np.zeros(6), np.ones(6), np.ones(6))
    panels = fit_panels(genes, y, Caution(1e-9, 1, 0, 0), np.array([2, 6]))
    for size, scores in zip([2, 6], panels.scores(X[:, panels.columns]), strict=True):
        part = X[:, panels.columns[:size]]
        expected = LinearDiscriminantAnalysis().fit(part, y).predict(part)
        np.testing.assert_array_equal(scores.argmax(axis=1), expected)


def test_lucky_differences_are_shrunk_and_real_ones_kept():
    X = np.random.default_rng(0).normal(size=(2, 30, 2000))
    X[1, :, :5] += 2
    kept = Evidence.of(X.mean(axis=1), (X**2).mean(axis=1), np.array([30, 30])).kept
    assert kept[:5].min() > 0.9
    assert np.quantile(kept[5:], 0.99) < 0.3
