"""The ANOVA F statistic of each feature."""

import numpy as np

from cgpfc_cli.compiled import kernel


@kernel
def f_scores(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """F per column of `X`, given class codes; -1 for a constant column, so that it ranks last."""
    n_samples, n_features = X.shape
    counts = np.bincount(y)
    # Sums are taken around the first sample, so that a constant column gives exactly 0.
    means = np.zeros((len(counts), n_features))
    for i in range(n_samples):
        for j in range(n_features):
            means[y[i], j] += X[i, j] - X[0, j]
    overall = np.zeros(n_features)
    for label in range(len(counts)):
        for j in range(n_features):
            overall[j] += means[label, j] / n_samples
            means[label, j] /= max(counts[label], 1)
    between, within = np.zeros(n_features), np.zeros(n_features)
    for i in range(n_samples):
        for j in range(n_features):
            between[j] += (means[y[i], j] - overall[j]) ** 2
            within[j] += (X[i, j] - X[0, j] - means[y[i], j]) ** 2
    n_classes = int(np.count_nonzero(counts))
    degrees = max(n_samples - n_classes, 1) / max(n_classes - 1, 1)
    for j in range(n_features):
        between[j] = degrees * between[j] / within[j] if between[j] + within[j] > 0 else -1.0
    return between


def top_by_f(X: np.ndarray, y: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` columns by falling F, the first on ties; no constant one unless all are."""
    scores = f_scores(X, y)
    keys = -scores
    least = np.partition(keys, min(count, len(keys)) - 1)[min(count, len(keys)) - 1]
    leaders = np.flatnonzero(~(keys > least))
    ranked = leaders[np.argsort(keys[leaders], kind="stable")[:count]]
    return ranked[: max(1, np.count_nonzero(scores >= 0))]
