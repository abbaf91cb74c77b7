"""How training samples scatter, kept by a model of values to notice a shift in a lone sample."""

import numpy as np

from cgpfc_cli.methods.formula_classifier.reference import Scatter
from cgpfc_cli.methods.formula_classifier.shifts import logged

_MOST_FACTORS, _SAMPLES_A_FACTOR = 5, 8
_LEAST_NOISE = 0.25  # of a gene's variance within the classes, whatever the factors explain
_HIGHEST_LOG = 50  # no logged measurement reaches it


def scatter_of(X: np.ndarray, y: np.ndarray) -> Scatter | None:
    """`X` holds the watched genes. None if too few samples show their noise."""
    degrees = len(X) - (y.max() + 1)
    if degrees < 2 or not X.size or not np.ptp(X, axis=0).all():
        return None
    units = _units(np.abs(X).max(axis=0))
    X = logged(X, units)
    means = np.array([X[y == code].mean(axis=0) for code in range(y.max() + 1)])
    residuals = (X - means[y]) / np.sqrt(degrees)
    deviations = np.maximum(np.linalg.norm(residuals, axis=0), np.ptp(X, axis=0) / 30)
    _, sizes, axes = np.linalg.svd(residuals / deviations, full_matrices=False)
    count = min(_MOST_FACTORS, degrees // _SAMPLES_A_FACTOR, X.shape[1] // 2)
    factors = sizes[:count, None] * axes[:count]
    noise = np.sqrt(np.maximum(1 - np.square(factors).sum(axis=0), _LEAST_NOISE))
    # New samples lie further out than those that were fitted, the more so the fewer those were.
    deviations *= 1 + 2 * (count + 2) / degrees
    factors, noise = factors * deviations, noise * deviations
    means = _denoised(means, deviations, np.bincount(y))
    return Scatter(means.tolist(), factors.tolist(), noise.tolist(), units)


def _denoised(means: np.ndarray, deviations: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Each class's changes, shrunk towards their average over the genes as far as they are noise.

    Otherwise that noise would seem to tell a change of class from a shift.
    """
    changes = means - means.mean(axis=0)
    common = np.average(changes, axis=1, weights=deviations**-2)[:, None]
    chance = np.mean(1 / counts) * (1 - 1 / len(counts))
    observed = np.mean(np.square((changes - common) / deviations))
    return means - (changes - common) * chance / max(observed, chance)


def guessed_scatter(centres: np.ndarray, spreads: np.ndarray, slopes: np.ndarray) -> Scatter:
    """For a model that kept only its panel's scaling. `slopes` is (panel, classes)."""
    units = _units(np.abs(centres) + 2 * spreads)
    centres, above = logged(np.array([centres, centres + spreads]), units)
    spreads = above - centres  # some 1.6 deviations
    means = centres + 0.35 * spreads * np.sign(slopes.T - slopes.mean(axis=1))
    factors, noise = [(0.15 * spreads).tolist()], (0.5 * spreads).tolist()
    return Scatter(means.tolist(), factors, noise, units, is_guessed=True)


def _units(sizes: np.ndarray) -> list[float]:
    return (sizes / 100).tolist() if sizes.max() > _HIGHEST_LOG else []
