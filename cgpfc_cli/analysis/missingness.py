"""Whether the pattern of missing cells tells the classes apart, and whether the values do."""

import warnings
from typing import NamedTuple

import numpy as np

from cgpfc_cli.analysis.design import patients
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.relabelling import n_labellings, relabelled

GENES = 20
FOLDS = 5
PATTERN_SHUFFLES, VALUE_SHUFFLES = 99, 24


class Missingness(NamedTuple):
    """Balanced accuracies in percent, on held-out samples."""

    shares: list[float]  # of each class's cells
    by_pattern: float
    by_values: float
    pattern_tells: bool  # it beats every shuffle
    values_tell: bool


def missingness(missing: np.ndarray, cohort: Cohort) -> Missingness | None:
    """None without a missing cell. `missing` marks those of the file."""
    if not missing.any():
        return None
    share = missing.mean(axis=1)
    pattern = np.column_stack([share, missing[:, missing.any(axis=0)]])
    by_pattern, pattern_tells = _against_shuffles(pattern, cohort, PATTERN_SHUFFLES)
    by_values, values_tell = np.nan, False
    if pattern_tells:
        measured = np.where(missing, np.nan, cohort.X)
        by_values, values_tell = _against_shuffles(measured, cohort, VALUE_SHUFFLES)
    shares = 100 * np.bincount(cohort.y, share) / np.bincount(cohort.y)
    return Missingness(shares.tolist(), by_pattern, by_values, pattern_tells, values_tell)


def _against_shuffles(X: np.ndarray, cohort: Cohort, n_shuffles: int) -> tuple[float, bool]:
    design = cohort.y, cohort.groups, cohort.batches
    seeds = range(min(n_shuffles, n_labellings(*design) - 1))
    labellings = np.array([cohort.y, *(relabelled(*design, seed) for seed in seeds)])
    predicted = np.empty_like(labellings)
    # The folds ignore the labels, so each is scaled once for all labellings.
    folds = patients(cohort) % FOLDS
    for held_out in (folds == fold for fold in np.unique(folds)):
        predicted[:, held_out] = _nearest_centroids(X, held_out, labellings)
    ours, *others = (
        100 * float(np.mean(np.bincount(y, y == guess) / np.bincount(y)))
        for y, guess in zip(labellings, predicted, strict=True)
    )
    return ours, ours > max(others, default=100) + 1e-9


def _nearest_centroids(X: np.ndarray, held_out: np.ndarray, labellings: np.ndarray) -> np.ndarray:
    """Each labelling's predictions, from its best genes. A missing cell counts for no class."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of empty genes
        scaled = (X - np.nanmean(X[~held_out], axis=0)) / np.nanstd(X[~held_out], axis=0)
    known = np.isfinite(scaled).astype(np.float32)
    scaled = np.where(known, scaled, 0).astype(np.float32)
    (train, test), (in_train, in_test) = ((a[~held_out], a[held_out]) for a in (scaled, known))
    predicted = []
    for y in labellings:
        members = np.eye(y.max() + 1, dtype=np.float32)[:, y[~held_out]]
        sums = members @ train
        means = sums / np.maximum(members @ in_train, 1)
        best = np.argpartition(-(sums * means).sum(axis=0), min(GENES, X.shape[1]) - 1)[:GENES]
        gaps = in_test[:, None, best] * (test[:, None, best] - means[:, best])
        predicted.append((gaps**2).sum(axis=2).argmin(axis=1))
    return np.array(predicted)
