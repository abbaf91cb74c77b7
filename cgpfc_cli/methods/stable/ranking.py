"""The order in which features enter the list. docs/stable-selector.md gives the reasons."""

import numpy as np
from sklearn import config_context
from sklearn.linear_model import ridge_regression

from cgpfc_cli.methods.stable.significance import Tested

SUPPORTED = 0.1  # the q-value up to which a feature goes before all others
_BROAD = 100  # supported features, at which a class difference counts as half broad
_RIDGE = 4.0  # in mean eigenvalues: it damps only factors that move many features
_LEADERS = 20
_MOST_SMOOTHING = 0.8
_SPECIFIC_EVERY = 2


def ranking_scores(tested: Tested, spread: np.ndarray, k: int) -> np.ndarray:
    """From 1 to 2 for supported features, below 1 for others, and -inf for constant ones.

    `tested.values` is used up.
    """
    lengths = np.sqrt(np.einsum("ij,ij->j", tested.values, tested.values))
    varies = lengths > 1e-4 * lengths.max()
    if not len(tested.contrasts) or not varies.any():
        return np.zeros(len(spread))
    features = np.divide(tested.values, np.where(varies, lengths, np.inf), out=tested.values)
    contrasts, deviations = _unit(tested.contrasts), lengths * spread
    typical = np.sqrt(np.mean(deviations**2))
    is_supported = tested.q <= SUPPORTED
    breadth = is_supported.sum() / (is_supported.sum() + _BROAD)

    def sizes(correlations: np.ndarray) -> np.ndarray:
        """A moderated t from each correlation, weighted by the chance that it is no accident."""
        noise = deviations * np.sqrt(np.maximum(1 - correlations**2, 0))
        moderated = np.abs(correlations) * deviations / (noise + (1 + breadth) * typical)
        return (1.001 - tested.q) * moderated

    # A class, less what the dominant factors explain of it.
    penalty = _RIDGE * varies.sum() / min(features.shape)
    with config_context(skip_parameter_validation=True):
        weights = ridge_regression(features, contrasts, penalty, check_input=False)
    specific = _unit(contrasts - features @ np.atleast_2d(weights).T).T @ features

    # The sum of a class's leading features, which shows its degree in each sample.
    plain = contrasts.T @ features
    leaders = [best(row, _LEADERS) for row in sizes(plain)]
    sums = [features[:, at] @ np.sign(row[at]) for at, row in zip(leaders, plain, strict=True)]
    shared = _unit(np.column_stack(sums)).T @ features
    smoothed = specific + _MOST_SMOOTHING * breadth * (shared - specific)

    places = np.minimum(
        _places(sizes(smoothed), k), _SPECIFIC_EVERY * _places(sizes(specific), k) + 0.5
    )
    return np.where(varies, is_supported + 1 / (1 + places), -np.inf)


def best(scores: np.ndarray, k: int) -> np.ndarray:
    """Up to `k` positions by falling score, the first on ties; none that scores minus infinity."""
    k = min(k, len(scores))
    leaders = np.flatnonzero((scores >= np.partition(scores, -k)[-k]) & (scores > -np.inf))
    return leaders[np.argsort(-scores[leaders], kind="stable")[:k]]


def mean_of_best(values: np.ndarray, k: int) -> float:
    """For dividing by: 1 if they are all 0."""
    return float(values[best(values, k)].mean()) or 1.0


def _places(sizes: np.ndarray, k: int) -> np.ndarray:
    """Each feature's place, from 1, by the class that it marks best."""
    # Classes are levelled half-way, so that the easiest does not fill the list.
    levelled = np.max(
        [row / mean_of_best(row, k // len(sizes) + 1) ** 0.5 for row in sizes], axis=0
    )
    order, places = np.argsort(-levelled), np.empty(len(levelled))
    is_lower = np.diff(levelled[order], prepend=np.inf) < 0  # ties share a place
    places[order] = 1 + np.maximum.accumulate(is_lower * np.arange(len(order)))
    return places


def _unit(columns: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(columns, axis=0)
    return columns / np.where(lengths > 0, lengths, np.inf)
