"""Ranks within each training sample, as normal scores."""

import numpy as np

from cgpfc_cli.compiled import lean_kernel
from cgpfc_cli.methods.formula_classifier.reference import NORMAL_SCORES, PERCENTILES, normal_scores

KNOTS = 1024


def rank_scores(X: np.ndarray) -> np.ndarray:
    """Each value's normal score within its row, exact in a row of up to `KNOTS` values.

    In a longer row a value takes the score of the nearest knot below it, which is several times
    faster than ranking. The knots are order statistics, at equal steps of the score.
    """
    with np.errstate(over="ignore"):
        X = X.astype(np.float32)
    n_genes = X.shape[1]
    at = np.minimum(np.arange(KNOTS), n_genes - 1)
    if n_genes > KNOTS:
        steps = np.linspace(NORMAL_SCORES[0], NORMAL_SCORES[-1], KNOTS)
        at = (np.interp(steps, NORMAL_SCORES, PERCENTILES) * n_genes).astype(int)
        at[0] = 0
    shares = (np.arange(2 * n_genes) + 1) / (2 * n_genes)
    by_half_rank = normal_scores(shares).astype(np.float32)
    scores = np.empty_like(X)
    table, found = np.empty((2, KNOTS), np.float32), np.empty(n_genes, np.uint32)
    _score_rows(X, np.sort(X, axis=1), at, by_half_rank, table, found, scores)
    return scores


@lean_kernel
def _score_rows(
    X: np.ndarray,
    ordered: np.ndarray,
    at: np.ndarray,
    by_half_rank: np.ndarray,
    table: np.ndarray,
    found: np.ndarray,
    scores: np.ndarray,
) -> None:
    n_genes = X.shape[1]
    for i in range(len(X)):
        first = last = -1
        for k in range(KNOTS):
            if at[k] > last:  # else the knot equals the one before
                first = last = at[k]
                while first > 0 and ordered[i, first - 1] == ordered[i, last]:
                    first -= 1
                while last + 1 < n_genes and ordered[i, last + 1] == ordered[i, first]:
                    last += 1
            table[0, k], table[1, k] = ordered[i, last], by_half_rank[first + last]
        # All genes take each step of the binary search together, so that none waits for a load.
        row, knots, stride = X[i], table[0], np.uint32(KNOTS // 2)
        found[:] = 0
        while stride:
            for j in range(n_genes):
                further = np.uint32(found[j] + stride)
                found[j] = further if knots[further] <= row[j] else found[j]
            stride = np.uint32(stride >> 1)
        for j in range(n_genes):
            scores[i, j] = table[1, found[j]]
