import numpy as np
import pytest
from sklearn.linear_model import Ridge

from cgpfc_cli.methods.formula_classifier.evidence import effect_shares
from cgpfc_cli.methods.formula_classifier.panel import (
    TEACHER_PENALTY,
    balancing_weights,
    forward_ridge,
    teacher_scores,
)


def test_forward_ridge_matches_refitting_every_candidate():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(15, 30)) + rng.normal(size=(15, 1))
    targets, penalties = rng.normal(size=(15, 3)), rng.uniform(0.5, 5, 30)

    def loss(columns):
        design = np.vstack([X[:, columns], np.diag(np.sqrt(penalties[columns]))])
        return np.linalg.lstsq(design, np.pad(targets, [(0, len(columns)), (0, 0)]))[1].sum()

    chosen = []
    for _ in range(20):
        chosen.append(min(set(range(30)) - set(chosen), key=lambda new: loss([*chosen, new])))
    assert forward_ridge(X, targets, penalties, 20) == chosen


@pytest.mark.parametrize("n_genes", [4, 40])
def test_teacher_is_halfway_between_fit_and_leave_one_out(n_genes):
    X, y = np.random.default_rng(0).normal(size=(12, n_genes)) / 10, np.arange(12) % 5 // 2
    labels, weights = np.eye(3)[y] - 1 / 3, balancing_weights(y)

    def predictions(kept):
        ridge = Ridge(TEACHER_PENALTY, fit_intercept=False)
        return ridge.fit(X[kept], labels[kept], 12 * weights[kept]).predict(X)

    left_out = [predictions(np.arange(12) != i)[i] for i in range(12)]
    expected = (predictions(np.arange(12)) + left_out) / 2
    np.testing.assert_allclose(teacher_scores(X, labels, weights), expected)


def test_a_lone_strong_marker_gets_much_of_the_evidence():
    rng, y = np.random.default_rng(0), np.arange(60) % 2
    X = rng.normal(0, 0.4, size=(60, 2000))
    X[:, 0] += 1.5 * y
    shares = effect_shares(X, y, rng)
    assert shares.sum() == pytest.approx(1)
    assert shares[0] > 0.3


def test_a_marker_hidden_by_a_batch_effect_is_found():
    rng, y = np.random.default_rng(0), np.arange(60) % 2
    batch = np.arange(60) // 2 % 2 * 4.0
    X = rng.normal(0, 0.4, size=(60, 500))
    X[:, :250] += batch[:, None]
    X[:, 0] += 0.8 * y
    assert effect_shares(X, y, rng).argmax() == 0
