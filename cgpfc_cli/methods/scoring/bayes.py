"""Naive Bayes, modelled on WEKA's: normal distributions over values rounded to a precision."""

import math

import numpy as np

from cgpfc_cli.compiled import kernel

_LEAST_LIKELIHOOD = 1e-75


def log_joint(X_train: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Log of prior times likelihood, (test samples, classes), up to a constant per sample."""
    counts = np.bincount(y)
    ordered = np.sort(X_train, axis=0)
    gaps = (ordered[1:] > ordered[:-1]).sum(axis=0)
    precisions = (ordered[-1] - ordered[0]) / np.maximum(gaps, 1)
    return np.log(counts + 1) + _log_likelihoods(
        np.require(X_train, np.float64, ["C", "W"]),
        y.astype(np.int64),
        counts,
        precisions,
        np.require(X_test, np.float64, ["C", "W"]),
    )


@kernel
def _log_likelihoods(
    X: np.ndarray, y: np.ndarray, counts: np.ndarray, precisions: np.ndarray, X_test: np.ndarray
) -> np.ndarray:
    n_classes, n_features = len(counts), X.shape[1]
    # Everything is in units of a feature's precision.
    sums, squares = np.zeros((n_classes, n_features)), np.zeros((n_classes, n_features))
    for i in range(len(X)):
        for j in range(n_features):
            sums[y[i], j] += np.rint(X[i, j] / precisions[j])
    for i in range(len(X)):
        for j in range(n_features):
            mean = sums[y[i], j] / counts[y[i]]
            squares[y[i], j] += (np.rint(X[i, j] / precisions[j]) - mean) ** 2
    total = np.zeros((len(X_test), n_classes))
    for j in range(n_features):
        if precisions[j] == 0:  # a constant feature says the same of every class
            continue
        for label in range(n_classes):
            mean = sums[label, j] / counts[label]
            width = math.sqrt(2.0) * max(math.sqrt(squares[label, j] / counts[label]), 1 / 6)
            for i in range(len(X_test)):
                # Mirrored into the upper tail, where erfc keeps its precision.
                away = abs(np.rint(X_test[i, j] / precisions[j]) - mean)
                mass = (math.erfc((away - 0.5) / width) - math.erfc((away + 0.5) / width)) / 2
                total[i, label] += math.log(max(mass / precisions[j], _LEAST_LIKELIHOOD))
    return total
