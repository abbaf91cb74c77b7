"""Filling missing cells."""

import numpy as np

from cgpfc_cli.matrices import blocks


def training_medians(X: np.ndarray) -> np.ndarray:
    """Each feature's median, which stands in for its missing cells; 0 if it has no values."""
    medians = np.empty(X.shape[1])
    for block in blocks(X.shape[1], len(X)):
        ordered = X[:, block].T.copy()
        ordered.sort()  # missing cells sort last
        rows, present = np.arange(len(ordered)), np.full(len(ordered), len(X))
        has_gaps = np.isnan(ordered[:, -1])
        present[has_gaps] -= np.count_nonzero(np.isnan(ordered[has_gaps]), axis=1)
        medians[block] = ordered[rows, (present - 1) // 2] / 2 + ordered[rows, present // 2] / 2
    return np.nan_to_num(medians)


def impute(X: np.ndarray, training: np.ndarray) -> np.ndarray:
    """`X` with the medians of `training` in its missing cells; `X` itself if it has none."""
    if not len(gaps := np.flatnonzero(np.isnan(X))):
        return X
    filled = X.copy()
    filled.reshape(-1)[gaps] = training_medians(training)[gaps % X.shape[1]]
    return filled


def learn_medians(training: np.ndarray) -> dict[str, np.ndarray]:
    return {"medians": training_medians(training)}


def fill_medians(X: np.ndarray, medians: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(X), medians, X)


def fill_low(X: np.ndarray) -> np.ndarray:
    """A value too low to be measured counts as the lowest that its sample has."""
    return np.where(np.isnan(X), np.fmin.reduce(X, axis=1, keepdims=True), X)


def fill_high(X: np.ndarray) -> np.ndarray:
    """A value too high to be measured, as a cycle of qPCR is, counts as its sample's highest."""
    return np.where(np.isnan(X), np.fmax.reduce(X, axis=1, keepdims=True), X)
