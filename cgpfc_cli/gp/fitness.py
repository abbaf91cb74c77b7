"""The objectives that the breeding kernel computes itself. A non-finite output scores 0."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import step
from cgpfc_cli.gp.lanes import WIDTH, add_exact_product, filled, load, total
from cgpfc_cli.gp.outputs import padded_length

SIGN, CORRELATION, LOGISTIC, IN_PYTHON = range(4)


class Objective(NamedTuple):
    kind: int
    n_samples: int
    target: np.ndarray  # padded like a row; classes are 0 and 1, or -1 and 1 if logistic
    weights: np.ndarray  # 0 on the padding
    # A row lists a fold's training samples, then its held-out negatives and positives.
    folds: np.ndarray = np.empty((0, 0), np.uint32)
    sizes: np.ndarray = np.empty((0, 3), np.int64)  # of those three parts
    ridge: float = 0.0
    n_positive: float = 0.0


def _padded(values: np.ndarray) -> np.ndarray:
    row = np.zeros(padded_length(len(values)), np.float32)
    row[: len(values)] = values
    return row


def sign(positive: np.ndarray) -> Objective:
    """Balanced accuracy of `output > 0`."""
    target, weights = _padded(positive), _padded(np.ones(len(positive)))
    return Objective(SIGN, len(positive), target, weights, n_positive=float(positive.sum()))


def correlation(target: np.ndarray, weights: np.ndarray | None = None) -> Objective:
    """Weighted squared correlation of the output with `target`."""
    shares = np.ones(len(target)) if weights is None else np.asarray(weights, float)
    shares = shares / shares.sum()
    centred = target - (shares * target).sum()
    spread = np.sqrt((shares * centred**2).sum())
    return Objective(CORRELATION, len(target), _padded(centred / (spread or 1)), _padded(shares))


def logistic(positive: np.ndarray, held_out: Sequence[np.ndarray], ridge: float) -> Objective:
    """Balanced accuracy of a logistic regression, averaged over folds.

    Each mask in `held_out` must hold both classes. One that holds every sample trains on them too.
    """
    parts = [
        [np.flatnonzero(mask) for mask in (~test | test.all(), test & ~positive, test & positive)]
        for test in held_out
    ]
    folds = np.array([np.concatenate(part) for part in parts], np.uint32)
    sizes = np.array([[len(samples) for samples in part] for part in parts], np.int64)
    signs = _padded(np.where(positive, 1, -1))
    return sign(positive)._replace(
        kind=LOGISTIC, target=signs, folds=folds, sizes=sizes, ridge=float(ridge)
    )


def in_python(n_samples: int) -> Objective:
    """Leaves the scoring to `Workspace.score_batch`. A non-finite output scores minus infinity."""
    return Objective(IN_PYTHON, n_samples, *np.empty((2, 0), np.float32))


@step
def is_finite(values: np.ndarray, start: int, length: int) -> bool:
    poison = filled(0.0)
    for i in range(0, length, WIDTH):
        poison = add_exact_product(load(values, start + i), 0.0, poison)
    return total(poison) == 0


@step
def sign_fitness(values: np.ndarray, start: int, objective: Objective) -> float:
    hits = calls = filled(0.0)
    for i in range(0, len(objective.target), WIDTH):
        x = load(values, start + i)
        called = add_exact_product(x, 0.0, x > 0.0)  # NaN if x is not finite
        hits = add_exact_product(called, load(objective.target, i), hits)
        calls = add_exact_product(called, load(objective.weights, i), calls)
    n_positive, n_negative = objective.n_positive, objective.n_samples - objective.n_positive
    # One division of whole numbers, so that equal accuracies tie exactly.
    right = total(hits) * n_negative + (n_negative - total(calls - hits)) * n_positive
    return right / (2 * n_positive * n_negative) if right > 0 else 0.0


@step
def correlation_fitness(values: np.ndarray, start: int, objective: Objective) -> float:
    origin, sums = values[start], filled(0.0)  # makes a constant output exactly 0
    for i in range(0, len(objective.target), WIDTH):
        sums = sums + (load(values, start + i) - origin) * load(objective.weights, i)
    mean, squares, products = total(sums), filled(0.0), filled(0.0)
    for i in range(0, len(objective.target), WIDTH):
        centred = load(values, start + i) - origin - mean
        weighted = centred * load(objective.weights, i)
        squares = squares + weighted * centred
        products = products + weighted * load(objective.target, i)
    variance = np.float64(total(squares))
    return (
        min(np.float64(total(products)) ** 2 / variance, 1.0) if 1e-30 < variance < np.inf else 0.0
    )
