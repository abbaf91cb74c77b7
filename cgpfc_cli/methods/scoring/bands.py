"""Coarse ranks, which show cheaply that most features cannot give a two-class node its best cut."""

import numpy as np

from cgpfc_cli.compiled import kernel, step

BANDS = 32
# By a rank's share of the highest. Bands narrow towards the ends, where a few samples make a cut.
_BAND_AT = np.ceil((BANDS - 1) * np.arccos(np.linspace(1, -1, 2048)) / np.pi).astype(np.uint8)


@kernel
def banded(ranks: np.ndarray) -> np.ndarray:
    """Each rank's band, from 1.

    The lowest level needs no count. It may be most samples, so it is spread over the numbers
    from `BANDS` up, where additions need not wait for each other.
    """
    bands = np.empty(ranks.shape, np.uint8)
    for feature in range(len(ranks)):
        row, highest = ranks[feature], 1
        for i in range(len(row)):
            highest = max(highest, row[i])
        stride = ((len(_BAND_AT) - 1) << 32) // highest
        for i in range(len(row)):
            band = _BAND_AT[np.uint64((row[i] * stride + 2**32 - 1) >> 32)]
            bands[feature, i] = band + (band == 0) * (BANDS + i % BANDS)
    return bands


@step
def entropy_bound(
    bands: np.ndarray,
    members: np.ndarray,
    weights: np.ndarray,
    terms: np.ndarray,
    counts: np.ndarray,
) -> int:
    """No cut of `members` leaves less entropy.

    Entropy is concave, so within a band it would be least if one class lay wholly above the other.
    `weights` and `terms` are a tree's, and `counts` is room for twice `BANDS` zeros.
    """
    for i in range(len(members)):
        counts[bands[members[i]]] += weights[i]
    firsts, seconds, alls = terms[0], terms[1], terms[2]
    above, least = np.uint64(0), alls[0]
    for band in range(BANDS - 1, 0, -1):
        first, second = np.uint32(above), np.uint32(above >> np.uint64(32))
        above += counts[band]
        counts[band] = 0
        more_first, more_second = np.uint32(above), np.uint32(above >> np.uint64(32))
        one = alls[np.uint32(more_first + second)] - firsts[more_first] - seconds[second]
        other = alls[np.uint32(first + more_second)] - firsts[first] - seconds[more_second]
        least = min(least, one, other)
    return least
