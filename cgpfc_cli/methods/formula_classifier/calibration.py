"""Weighs the panel and the interactions by how they score samples that they have not seen."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from cgpfc_cli.folds import class_sizes, stratified_folds
from cgpfc_cli.methods.formula_classifier.panel import balancing_weights

N_FOLDS = 5
SHIFT = 0.4  # how much of the held-out scores' mean is taken for bias
PANEL_SLOPES, INTERACTION_SLOPES = (0.05, 150), (0, 150)
DEVIANCE_TO_ENTER = 3.84  # chi-square with one degree of freedom, at 5%
# Without offsets and mixing, a class that lies between two others would seldom be predicted.
OFFSET_PENALTY = 3
MIXING_PENALTY = 0.3


class Calibration(NamedTuple):
    panel_slopes: np.ndarray  # (classes, classes)
    interaction_slope: float
    offsets: np.ndarray

    def apply(self, scores: np.ndarray) -> np.ndarray:
        """Log probabilities for equal priors, up to a term that a sample's classes share."""
        by_panel, by_interactions = scores
        return (
            by_panel @ self.panel_slopes + self.interaction_slope * by_interactions + self.offsets
        )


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

    # Two slopes, an offset per class, and how much each class's panel score counts for the others.
    penalties = np.repeat([0, OFFSET_PENALTY, MIXING_PENALTY], [2, n_classes, n_classes**2])

    def unpacked(parameters: np.ndarray) -> Calibration:
        (panel, interaction), offsets, mixing = np.split(parameters, [2, 2 + n_classes])
        matrix = panel * np.eye(n_classes) + mixing.reshape(n_classes, n_classes)
        return Calibration(matrix, interaction, offsets)

    def deviance(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(unpacked(parameters).apply(unbiased), axis=1)
        errors = weights * (np.exp(logs) - labels)
        by_part = [(unbiased * errors).sum(axis=(1, 2)), errors.sum(axis=0), unbiased[0].T @ errors]
        gradient = np.concatenate(by_part, axis=None) + penalties * parameters
        return penalties @ parameters**2 - 2 * (weights * labels * logs).sum(), 2 * gradient

    # Two classes have one score. Mixing could only rescale it or turn it around, and its
    # threshold holds best on another platform if it stays between the classes.
    rest = [(None, None) if n_classes > 2 else (0, 0)] * (n_classes + n_classes**2)
    start = np.zeros(len(penalties))
    alone = minimize(deviance, start, jac=True, bounds=[PANEL_SLOPES, (0, 0), *rest])
    bounds = [PANEL_SLOPES, INTERACTION_SLOPES, *rest]
    both = minimize(deviance, alone.x, jac=True, bounds=bounds) if scores[1].any() else alone
    best = unpacked(both.x if alone.fun - both.fun > DEVIANCE_TO_ENTER else alone.x)
    return best._replace(offsets=best.apply(-bias))
