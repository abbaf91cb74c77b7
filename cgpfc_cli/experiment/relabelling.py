"""Labels that are unrelated to the values, as a control."""

import numpy as np


def relabelled(
    y: np.ndarray, groups: np.ndarray | None, batches: np.ndarray | None, seed: int
) -> np.ndarray:
    return shuffled(y, groups, np.random.default_rng(seed))


def shuffled(y: np.ndarray, groups: np.ndarray | None, rng: np.random.Generator) -> np.ndarray:
    """Labels unrelated to the values. Groups of one class swap it; mixed ones shuffle within."""
    if groups is None:
        return rng.permutation(y)
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    swapped = iter(rng.permutation([y[rows[0]] for rows in members if np.ptp(y[rows]) == 0]))
    labels = y.copy()
    for rows in members:
        labels[rows] = rng.permutation(y[rows]) if np.ptp(y[rows]) else next(swapped)
    return labels
