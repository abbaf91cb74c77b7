"""Spearman's correlation of a few features with all the others."""

import numpy as np

from cgpfc_cli.compiled import kernel
from cgpfc_cli.matrices import blocks


def rank_correlations(X: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """A row for each of `columns`; 0 where either feature is constant."""
    chosen, lengths = _centred_ranks(X[:, columns])
    correlations = np.empty((len(columns), X.shape[1]))
    for block in blocks(X.shape[1], len(X)):
        others, other_lengths = _centred_ranks(X[:, block])
        # The ranks are halves, so their products are exact and equal features tie.
        correlations[:, block] = chosen @ others.T / np.outer(lengths, other_lengths)
    return correlations.clip(-1, 1, out=correlations)


def _centred_ranks(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A row a feature, and each row's length."""
    values = X.T.copy()
    ranks = _mid_ranks(values, values.argsort(axis=1))
    return ranks, np.maximum(np.sqrt(np.einsum("ij,ij->i", ranks, ranks)), 1e-9)


@kernel
def _mid_ranks(values: np.ndarray, order: np.ndarray) -> np.ndarray:
    ranks, n = np.empty_like(values), values.shape[1]
    for row in range(len(values)):
        at, start = order[row], 0
        for stop in range(1, n + 1):
            if stop == n or values[row, at[stop]] > values[row, at[start]]:
                for i in range(start, stop):
                    ranks[row, at[i]] = (start + stop - n) / 2
                start = stop
    return ranks
