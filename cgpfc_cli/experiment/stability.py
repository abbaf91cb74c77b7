"""How well subsets of features, chosen on different samples, agree."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

_BLOCK = 512  # subsets compared with all the others at once


class Stability(NamedTuple):
    """The nth value of each array is that of the first n subsets. NaN stands for undefined."""

    jaccard: np.ndarray  # the mean over pairs of |A and B| / |A or B|
    nogueira: np.ndarray  # Nogueira, Sechidis and Brown's: 1 if equal, about 0 if random
    size: np.ndarray
    jaccard_se: float  # the jackknife standard error of the last


def stability(subsets: Iterable[Iterable[int]], n_features: int) -> Stability:
    lists = [list(subset) for subset in subsets]
    features, n = np.unique(np.concatenate(lists)), len(lists)
    members = np.zeros((n, len(features)), dtype=np.float32)
    for row, subset in zip(members, lists, strict=True):
        row[features.searchsorted(subset)] = 1
    sizes, counts = members.sum(axis=1, dtype=float), np.arange(1, n + 1)
    with_all, with_earlier, shared_with_earlier = np.empty((3, n))
    with np.errstate(invalid="ignore", divide="ignore"):
        for start in range(0, n, _BLOCK):
            rows = slice(start, start + _BLOCK)
            shared = (members[rows] @ members.T).astype(float)
            overlaps = shared / (sizes[rows, None] + sizes - shared)
            np.fill_diagonal(overlaps[:, start:], 0)
            with_all[rows] = overlaps.sum(axis=1)
            with_earlier[rows] = np.tril(overlaps, start - 1).sum(axis=1)
            shared_with_earlier[rows] = np.tril(shared, start - 1).sum(axis=1)
        pairs, size = counts * (counts - 1) / 2, sizes.cumsum() / counts
        # Summed over the features, the variance of being chosen is what a pair does not share.
        variance = size - shared_with_earlier.cumsum() / pairs
        nogueira = 1 - variance / (size * (1 - size / n_features))
        error = 2 * np.sqrt(n - 1) / (n - 2) * (with_all / (n - 1)).std() if n > 2 else np.nan
        return Stability(with_earlier.cumsum() / pairs, nogueira, size, float(error))
