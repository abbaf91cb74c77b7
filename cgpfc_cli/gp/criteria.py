"""Fitnesses that are computed outside the breeding kernel: three of our own, and any of a user's.

Ours lie from 0 to 1, and don't mind which class has the higher outputs.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import kernel
from cgpfc_cli.errors import InputError
from cgpfc_cli.relevance.entropy import entropy_table

OwnFitness = Callable[[np.ndarray, np.ndarray], float]


class Criterion(NamedTuple):
    """`score` takes finite float32 outputs, a row a formula, and gives each row's fitness."""

    score: Callable[[np.ndarray], np.ndarray]
    perfect: float = 1.0


def own(fitness: OwnFitness, positive: np.ndarray) -> Criterion:
    """`fitness(output, positive)`, of which nothing says how high it can go."""
    positive = positive.copy()
    positive.setflags(write=False)

    def score_one(output: np.ndarray) -> float:
        try:
            value = fitness(output, positive)
        except ZeroDivisionError:  # Numba raises this where NumPy gives NaN
            return np.nan
        try:
            return float(value)
        except TypeError:
            kind = type(value).__name__
            raise InputError(f"A fitness must return one number, and yours gave {kind}.") from None

    def score(outputs: np.ndarray) -> np.ndarray:
        scores = np.fromiter(map(score_one, outputs.astype(float)), float, len(outputs))
        return np.fmax(scores, -np.inf)  # NaN is the worst

    return Criterion(score, np.inf)


def auc(positive: np.ndarray) -> Criterion:
    """The area under the ROC curve of the output, or of its negative if that is larger."""
    return _on_sorted_classes(_auc, positive)


def fisher(positive: np.ndarray) -> Criterion:
    """J / (1 + J), for J = (difference of the class means)^2 / (sum of the class variances)."""
    classes = np.flatnonzero(~positive), np.flatnonzero(positive)
    return Criterion(lambda outputs: _fisher(*classes, np.ascontiguousarray(outputs)))


def information_gain(positive: np.ndarray) -> Criterion:
    """The share of the class's entropy that the best cut of the output removes."""
    n_log_n = entropy_table(len(positive)).n_log_n
    return _on_sorted_classes(partial(_information_gain, n_log_n), positive)


CRITERIA = {"auc": auc, "fisher": fisher, "information-gain": information_gain}


def _on_sorted_classes(measure: Callable[..., np.ndarray], positive: np.ndarray) -> Criterion:
    classes = np.flatnonzero(~positive), np.flatnonzero(positive)
    # NumPy sorts with vector instructions, and Numba does not.
    return Criterion(lambda outputs: measure(*[np.sort(outputs.take(c, axis=1)) for c in classes]))


@kernel
def _auc(negatives: np.ndarray, positives: np.ndarray) -> np.ndarray:
    scores, n_negative = np.empty(len(negatives)), negatives.shape[1]
    most = 2 * n_negative * positives.shape[1]  # a pair in order counts 2, and a tie 1
    for row in range(len(scores)):
        below = up_to = points = 0
        for value in positives[row]:
            while up_to < n_negative and negatives[row, up_to] <= value:
                up_to += 1
            while below < up_to and negatives[row, below] < value:
                below += 1
            points += below + up_to
        scores[row] = max(points, most - points) / most
    return scores


@kernel
def _information_gain(
    n_log_n: np.ndarray, negatives: np.ndarray, positives: np.ndarray
) -> np.ndarray:
    def entropy(a: int, b: int) -> int:
        """Of `a` samples of one class and `b` of the other, times their number."""
        return n_log_n[a + b] - n_log_n[a] - n_log_n[b]

    scores, n, p = np.empty(len(negatives)), negatives.shape[1], positives.shape[1]
    for row in range(len(scores)):
        least, i, j = entropy(n, p), 0, 0
        # Once a class has run out, a later cut only mixes the two more.
        while i < n and j < p:
            cut = min(negatives[row, i], positives[row, j])
            while i < n and negatives[row, i] == cut:
                i += 1
            while j < p and positives[row, j] == cut:
                j += 1
            least = min(least, entropy(i, j) + entropy(n - i, p - j))
        scores[row] = 1 - least / entropy(n, p)
    return scores


@kernel
def _fisher(negatives: np.ndarray, positives: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    def moments(output: np.ndarray, members: np.ndarray) -> tuple[float, float]:
        origin, total, squares = np.float64(output[members[0]]), 0.0, 0.0
        for i in members:
            offset = output[i] - origin  # so that a constant has no variance at all
            total, squares = total + offset, squares + offset * offset
        mean = total / len(members)
        return origin + mean, squares / len(members) - mean * mean

    scores = np.zeros(len(outputs))
    for row in range(len(scores)):
        mean, variance = moments(outputs[row], negatives)
        other_mean, other_variance = moments(outputs[row], positives)
        between = (mean - other_mean) ** 2
        if between > 0:
            scores[row] = between / (between + variance + other_variance)
    return scores
