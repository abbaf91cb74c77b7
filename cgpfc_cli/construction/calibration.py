"""Weighs the panel and the interactions by how they score samples that they have not seen."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from cgpfc_cli.construction.panel import balancing_weights
from cgpfc_cli.folds import class_sizes, stratified_folds

N_FOLDS = 5
SHIFT = 0.75  # how much of the held-out scores' mean is taken for bias
PANEL_SLOPES, INTERACTION_SLOPES = (0.05, 150), (0, 150)
DEVIANCE_TO_ENTER = 3.84  # chi-square with one degree of freedom, at 5%
OFFSET_PENALTY = 3  # free offsets let a class that lies between two others be predicted


class Calibration(NamedTuple):
    """Each slope times its scores, plus `offsets`, gives log probabilities for equal priors."""

    panel_slope: float
    interaction_slope: float
    offsets: np.ndarray


def inner_folds(y: np.ndarray, groups: np.ndarray | None, seed: int) -> Iterator[np.ndarray]:
    """Held-out masks, but for any that would leave a class with nothing to learn from."""
    n_folds = min(N_FOLDS, class_sizes(y, groups).max())
    folds = stratified_folds(y, n_folds, groups, seed) if n_folds > 1 else []
    return (test for test in folds if np.isin(y[test], y[~test]).all())


def calibrate(scores: np.ndarray, y: np.ndarray) -> Calibration:
    """Fit held-out `scores`, which are (panel and interactions, samples, classes).

    The interactions' slope is 0 unless they help significantly.
    """
    weights, n_classes = balancing_weights(y), scores.shape[2]
    # Genes chosen on a small class flatter it, so that its new samples score too low.
    bias = SHIFT * (weights @ scores)
    unbiased = scores - bias[:, None]
    # Labels are softened as in Platt's method, which keeps the slope of a clean split finite.
    doubt = 1 / (np.bincount(y)[y, None] + 2)
    labels = np.where(np.eye(n_classes)[y], 1 - doubt, doubt / (n_classes - 1))
    weights = weights[:, None] / (weights @ weights)  # sums to the effective number of samples

    def deviance(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        slopes, offsets = parameters[:2], parameters[2:]
        logs = log_softmax(np.tensordot(slopes, unbiased, 1) + offsets, axis=1)
        errors = weights * (np.exp(logs) - labels)
        gradient = [
            *(unbiased * errors).sum(axis=(1, 2)),
            *errors.sum(0) + OFFSET_PENALTY * offsets,
        ]
        value = OFFSET_PENALTY * offsets @ offsets - 2 * (weights * labels * logs).sum()
        return value, 2 * np.array(gradient)

    free = [(None, None)] * n_classes
    start = np.array([2.0, 0.0, *np.zeros(n_classes)])
    alone = minimize(deviance, start, jac=True, bounds=[PANEL_SLOPES, (0, 0), *free])
    both = minimize(deviance, alone.x, jac=True, bounds=[PANEL_SLOPES, INTERACTION_SLOPES, *free])
    best = both.x if alone.fun - both.fun > DEVIANCE_TO_ENTER else alone.x
    return Calibration(best[0], best[1], best[2:] - best[:2] @ bias)
