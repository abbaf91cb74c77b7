"""Weighted squared distances: SciPy's `cdist` to the last bit, but for many samples at once."""

import numpy as np

from cgpfc_cli.compiled import kernel

STRIDE = 8  # features added to a distance while it is in a register
PADDING = 16  # samples; spares the vector loop a slow remainder


def squared_distances(new: np.ndarray, X: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """From each row of `new` to each row of `X`, summed in the order of the features."""
    distances = np.zeros((len(new), len(X) + -len(X) % PADDING))
    new, X, weights = (np.require(a, np.float64, ["C", "W"]) for a in (new, X, weights))
    _add_up(new, X, weights, distances)
    return distances[:, : len(X)]


@kernel
def _add_up(new: np.ndarray, X: np.ndarray, weights: np.ndarray, distances: np.ndarray) -> None:
    columns, own, w = np.zeros((STRIDE, distances.shape[1])), np.zeros(STRIDE), np.zeros(STRIDE)
    for start in range(0, len(weights), STRIDE):
        for j in range(STRIDE):
            is_real = start + j < len(weights)
            w[j] = weights[start + j] if is_real else 0.0
            for i in range(len(X)):
                columns[j, i] = X[i, np.uint64(start + j)] if is_real else 0.0
        for sample in range(len(new)):
            for j in range(STRIDE):
                own[j] = new[sample, start + j] if start + j < len(weights) else 0.0
            for i in range(distances.shape[1]):
                total = distances[sample, i]
                for j in range(STRIDE):
                    gap = own[j] - columns[j, i]
                    total += w[j] * gap * gap
                distances[sample, i] = total
