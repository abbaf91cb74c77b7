"""How well subsets of features, chosen on different samples, agree."""

from collections.abc import Iterable

import numpy as np

_BLOCK = 512  # subsets compared with all the others at once


def jaccard(subsets: Iterable[Iterable[int]]) -> float:
    """The mean over pairs of |A and B| / |A or B|; NaN without a pair, or with two empty sets."""
    overlaps = _mean_overlaps(subsets)
    return float(overlaps.mean()) if len(overlaps) else np.nan


def jaccard_error(subsets: Iterable[Iterable[int]]) -> float:
    """The jackknife standard error of `jaccard`; NaN for fewer than three subsets."""
    overlaps = _mean_overlaps(subsets)
    n = len(overlaps)
    return float(2 * np.sqrt(n - 1) / (n - 2) * overlaps.std()) if n > 2 else np.nan


def _mean_overlaps(subsets: Iterable[Iterable[int]]) -> np.ndarray:
    """Each subset's mean Jaccard index with the others; empty if there are no others."""
    lists = [list(subset) for subset in subsets]
    if len(lists) < 2:
        return np.empty(0)
    features = np.unique(np.concatenate(lists))
    members = np.zeros((len(lists), len(features)), dtype=np.float32)
    for row, subset in zip(members, lists, strict=True):
        row[features.searchsorted(subset)] = 1
    sizes, means = members.sum(axis=1, dtype=float), np.empty(len(lists))
    for start in range(0, len(lists), _BLOCK):
        rows = slice(start, start + _BLOCK)
        shared = members[rows] @ members.T
        with np.errstate(invalid="ignore"):
            overlaps = shared / (sizes[rows, None] + sizes - shared)
        np.fill_diagonal(overlaps[:, start:], 0)
        means[rows] = overlaps.sum(axis=1) / (len(lists) - 1)
    return means


def nogueira(subsets: Iterable[Iterable[int]], n_features: int) -> float:
    """Nogueira, Sechidis and Brown's stability: 1 for equal subsets, about 0 for random ones.

    It is NaN for fewer than two subsets, and where all are empty or all hold every feature.
    """
    sets = [set(subset) for subset in subsets]
    chosen = [feature for subset in sets for feature in subset]
    if len(sets) < 2 or not 0 < len(chosen) < len(sets) * n_features:
        return np.nan
    frequencies = np.unique(chosen, return_counts=True)[1] / len(sets)
    variance = np.sum(frequencies * (1 - frequencies)) * len(sets) / (len(sets) - 1)
    size = len(chosen) / len(sets)
    return float(1 - variance / (size * (1 - size / n_features)))
