"""Distils a ridge model of many genes, the teacher, into a linear model of a few, the panel."""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.methods.formula_classifier.evidence import effect_shares

# Variances are on the robust scale, where a typical gene's is 0.18.
TEACHER_GENES = 1000
TEACHER_PENALTY = 0.036
CANDIDATES_PER_CLASS = 200
PANEL_PENALTY = 3.0  # times the root of the genes per class, over the number of samples
EVIDENCE_POWER = 0.75  # how fast a gene's penalty falls as its share of the effects rises


class Panel(NamedTuple):
    """A linear score per class, over a few columns."""

    columns: np.ndarray
    centre: np.ndarray
    weights: np.ndarray  # (genes, classes)
    noise: np.ndarray  # each gene's ridge penalty, which acts as added noise of this variance

    def scores(self, genes: np.ndarray) -> np.ndarray:
        return (genes - self.centre) @ self.weights


def balancing_weights(y: np.ndarray) -> np.ndarray:
    """Sample weights that sum to 1, and to the same in each class."""
    counts = np.bincount(y)
    return 1 / (counts[y] * len(counts))


def fit_panel(X: np.ndarray, y: np.ndarray, size: int, rng: np.random.Generator) -> Panel:
    """At most `size` columns of robustly scaled `X`. Every class code must occur in `y`."""
    n_classes, weights = y.max() + 1, balancing_weights(y)
    size = min(size, X.shape[1])
    n_candidates = max(CANDIDATES_PER_CLASS * (n_classes - 1), size)
    shares = effect_shares(X, y, rng)
    ranked = np.argsort(-shares, kind="stable")[: max(TEACHER_GENES, n_candidates)]
    shares, centre = shares[ranked] / shares[ranked].sum(), weights @ X[:, ranked]
    centred = X[:, ranked] - centre
    labels = np.eye(n_classes)[y] - 1 / n_classes
    teaching = teacher_scores(centred * np.sqrt(shares), labels, weights)

    standing = shares[:n_candidates] / shares[:size].mean()
    penalties = PANEL_PENALTY * np.sqrt(size / (n_classes - 1)) / len(y) / standing**EVIDENCE_POWER
    root = np.sqrt(weights)[:, None]
    genes, targets = centred[:, :n_candidates] * root, teaching * root
    chosen = forward_ridge(genes, targets, penalties, size)
    genes, noise = genes[:, chosen], penalties[chosen]
    fitted = np.linalg.solve(genes.T @ genes + np.diag(noise), genes.T @ targets)
    return Panel(ranked[chosen], centre[chosen], fitted, noise)


def teacher_scores(X: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Ridge regression's scores, halfway between its fit and its leave-one-out prediction.

    They grade the samples, as labels cannot, and give an odd or mislabelled one less say.
    """
    root = np.sqrt(weights * len(X) / TEACHER_PENALTY)[:, None]
    X, targets = X * root, labels * root
    # The hat matrix is `left @ right`. Either form solves the smaller of the two systems.
    if len(X) <= X.shape[1]:
        left = X @ X.T
        right = np.linalg.inv(left + np.eye(len(left)))
    else:
        left, right = X, np.linalg.solve(X.T @ X + np.eye(X.shape[1]), X.T)
    errors = (targets - left @ (right @ targets)) / root
    leverage = np.einsum("ij,ji->i", left, right)[:, None]
    return labels - (errors + errors / (1 - leverage)) / 2


def forward_ridge(
    X: np.ndarray, targets: np.ndarray, penalties: np.ndarray, size: int
) -> list[int]:
    """Add, `size` times, the column that lowers the penalised squared error most.

    Each step adds a row to a Cholesky factor, so it costs one pass over `X`.
    """
    covariances, variances = X.T @ targets, (X**2).sum(axis=0) + penalties
    factor = np.zeros((size, X.shape[1]))
    chosen: list[int] = []
    for row in factor:
        gains = (covariances**2).sum(axis=1) / variances
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        pivot = np.sqrt(variances[best])
        row[:] = (X[:, best] @ X - factor[:, best] @ factor) / pivot
        covariances -= np.outer(row, covariances[best] / pivot)
        variances = np.maximum(variances - row**2, penalties)
    return chosen
