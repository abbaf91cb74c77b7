"""Ranks within each training sample, as normal scores."""

from functools import lru_cache

import numpy as np

from cgpfc_cli.compiled import kernel, step
from cgpfc_cli.matrices import blocks
from cgpfc_cli.methods.formula_classifier.reference import NORMAL_SCORES, PERCENTILES, normal_scores

KNOTS = 1024
BUCKETS = 4096
STRETCH = 1024  # of a row, whose genes are looked up together


def rank_scores(X: np.ndarray) -> np.ndarray:
    """Each value's normal score within its row, exact in a row of up to `KNOTS` values.

    In a longer row a value takes the score of the nearest knot below it, which is several times
    faster than ranking. The knots are order statistics, at equal steps of the score.
    """
    with np.errstate(over="ignore"):
        scores = X.astype(np.float32, order="C")
    for block in blocks(*X.shape):
        _score_rows(scores[block], np.sort(scores[block], axis=1), *_places(X.shape[1]))
    return scores


@lru_cache(maxsize=2)
def _places(n_genes: int) -> tuple[np.ndarray, np.ndarray]:
    """The knots' positions in a sorted row, and the score of each half rank."""
    at = np.arange(n_genes)
    if n_genes > KNOTS:
        steps = np.linspace(NORMAL_SCORES[0], NORMAL_SCORES[-1], KNOTS)
        at = (np.interp(steps, NORMAL_SCORES, PERCENTILES) * n_genes).astype(int)
        at[0] = 0
    shares = (np.arange(2 * n_genes) + 1) / (2 * n_genes)
    return at, normal_scores(shares).astype(np.float32)


@kernel
def _score_rows(
    rows: np.ndarray, ordered: np.ndarray, at: np.ndarray, by_half_rank: np.ndarray
) -> None:
    """Replace each value by the score of the last knot that is not above it."""
    knots, scores = np.empty(2 * KNOTS, np.float32), np.empty(KNOTS, np.float32)
    starts, found = np.empty(BUCKETS + 1, np.uint32), np.empty(STRETCH, np.uint32)
    for i in range(len(rows)):
        n_knots = _fill_knots(ordered[i], at, by_half_rank, knots, scores)
        # Buckets of equal width tell where to start, which leaves few steps of a binary search.
        low = knots[min(1, n_knots - 1)]
        scale = np.float32(BUCKETS / (knots[n_knots - 1] - low))
        starts[:] = 0
        for k in range(1, n_knots):
            starts[_bucket(knots[k], low, scale) + 1] += 1
        fullest, reach = starts.max(), 1
        while reach <= fullest:
            reach *= 2
        for bucket in range(BUCKETS):
            starts[bucket + 1] += starts[bucket]
        for start in range(0, rows.shape[1], STRETCH):
            row, stride = rows[i, start : start + STRETCH], np.uint32(reach // 2)
            for j in range(len(row)):
                found[j] = _bucket(row[j], low, scale)
            for j in range(len(row)):
                found[j] = starts[found[j]]
            # All genes take each step together, so that none waits for a load.
            while stride:
                for j in range(len(row)):
                    further = np.uint32(found[j] + stride)
                    found[j] = further if knots[further] <= row[j] else found[j]
                stride = np.uint32(stride >> 1)
            for j in range(len(row)):
                row[j] = scores[found[j]]


@step
def _fill_knots(
    ordered: np.ndarray,
    at: np.ndarray,
    by_half_rank: np.ndarray,
    knots: np.ndarray,
    scores: np.ndarray,
) -> int:
    """The distinct knots and their scores. Returns their number; NaN follows them."""
    n_knots, last = 0, -1
    for k in range(len(at)):
        if at[k] > last:  # else the knot equals the one before
            first = last = at[k]
            while first > 0 and ordered[first - 1] == ordered[last]:
                first -= 1
            while last + 1 < len(ordered) and ordered[last + 1] == ordered[first]:
                last += 1
            knots[n_knots], scores[n_knots] = ordered[last], by_half_rank[first + last]
            n_knots += 1
    for k in range(n_knots, len(knots)):
        knots[k] = np.nan
    return n_knots


@step
def _bucket(value: np.float32, low: np.float32, scale: np.float32) -> np.uint32:
    """Never falls as `value` rises, even where infinities make the product NaN."""
    place, top = (value - low) * scale, np.float32(BUCKETS - 1)
    place = place if place > 0 else np.float32(0)
    return np.uint32(np.int32(place if place < top else top))
