"""The ANOVA F statistic of each feature."""

import numpy as np

from cgpfc_cli.compiled import kernel

_BLOCK = 512  # columns, whose sums stay in the processor's cache


@kernel
def f_scores(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """F per column of `X`, given class codes; -1 for a constant column, so that it ranks last."""
    counts, scores = np.bincount(y), np.empty(X.shape[1])
    n_classes = int(np.count_nonzero(counts))
    degrees = max(len(X) - n_classes, 1) / max(n_classes - 1, 1)
    for start in range(0, len(scores), _BLOCK):
        between, within = _sums_of_squares(X, y, counts, start, start + _BLOCK)
        for j in range(len(between)):
            varies = between[j] + within[j] > 0
            scores[start + j] = degrees * between[j] / within[j] if varies else -1.0
    return scores


@kernel
def _sums_of_squares(
    X: np.ndarray, y: np.ndarray, counts: np.ndarray, start: int, stop: int
) -> tuple[np.ndarray, np.ndarray]:
    """Between the classes and within them, for the columns from `start` to `stop`."""
    first = X[0][start:stop]  # sums are taken around it, so that a constant column gives exactly 0
    width = len(first)
    means = np.zeros((len(counts), width))
    for i in range(len(X)):
        row, own = X[i][start:stop], means[y[i]]
        for j in range(width):
            own[j] += row[j] - first[j]
    overall, between, within = np.zeros(width), np.zeros(width), np.zeros(width)
    for label in range(len(counts)):
        own = means[label]
        for j in range(width):
            overall[j] += own[j] / len(X)
            own[j] /= max(counts[label], 1)
    for i in range(len(X)):
        row, own = X[i][start:stop], means[y[i]]
        for j in range(width):
            between[j] += (own[j] - overall[j]) ** 2
            within[j] += (row[j] - first[j] - own[j]) ** 2
    return between, within


def top_by_f(X: np.ndarray, y: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` columns by falling F, the first on ties; no constant one unless all are."""
    scores = f_scores(X, y)
    keys = -scores
    least = np.partition(keys, min(count, len(keys)) - 1)[min(count, len(keys)) - 1]
    leaders = np.flatnonzero(~(keys > least))
    ranked = leaders[np.argsort(keys[leaders], kind="stable")[:count]]
    return ranked[: max(1, np.count_nonzero(scores >= 0))]
