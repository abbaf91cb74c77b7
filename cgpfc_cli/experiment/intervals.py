"""A fixed model's scores on one cohort, with 95% intervals.

All are score intervals, which keep their width when every prediction is right. The samples that
one patient gives to a class count as one.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import brentq

Z = 1.959964


class Estimate(NamedTuple):
    """From 0 to 1, or all NaN where the cohort lacks the samples for it."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


def intervals(
    y: np.ndarray, predicted: np.ndarray, scores: np.ndarray, groups: np.ndarray | None
) -> dict[str, Estimate]:
    """By measure, given class codes and a column of scores for each class.

    With two classes, code 1 is the positive one. With more, the AUC is the mean of each class's
    against the rest, and there is no sensitivity or specificity.
    """
    patients = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
    is_right, is_binary = predicted == y, scores.shape[1] == 2
    codes = [1] if is_binary else np.unique(y)
    areas = [auc(y == code, scores[:, code], patients) for code in codes] or [Estimate()]
    found = {
        "roc_auc": Estimate(*np.mean(areas, axis=0)),  # as if they erred together, which is safe
        "balanced_accuracy": balanced_accuracy(y, is_right, patients),
        "accuracy": proportion(is_right, patients),
    }
    if is_binary:
        found["sensitivity"] = proportion(is_right[y == 1], patients[y == 1])
        found["specificity"] = proportion(is_right[y == 0], patients[y == 0])
    return found


def proportion(hits: np.ndarray, patients: np.ndarray) -> Estimate:
    """Wilson's interval."""
    if not len(hits):
        return Estimate()
    n = _effective_size(patients)
    return _score_interval(hits.mean(), lambda share: share * (1 - share) / n)


def balanced_accuracy(y: np.ndarray, is_right: np.ndarray, patients: np.ndarray) -> Estimate:
    """The mean over the classes present, whose intervals are squared and added (Newcombe)."""
    members = [y == code for code in np.unique(y)]
    if len(members) < 2:
        return Estimate()
    shares, correlations = _shares_right(members, is_right, patients)
    below, above = (_joint(gap, correlations) for gap in (shares[:, 1:] - shares[:, :1]).T)
    mean = shares[:, 0].mean()
    return Estimate(mean, mean - below / len(members), mean + above / len(members))


def auc(is_positive: np.ndarray, scores: np.ndarray, patients: np.ndarray) -> Estimate:
    """Newcombe's score interval, widened where DeLong's variance over patients is the larger."""
    sides = [is_positive, ~is_positive]
    if not all(side.any() for side in sides):
        return Estimate()
    # Each sample's share of the other class that lies below it.
    ranks, influence = _ranks(scores), np.empty(len(scores))
    placements = [(ranks[side] - _ranks(scores[side])) / (~side).sum() for side in sides]
    for side, placed, sign in zip(sides, placements, (1, -1), strict=True):
        influence[side] = sign * (placed - placed.mean()) / side.sum()
    value = placements[0].mean()
    m, n = (_effective_size(patients[side]) for side in sides)

    def variance(area: float) -> float:
        shape = (1 - area) / (2 - area) + area / (1 + area)
        return area * (1 - area) * (1 + ((m + n) / 2 - 1) * shape) / (m * n)

    observed = np.sum(np.bincount(patients, influence) ** 2)
    widening = max(1, observed / variance(value)) if 0 < value < 1 else 1
    return _score_interval(value, lambda area: widening * variance(area))


def predictive_value(
    has_class: np.ndarray, is_called: np.ndarray, patients: np.ndarray, prevalence: float
) -> Estimate:
    """The share of the calls of a class that are right, where the class has this prevalence.

    Its limits are the shares at which the interval of true - share * (true + false) reaches 0.
    """
    if has_class.all() or not has_class.any() or not is_called.any():
        return Estimate()
    shares, correlations = _shares_right([has_class, ~has_class], has_class == is_called, patients)
    true, false = prevalence * shares[0], (1 - prevalence) * (1 - shares[1])

    def excess(share: float, end: int) -> float:
        gaps = [(1 - share) * (true[end] - true[0]), share * (false[0] - false[end])]
        return abs((1 - share) * true[0] - share * false[0]) - _joint(np.array(gaps), correlations)

    value = true[0] / (true[0] + false[0])
    return _limits(value, [partial(excess, end=1), partial(excess, end=2)])


def _shares_right(
    members: Sequence[np.ndarray], is_right: np.ndarray, patients: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each class's estimate, and how far patients of several classes make them err together."""
    shares = np.array([proportion(is_right[member], patients[member]) for member in members])
    residuals = np.array(
        [np.bincount(patients, member * (is_right - is_right[member].mean())) for member in members]
    )
    residuals = residuals / np.linalg.norm(residuals, axis=1, keepdims=True).clip(1e-9)
    return shares, np.maximum(residuals @ residuals.T, np.eye(len(members)))


def _ranks(scores: np.ndarray) -> np.ndarray:
    return pd.Series(scores).rank().to_numpy()  # scipy.stats is slow to import


def _joint(gaps: np.ndarray, correlations: np.ndarray) -> float:
    return np.sqrt(gaps @ correlations @ gaps)


def _effective_size(patients: np.ndarray) -> float:
    """Kish's: the number of patients if all gave equally many samples, and else fewer."""
    sizes = np.bincount(patients)
    return sizes.sum() ** 2 / np.sum(sizes**2)


def _score_interval(value: float, variance: Callable[[float], float]) -> Estimate:
    """The true values that `value` lies within Z of their own standard errors of."""
    return _limits(value, [lambda true: (true - value) ** 2 - Z**2 * variance(true)] * 2)


def _limits(value: float, excesses: Sequence[Callable[[float], float]]) -> Estimate:
    """Where each function turns positive, from `value` towards 0 and towards 1."""
    start = np.clip(value, 1e-9, 1 - 1e-9)  # at 0 and 1 the value is itself a root
    low, high = (
        brentq(excess, start, end) if excess(start) < 0 < excess(end) else end
        for excess, end in zip(excesses, (0.0, 1.0), strict=True)
    )
    return Estimate(float(value), low, high)
