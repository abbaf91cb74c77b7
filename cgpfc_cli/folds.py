"""Stratified folds, for the outer and the inner cross-validation."""

import warnings

import numpy as np
from sklearn.model_selection import StratifiedKFold

from cgpfc_cli.compiled import kernel, step


def class_sizes(y: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    """How many independent units, samples or else groups, each class code has."""
    if groups is None:
        return np.bincount(y)
    return np.array([len(np.unique(groups[y == code])) for code in range(y.max() + 1)])


def stratified_folds(
    y: np.ndarray, n_folds: int, groups: np.ndarray | None, seed: int
) -> list[np.ndarray]:
    """Each fold's mask of held-out samples. A group is never divided."""
    if groups is not None:
        folds = _group_folds(y, n_folds, groups, seed)
        return [folds == fold for fold in np.unique(folds)]
    masks = np.zeros((n_folds, len(y)), dtype=bool)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # callers decide on that
        splits = StratifiedKFold(n_folds, shuffle=True, random_state=seed).split(y, y)
        for mask, (_, test) in zip(masks, splits, strict=True):
            mask[test] = True
    return [mask for mask in masks if mask.any()]


def _group_folds(y: np.ndarray, n_folds: int, groups: np.ndarray, seed: int) -> np.ndarray:
    """Each sample's fold under `StratifiedGroupKFold`, which takes longer than a model's fit."""
    groups, y = (np.unique(values, return_inverse=True)[1] for values in (groups, y))
    counts = np.zeros((groups.max() + 1, y.max() + 1))
    np.add.at(counts, (groups, y), 1)
    order = np.random.RandomState(seed).permutation(len(counts))
    order = order[np.argsort(-counts[order].std(axis=1), kind="stable")]
    return _dealt(counts[order], counts.sum(axis=0), int(n_folds))[order.argsort()][groups]


@kernel
def _dealt(counts: np.ndarray, totals: np.ndarray, n_folds: int) -> np.ndarray:
    """Each group in turn joins the fold that leaves the classes most even, or else the smaller."""
    folds, held = np.zeros(len(counts), np.intp), np.zeros((n_folds, len(totals)))
    for group in range(len(counts)):
        least, smallest = np.inf, np.inf
        for fold in range(n_folds):
            size, unevenness = 0.0, 0.0
            for code in range(len(totals)):
                size += held[fold, code]
                unevenness += _deviation(held[:, code], fold, counts[group, code], totals[code])
            unevenness /= len(totals)
            is_level = abs(unevenness - least) <= 1e-8 + 1e-5 * least
            if unevenness < least or (is_level and size < smallest):
                least, smallest, folds[group] = unevenness, size, fold
        for code in range(len(totals)):
            held[folds[group], code] += counts[group, code]
    return folds


@step
def _deviation(held: np.ndarray, fold: int, added: float, total: float) -> float:
    """Of the folds' shares of a class, if `fold` took some more."""
    mean, squares = 0.0, 0.0
    for at in range(len(held)):
        mean += (held[at] + added * (at == fold)) / total
    for at in range(len(held)):
        squares += ((held[at] + added * (at == fold)) / total - mean / len(held)) ** 2
    return np.sqrt(squares / len(held))
