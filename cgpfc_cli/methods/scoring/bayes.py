"""Naive Bayes, modelled on WEKA's: normal distributions over values rounded to a precision."""

import math

import numpy as np

from cgpfc_cli.compiled import kernel, step
from cgpfc_cli.methods.scoring.levels import steps

_LEAST_LOG_LIKELIHOOD = math.log(1e-75)
_MEMO_BITS = 12  # with few levels, many features have the same mean and deviation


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
    # In units of a feature's precision and from its first sample, the sums are whole and exact.
    origins = np.rint(X[0] / precisions)
    sums, squares = np.zeros((n_classes, n_features)), np.zeros((n_classes, n_features))
    for i in range(len(X)):
        class_sums, class_squares = sums[y[i]], squares[y[i]]
        for j in range(n_features):
            value = np.rint(X[i, j] / precisions[j]) - origins[j]
            class_sums[j] += value
            class_squares[j] += value * value
    total, values = np.zeros((len(X_test), n_classes)), np.empty(len(X_test))
    memo = np.full((2**_MEMO_BITS, 3), np.nan)  # a distance, a deviation and their `_log_mass`
    for j in range(n_features):
        if precisions[j] == 0:  # a constant feature says the same of every class
            continue
        for i in range(len(X_test)):
            values[i] = np.rint(X_test[i, j] / precisions[j]) - origins[j]
        log_precision = math.log(precisions[j])
        for label in range(n_classes):
            mean = sums[label, j] / counts[label]
            deviation = math.sqrt(max(squares[label, j] / counts[label] - mean**2, 1 / 36))
            for i in range(len(X_test)):
                log_density = _log_mass(abs(values[i] - mean), deviation, memo) - log_precision
                total[i, label] += max(log_density, _LEAST_LOG_LIKELIHOOD)
    return total


@step
def _log_mass(away: float, deviation: float, memo: np.ndarray) -> float:
    """Of a normal distribution, within half a unit of a value so far `away` from its mean."""
    bits = np.float64(away + np.pi * deviation).view(np.uint64)
    slot = bits * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _MEMO_BITS)
    if memo[slot, 0] != away or memo[slot, 1] != deviation:
        width = math.sqrt(2.0) * deviation
        # In the upper tail, erfc keeps its precision.
        mass = (math.erfc((away - 0.5) / width) - math.erfc((away + 0.5) / width)) / 2
        memo[slot, 0], memo[slot, 1], memo[slot, 2] = away, deviation, math.log(max(mass, 0.0))
    return memo[slot, 2]
