"""How well subsets of features, chosen on different samples, agree."""

from collections.abc import Iterable
from itertools import combinations

import numpy as np


def jaccard(subsets: Iterable[Iterable[int]]) -> float:
    """The mean over pairs of |A and B| / |A or B|; NaN without a pair, or with two empty sets."""
    pairs = combinations(map(set, subsets), 2)
    overlaps = [len(a & b) / len(a | b) if a or b else np.nan for a, b in pairs]
    return float(np.mean(overlaps)) if overlaps else np.nan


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
