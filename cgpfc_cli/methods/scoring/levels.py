"""The distinct values of each feature. Three-level data shows them without a sort."""

import numpy as np

from cgpfc_cli.compiled import kernel
from cgpfc_cli.sorting import sorted_columns

BLOCK = 256  # features that stay in the processor's cache together


def steps(X: np.ndarray) -> np.ndarray:
    """Each feature's mean gap between successive distinct values; 0 if it has one value."""
    ordered = _few_levels(X)
    ordered = np.sort(X, axis=0) if ordered is None else ordered
    gaps = (ordered[1:] > ordered[:-1]).sum(axis=0)
    return (ordered[-1] - ordered[0]) / np.maximum(gaps, 1)


def ranked(X: np.ndarray) -> np.ndarray:
    """Each value's place among the distinct values of its feature, with a row a feature."""
    kind = np.uint16 if len(X) <= 2**16 else np.uint32  # trees mostly wait for ranks to load
    ranks, few = np.empty(X.T.shape, kind), _few_levels(X)
    if few is not None:
        ranks[:] = np.add(few[0] < X, few[1] < X, dtype=np.uint8).T
        return ranks
    for columns, values, samples in sorted_columns(X):
        _rank(values, samples, ranks[columns])
    return ranks


def _few_levels(X: np.ndarray) -> np.ndarray | None:
    """Each column's lowest, next lowest and highest value, unless a column has a fourth."""
    levels = np.empty((3, X.shape[1]))
    return levels if _find_levels(np.require(X, np.float64, ["C", "W"]), levels) else None


@kernel
def _find_levels(X: np.ndarray, levels: np.ndarray) -> bool:
    for start in range(0, X.shape[1], BLOCK):
        block = slice(start, start + BLOCK)
        low, second, high = levels[0, block], levels[1, block], levels[2, block]
        for j in range(len(low)):
            low[j], high[j] = np.inf, -np.inf
        for i in range(len(X)):
            row = X[i, block]
            for j in range(len(row)):
                low[j], high[j] = min(low[j], row[j]), max(high[j], row[j])
        for j in range(len(low)):
            second[j] = high[j]
        n_strays = 0
        for i in range(len(X)):
            row = X[i, block]
            for j in range(len(row)):
                is_between = (low[j] < row[j]) & (row[j] < high[j])
                n_strays += is_between & (second[j] < high[j]) & (second[j] != row[j])
                second[j] = min(second[j], row[j] if is_between else np.inf)
        if n_strays:
            return False
    return True


@kernel
def _rank(values: np.ndarray, samples: np.ndarray, ranks: np.ndarray) -> None:
    """Fill `ranks`, given sorted `values` and the samples that have them."""
    for feature in range(len(values)):
        rank, previous = 0, values[feature, 0]
        for i in range(values.shape[1]):
            rank, previous = rank + (values[feature, i] > previous), values[feature, i]
            ranks[feature, samples[feature, i]] = rank
