"""Quick floors under the nearest-neighbour misses of a subset that gains one feature.

A new feature only lengthens distances, so a sample's new nearest neighbour is usually among its
old near ones. A floor counts the misses that those prove, which rules out most features.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial import KDTree

from cgpfc_cli.compiled import kernel, step

SHORTLIST = 128  # near samples kept for each sample
DOUBT = 1e-12  # times a squared distance's terms: far above what float64 can be off


def miss_floors(
    values: np.ndarray, y: np.ndarray, mask: np.ndarray, suspects: np.ndarray
) -> Callable[[np.ndarray, int], np.ndarray]:
    """A function of (features, limit) that gives a floor for `mask` with each of them.

    `values` are (features, samples), from 0 to 1. Counting takes the samples in the order of
    `suspects`, and may stop once past the limit.
    """
    if not mask.any():
        return lambda features, _: _misses_alone(values, y, features)
    points = values[mask].T
    distances, near = KDTree(points).query(points[suspects], min(SHORTLIST, len(y)))
    doubt = DOUBT * points.shape[1]
    return partial(_proven_misses, values, y, suspects, near.astype(np.uint32), distances**2, doubt)


@kernel
def _proven_misses(
    values: np.ndarray,
    y: np.ndarray,
    suspects: np.ndarray,
    near: np.ndarray,
    distances: np.ndarray,
    doubt: float,
    features: np.ndarray,
    limit: int,
) -> np.ndarray:
    """Row i of `near` and `distances` has the samples nearest to suspect i, the nearest first."""
    floors = np.zeros(len(features), np.int64)
    for place, feature in enumerate(features):
        x = values[feature]
        for row, sample in enumerate(suspects):
            floors[place] += _is_surely_missed(x, y, sample, near[row], distances[row], doubt)
            if floors[place] > limit:
                break
    return floors


@step
def _is_surely_missed(
    x: np.ndarray, y: np.ndarray, sample: int, near: np.ndarray, distances: np.ndarray, doubt: float
) -> bool:
    friend = stranger = np.inf
    for rank in range(len(near)):
        if distances[rank] > min(friend, stranger + doubt):
            return stranger + doubt < friend  # no later sample can come nearer
        other = near[rank]
        distance = distances[rank] + (x[other] - x[sample]) ** 2
        is_friend = y[other] == y[sample]
        friend = min(friend, distance if is_friend & (other != sample) else np.inf)
        stranger = min(stranger, np.inf if is_friend else distance)
    return False


@kernel
def _misses_alone(values: np.ndarray, y: np.ndarray, features: np.ndarray) -> np.ndarray:
    """The exact misses of each feature by itself: on a line, sorting finds the neighbours."""
    misses = np.zeros(len(features), np.int64)
    line, places = np.empty(len(y), np.int64), np.empty(len(y), np.int64)
    for number, feature in enumerate(features):
        x, length = values[feature], 0
        for sample in np.argsort(x, kind="mergesort"):
            # The lowest index wins a tie, so only two samples of a value can be a neighbour.
            if length < 2 or x[sample] != x[line[length - 2]]:
                line[length] = sample
                length += 1
            places[sample] = length - 1
        for sample in range(len(y)):
            misses[number] += y[_nearest(x, sample, line[:length], places[sample])] != y[sample]
    return misses


@step
def _nearest(x: np.ndarray, sample: int, line: np.ndarray, start: int) -> int:
    """Walk both ways along the sorted `line`, from a place that has the sample's value."""
    best = np.inf, sample
    for direction in (-1, 1):
        place = start
        while 0 <= place < len(line):
            other = line[place]
            distance = (x[other] - x[sample]) * (x[other] - x[sample])
            if distance > best[0]:
                break
            if other != sample and (distance, other) < best:
                best = distance, other
            place += direction
    return best[1]
