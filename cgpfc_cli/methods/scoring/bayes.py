"""Naive Bayes, modelled on WEKA's: normal distributions over values rounded to a precision."""

import math

import numpy as np

from cgpfc_cli.compiled import kernel
from cgpfc_cli.methods.scoring.levels import steps

_LEAST_LIKELIHOOD = 1e-75
_REMEMBERED = 8  # rounded values of a feature, whose likelihoods later test samples reuse


def log_joint(X_train: np.ndarray, y: np.ndarray, X_test: np.ndarray) -> np.ndarray:
    """Log of prior times likelihood, (test samples, classes), up to a constant per sample."""
    counts = np.bincount(y)
    return np.log(counts + 1) + _log_likelihoods(
        np.require(X_train, np.float64, ["C", "W"]),
        y.astype(np.int64),
        counts,
        steps(X_train).astype(np.float64),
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
    seen, terms = np.empty(_REMEMBERED), np.empty((_REMEMBERED, n_classes))
    means, widths = np.empty(n_classes), np.empty(n_classes)
    for j in range(n_features):
        if precisions[j] == 0:  # a constant feature says the same of every class
            continue
        for label in range(n_classes):
            deviation = max(math.sqrt(squares[label, j] / counts[label]), 1 / 6)
            means[label], widths[label] = sums[label, j] / counts[label], math.sqrt(2.0) * deviation
        for slot in range(_REMEMBERED):
            seen[slot] = np.nan
        for i in range(len(X_test)):
            value = np.rint(X_test[i, j] / precisions[j])
            slot = int(value) % _REMEMBERED if abs(value) < 2**31 else 0
            if seen[slot] != value:
                seen[slot] = value
                for label in range(n_classes):
                    # Mirrored into the upper tail, where erfc keeps its precision.
                    away, width = abs(value - means[label]), widths[label]
                    mass = (math.erfc((away - 0.5) / width) - math.erfc((away + 0.5) / width)) / 2
                    terms[slot, label] = math.log(max(mass / precisions[j], _LEAST_LIKELIHOOD))
            for label in range(n_classes):
                total[i, label] += terms[slot, label]
    return total
