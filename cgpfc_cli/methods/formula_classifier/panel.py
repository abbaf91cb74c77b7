"""A linear discriminant of a few genes, which expects each gene to be somewhat off elsewhere."""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import kernel

FULL_SIZE = 20  # a smaller panel needs sharper genes, and so gets a lower floor
TILT = 0.3  # the variance of a platform's slope on the genes' levels, in offsets


class Caution(NamedTuple):
    """What a panel is guarded against."""

    floor: float  # the variance of each gene's own offset
    correlation: float  # how much of the genes' correlation within classes is believed
    doubt: float  # the power by which a gene with less evidence gets a larger floor
    shared: float  # the variance of an offset that all genes share, in floors


class Candidates(NamedTuple):
    """The genes that a panel is chosen from."""

    X: np.ndarray  # (samples, genes)
    levels: np.ndarray  # how bright each is
    kept: np.ndarray  # the share of its differences between classes that is believed
    merits: np.ndarray  # about 1 for a gene that is worth a place


class Panels(NamedTuple):
    """Genes in the order of their choice, and a discriminant on the first few, for each size."""

    columns: np.ndarray
    weights: np.ndarray  # (sizes, genes, classes), 0 beyond a size
    intercepts: np.ndarray  # (sizes, classes)

    def scores(self, genes: np.ndarray) -> np.ndarray:
        """(sizes, samples, classes). A class's mean sample scores about 1 more for it."""
        return genes @ self.weights + self.intercepts[:, None]


def balancing_weights(y: np.ndarray) -> np.ndarray:
    """Sample weights that sum to 1, and to the same in each class."""
    counts = np.bincount(y)
    return 1 / (counts[y] * len(counts))


def fit_panels(genes: Candidates, y: np.ndarray, caution: Caution, sizes: np.ndarray) -> Panels:
    """Choose among `genes`. Every class code must occur in `y`.

    The covariance within classes is taken to be `rows.T @ rows + diag(penalties)`. Besides what
    the samples show, it holds what another platform adds: an offset for each gene, one that all
    share, and one that follows their levels.
    """
    X, levels, kept, merits = genes
    counts, weights = np.bincount(y), balancing_weights(y)
    averaging = (y == np.arange(len(counts))[:, None]) / counts[:, None]
    means = averaging @ X
    differences = (means - means.mean(axis=0)) * kept
    floor = caution.floor * np.sqrt(min(sizes[-1] / FULL_SIZE, 1))
    shared = np.sqrt(floor * caution.shared)
    residuals = (X - means[y]) * np.sqrt(weights)[:, None]
    platform = shared * np.array([np.ones(len(levels)), np.sqrt(TILT) * levels])
    rows = np.vstack([np.sqrt(caution.correlation) * residuals, platform])
    penalties = (1 - caution.correlation) * (residuals**2).sum(axis=0)
    penalties += floor / merits**caution.doubt

    # With the classes' own spread added, a class that is already told apart asks for no more.
    between = differences / np.sqrt(len(counts))
    chosen = forward_ridge(np.vstack([rows, between]), between.T.copy(), penalties, sizes[-1])
    rows, centre = rows[:, chosen], means.mean(axis=0)[chosen]
    # The inverse of a Cholesky factor holds that of each leading block, so one serves all sizes.
    inverse = np.linalg.inv(np.linalg.cholesky(rows.T @ rows + np.diag(penalties[chosen])))
    is_used = np.arange(len(chosen)) < sizes[:, None]
    fitted = inverse.T @ (is_used[:, :, None] * (inverse @ differences[:, chosen].T))
    fitted *= is_used[:, :, None]
    distances = np.einsum("cg,sgc->sc", means[:, chosen] - centre, fitted)
    scale = (1 - 1 / len(counts)) / np.maximum(distances.mean(axis=1, keepdims=True), 1e-9)
    intercepts = -(centre @ fitted + distances / 2) * scale
    return Panels(chosen, fitted * scale[:, :, None], intercepts)


@kernel
def forward_ridge(
    X: np.ndarray, covariances: np.ndarray, penalties: np.ndarray, size: int
) -> np.ndarray:
    """Add, `size` times, the column that lowers a ridge regression's error most.

    `covariances` is `X.T @ targets`. Each step adds a row to a Cholesky factor, so it costs one
    pass over `X`.
    """
    (n_rows, n_columns), n_targets = X.shape, covariances.shape[1]
    covariances, variances = covariances.copy(), np.zeros(n_columns)
    for i in range(n_rows):
        for j in range(n_columns):
            variances[j] += X[i, j] * X[i, j]
    for j in range(n_columns):
        variances[j] += penalties[j]
    factor, chosen = np.zeros((size, n_columns)), np.zeros(size, np.intp)
    is_free, taken = np.ones(n_columns, np.bool_), np.empty(n_targets)
    for turn in range(size):
        best, most = 0, -1.0
        for j in range(n_columns):
            gain = 0.0
            for target in range(n_targets):
                gain += covariances[j, target] ** 2
            if is_free[j] and gain / variances[j] > most:
                best, most = j, gain / variances[j]
        chosen[turn], is_free[best] = best, False
        row, pivot = factor[turn], np.sqrt(variances[best])
        for i in range(n_rows + turn):
            other = X[i] if i < n_rows else factor[i - n_rows]
            weight = other[best] if i < n_rows else -other[best]
            for j in range(n_columns):
                row[j] += weight * other[j]
        for target in range(n_targets):
            taken[target] = covariances[best, target] / pivot
        for j in range(n_columns):
            row[j] /= pivot
            variances[j] = max(variances[j] - row[j] * row[j], penalties[j])
            for target in range(n_targets):
                covariances[j, target] -= row[j] * taken[target]
    return chosen
