"""Spearman's correlation of a few features with all the others."""

import numpy as np

from cgpfc_cli.compiled import kernel
from cgpfc_cli.sorting import Sorted, sorted_columns


def rank_correlations(X: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """A row for each of `columns`; 0 where either feature is constant."""
    correlations = np.empty((len(columns), X.shape[1]))
    if not len(columns):
        return correlations
    parts = zip(*map(_centred_ranks, sorted_columns(X[:, columns])), strict=True)
    chosen, lengths = map(np.concatenate, parts)
    for block in sorted_columns(X):
        others, other_lengths = _centred_ranks(block)
        # The ranks are halves, so their products are exact and equal features tie.
        correlations[:, block.columns] = chosen @ others.T / np.outer(lengths, other_lengths)
    return correlations.clip(-1, 1, out=correlations)


def _centred_ranks(block: Sorted) -> tuple[np.ndarray, np.ndarray]:
    """A row a feature, and each row's length."""
    ranks = _mid_ranks(block.values, block.samples)
    return ranks, np.maximum(np.sqrt(np.einsum("ij,ij->i", ranks, ranks)), 1e-9)


@kernel
def _mid_ranks(ordered: np.ndarray, samples: np.ndarray) -> np.ndarray:
    ranks, n = np.empty_like(ordered), ordered.shape[1]
    for row in range(len(ordered)):
        start = 0
        for stop in range(1, n + 1):
            if stop == n or ordered[row, stop] > ordered[row, start]:
                for i in range(start, stop):
                    ranks[row, samples[row, i]] = (start + stop - n) / 2
                start = stop
    return ranks
