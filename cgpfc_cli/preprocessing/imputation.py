"""Filling missing cells."""

import numpy as np


def training_medians(X: np.ndarray) -> np.ndarray:
    """Each feature's median, which stands in for its missing cells; 0 if it has no values."""
    ordered = np.sort(X, axis=0)  # missing cells sort last
    columns, present = np.arange(X.shape[1]), np.full(X.shape[1], len(X))
    has_gaps = np.isnan(ordered[-1])
    present[has_gaps] -= np.count_nonzero(np.isnan(X[:, has_gaps]), axis=0)
    return np.nan_to_num(
        ordered[(present - 1) // 2, columns] / 2 + ordered[present // 2, columns] / 2
    )


def impute(X: np.ndarray, training: np.ndarray) -> np.ndarray:
    """`X` with the medians of `training` in its missing cells; `X` itself if it has none."""
    missing = np.isnan(X)
    return np.where(missing, training_medians(training), X) if missing.any() else X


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
