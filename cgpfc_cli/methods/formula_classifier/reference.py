"""What a model remembers of its training samples, and the measures that it compares new ones by."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

PERCENTILES = np.linspace(0.002, 0.998, 499)
NORMAL_SCORES = np.array([NormalDist().inv_cdf(share) for share in PERCENTILES])
QUANTILES = PERCENTILES[::6]
COMPARED_GENES = 1000  # are enough to tell how like training a sample is


class Ranks(NamedTuple):
    """For a model that reads each gene's rank within its sample."""

    levels: list[float]  # each gene's mean normal score: the profile
    likeness: float  # training samples correlate at least so with it; 0 if they hardly do
    are_ratios: bool
    quantiles: list[float]  # a typical sample's values at QUANTILES; none for counts


class Ranges(NamedTuple):
    """For a model that reads the values themselves."""

    columns: list[int]
    low: list[float]
    high: list[float]
    bounds: tuple[float, float]  # of a sound sample's `positions`
    drift: float  # the largest share of a sound batch's cells that leave their ranges on one side
    reads: list[float]  # each gene's share of them; none unless the values are counts


class Scatter(NamedTuple):
    """Of the genes in `Ranges`. Within a class, their covariance is the factors' plus the noise."""

    means: list[list[float]]  # a row a class
    factors: list[list[float]]  # a row each
    noise: list[float]  # deviations
    units: list[float]  # by which raw values were logged for this; none if they were logs already
    is_guessed: bool = False  # then only a shift that shows declines a sample


class HeldOut(NamedTuple):
    """How samples scored in inner cross-validation, with the classes taken as equally common."""

    means: list[list[float]]  # of each class's samples (row), for each class
    deviation: float  # of a log odds, within a class
    priors: list[float]  # what each score holds besides, for classes that are not equally common


class Reference(NamedTuple):
    genes: list[str]  # all those of training
    panel: list[int]  # positions in `genes`
    centres: list[float]  # of the panel
    spreads: list[float]
    variety: float = 0.0  # of a sound sample
    ranks: Ranks | None = None
    ranges: Ranges | None = None
    held_out: HeldOut | None = None
    scatter: Scatter | None = None


def normal_scores(shares: np.ndarray) -> np.ndarray:
    return np.interp(shares, PERCENTILES, NORMAL_SCORES)


def variety(row: np.ndarray) -> float:
    """The share of the values that differ from their median, which is the commonest if few do."""
    some = row[:: len(row) // COMPARED_GENES + 1]
    some = np.sort(some[~np.isnan(some)])
    return np.count_nonzero(some != some[len(some) // 2]) / len(some) if len(some) else 0.0


def are_ratios(ordered: np.ndarray) -> bool:
    """Whether sorted values lie around 0, or 1 if positive, as two-colour ratios do."""
    middle = 1 if ordered[0] > 0 else 0
    return bool(ordered[len(ordered) // 16] < middle < ordered[-1 - len(ordered) // 16])


def positions(values: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Where each sample's median value lies in its range: 0 at the low end, 1 at the high."""
    return row_medians((values - low) / np.where(high > low, high - low, np.nan))


def row_medians(X: np.ndarray) -> np.ndarray:
    """Of the values that are not missing; NaN if all are."""
    ordered = np.sort(np.column_stack([X, np.full(len(X), np.nan)]), axis=1)
    rows, counts = np.arange(len(X)), np.count_nonzero(~np.isnan(X), axis=1)
    return ordered[rows, (counts - 1) // 2] / 2 + ordered[rows, counts // 2] / 2
