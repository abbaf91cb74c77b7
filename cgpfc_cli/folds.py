"""Stratified folds, for the outer and the inner cross-validation."""

import warnings

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold


def class_sizes(y: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    """How many independent units, samples or else groups, each class code has."""
    if groups is None:
        return np.bincount(y)
    return np.array([len(np.unique(groups[y == code])) for code in range(y.max() + 1)])


def stratified_folds(
    y: np.ndarray, n_folds: int, groups: np.ndarray | None, seed: int
) -> list[np.ndarray]:
    """Each fold's mask of held-out samples. A group is never divided."""
    kind = StratifiedKFold if groups is None else StratifiedGroupKFold
    masks = np.zeros((n_folds, len(y)), dtype=bool)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # callers decide on that
        splits = kind(n_folds, shuffle=True, random_state=seed).split(y, y, groups)
        for mask, (_, test) in zip(masks, splits, strict=True):
            mask[test] = True
    return [mask for mask in masks if mask.any()]
