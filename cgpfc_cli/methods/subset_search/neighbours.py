"""Counts the samples that their nearest neighbours misclassify, on many subsets of features.

Searches score subsets that differ little from one mask, the anchor. So a subset is given as the
features to flip in the anchor, and its distances are the anchor's plus or minus those features'
terms, in float32. Where that rounding could change a prediction, the sample is judged again from
scratch in float64. Every count thus equals the plain computation's, ties included.
"""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import kernel, lean_kernel, step
from cgpfc_cli.gp import lanes
from cgpfc_cli.gp.lanes import WIDTH, Lanes, add_exact_product, filled, load, store, where

FAR = np.float32(1e30)  # from a sample to itself and to padding
BATCH = 8  # samples that are judged together, so that their sums keep the processor busy
RECENCY = 0.02  # the weight of the latest verdict in a sample's miss rate

Quartet = tuple[Lanes, Lanes, Lanes, Lanes]


class Samples(NamedTuple):
    """A training set, padded to whole tiles of `WIDTH` samples where it is float32."""

    values: np.ndarray  # (features, samples) float64 from 0 to 1
    rough: np.ndarray  # (features, padded samples) float32, centred
    y: np.ndarray  # (samples,) int64
    labels: np.ndarray  # (padded samples,) `y` as float32
    n_classes: int
    n_neighbors: int
    miss_rates: np.ndarray  # judging the often missed first ends a hopeless count sooner


class Anchor(NamedTuple):
    """A mask and its distances."""

    mask: np.ndarray
    features: np.ndarray  # the mask's set positions
    distances: np.ndarray  # (samples, padded samples) float32, squared
    error: float  # the most that rounding can have moved one


class _Scratch(NamedTuple):
    """Between samples i and j, sum(sign (x_i - x_j)^2) = norm_i + norm_j - 2 sum(sign x_i x_j)."""

    tiles: np.ndarray  # flat (tiles, flips, WIDTH): -2 sign x
    norms: np.ndarray  # (padded samples,) sum(sign x^2)
    batch: np.ndarray  # (BATCH,) samples
    own: np.ndarray  # (flips, BATCH) their values
    nearest: np.ndarray  # (BATCH, 2, WIDTH) their least distances to their own class, and to others
    exact: np.ndarray  # (samples,) float64 distances
    votes: np.ndarray  # (classes,)


def as_samples(values: np.ndarray, y: np.ndarray, n_neighbors: int) -> Samples:
    """From `values` of shape (features, samples), and class codes."""
    n_features, n_samples = values.shape
    rough = np.zeros((n_features, n_samples + -n_samples % WIDTH), dtype=np.float32)
    np.subtract(values, values.mean(axis=1, keepdims=True), out=rough[:, :n_samples])
    labels = np.resize(y, rough.shape[1]).astype(np.float32)
    return Samples(values, rough, y, labels, int(y.max()) + 1, n_neighbors, np.full(n_samples, 0.5))


def as_anchor(samples: Samples, mask: np.ndarray) -> Anchor:
    """Measure the distances on `mask`."""
    features, n_samples = mask.nonzero()[0], len(samples.y)
    rough = samples.rough[features]
    norms = np.square(rough).sum(axis=0)
    distances = (-2 * rough[:, :n_samples].T) @ rough
    distances += norms
    distances += norms[:n_samples, None]
    distances[:, n_samples:] = FAR
    np.fill_diagonal(distances, FAR)
    return Anchor(mask.copy(), features, distances, _error(len(features), norms))


@kernel
def count_misses(
    samples: Samples,
    anchor: Anchor,
    suspects: np.ndarray,
    all_flips: np.ndarray,
    bounds: np.ndarray,
    limit: int,
    racing: bool,
) -> np.ndarray:
    """The misses of each subset, whose flips lie between two neighbours in `bounds`.

    Samples are judged in the order of `suspects`. Counting stops once past `limit`, which in a
    race falls to the fewest misses so far.
    """
    width, n_samples = len(samples.labels), len(suspects)
    most_flips = np.diff(bounds).max() if len(bounds) > 1 else 0
    scratch = _Scratch(
        np.empty(most_flips * width, np.float32),
        np.empty(width, np.float32),
        np.empty(BATCH, np.int64),
        np.empty((most_flips, BATCH), np.float32),
        np.empty((BATCH, 2, WIDTH), np.float32),
        np.empty(n_samples, np.float64),
        np.empty(samples.n_classes, np.int64),
    )
    misses = np.empty(len(bounds) - 1, np.int64)
    for subset in range(len(misses)):
        flips = all_flips[bounds[subset] : bounds[subset + 1]]
        misses[subset] = _misses(samples, anchor, suspects, flips, limit, scratch)
        if racing:
            limit = min(limit, misses[subset])
    return misses


@step
def _misses(
    samples: Samples,
    anchor: Anchor,
    suspects: np.ndarray,
    flips: np.ndarray,
    limit: int,
    scratch: _Scratch,
) -> int:
    y, rates, size = samples.y, samples.miss_rates, len(anchor.features)
    for feature in flips:
        size += _sign(anchor, feature)
    if size == 0:
        return len(y) + 1
    doubt = 2 * (anchor.error + _lay_out(samples.rough, anchor, flips, scratch))
    count = 0
    for start in range(0, len(y), BATCH):
        for place in range(BATCH):
            scratch.batch[place] = suspects[min(start + place, len(y) - 1)]
        _find_nearest(samples, anchor, flips, scratch)
        for place in range(min(BATCH, len(y) - start)):
            sample, lead = scratch.batch[place], _lead_of_own_class(scratch.nearest, place)
            if samples.n_neighbors == 1 and abs(lead) > doubt:
                is_missed = lead < 0
            else:
                _exact_distances(samples.values, sample, anchor.features, flips, scratch.exact)
                is_missed = _vote(scratch.exact, y, samples.n_neighbors, scratch.votes) != y[sample]
            rates[sample] += RECENCY * (is_missed - rates[sample])
            count += is_missed
            if count > limit:
                return count
    return count


@step
def _sign(anchor: Anchor, feature: int) -> int:
    return 1 - 2 * anchor.mask[feature]


@step
def _lay_out(rough: np.ndarray, anchor: Anchor, flips: np.ndarray, scratch: _Scratch) -> float:
    """Fill the tiles and norms of the flips. Returns the error that they can add to a distance."""
    width, highest = rough.shape[1], filled(0)
    for first in range(0, width, WIDTH):
        norms = squares = filled(0)
        for flip, feature in enumerate(flips):
            x, sign = load(rough, feature * width + first), _sign(anchor, feature)
            store(scratch.tiles, first * len(flips) + flip * WIDTH, -2 * sign * x)
            norms, squares = norms + sign * x * x, squares + x * x
        store(scratch.norms, first, norms)
        highest = lanes.greater(highest, squares)
    store(scratch.nearest, 0, highest)
    return _error(len(flips), scratch.nearest[0, 0])


@lean_kernel
def _error(n_features: int, squares: np.ndarray) -> float:
    """A bound on the rounding in a distance, given the samples' sums of x^2.

    No partial sum tops 4 times the highest of those, and each step may lose 2^-24 of it. The
    further 8 steps cover the rounding of the values, and the joining of the parts.
    """
    highest = 0.0
    for square in squares:
        highest = max(highest, square)
    return (n_features + 8) * 4 * highest * 2.0**-24


@step
def _find_nearest(samples: Samples, anchor: Anchor, flips: np.ndarray, scratch: _Scratch) -> None:
    """Fill `nearest` for the batch. A sample's own norm changes no lead, and is left out."""
    labels, batch, own, nearest = samples.labels, scratch.batch, scratch.own, scratch.nearest
    for flip, feature in enumerate(flips):
        for place in range(BATCH):
            own[flip, place] = samples.rough[np.uint64(feature), np.uint64(batch[place])]
    for position in range(0, nearest.size, WIDTH):
        store(nearest, position, filled(FAR))
    for first in range(0, len(labels), WIDTH):
        norms = load(scratch.norms, first)
        low = high = norms, norms, norms, norms
        for flip in range(len(flips)):
            others = load(scratch.tiles, first * len(flips) + flip * WIDTH)
            low = _plus_products(low, others, own[flip, :4])
            high = _plus_products(high, others, own[flip, 4:])
        changes = low + high
        for place in range(BATCH):
            sample, friends = np.uint64(batch[place]), 2 * place * WIDTH
            distances = load(anchor.distances[sample], first) + changes[place]
            is_friend = load(labels, first) == labels[sample]
            _lower(nearest, friends, where(is_friend, distances, FAR))
            _lower(nearest, friends + WIDTH, where(is_friend, FAR, distances))


@step
def _lower(minima: np.ndarray, position: int, distances: Lanes) -> None:
    store(minima, position, lanes.lesser(load(minima, position), distances))


@step
def _plus_products(sums: Quartet, others: Lanes, own: np.ndarray) -> Quartet:
    """Fused or not, as the processor likes: the doubt covers both."""
    return (
        add_exact_product(own[0], others, sums[0]),
        add_exact_product(own[1], others, sums[1]),
        add_exact_product(own[2], others, sums[2]),
        add_exact_product(own[3], others, sums[3]),
    )


@step
def _lead_of_own_class(nearest: np.ndarray, place: int) -> float:
    """The least distance to another class, minus the least to the sample's own."""
    friend = stranger = FAR
    for lane in range(WIDTH):
        friend = min(friend, nearest[place, 0, lane])
        stranger = min(stranger, nearest[place, 1, lane])
    return stranger - friend


@step
def _exact_distances(
    values: np.ndarray, sample: int, anchored: np.ndarray, flips: np.ndarray, row: np.ndarray
) -> None:
    """Squared distances, summed in rising order over features in just one of two sorted lists."""
    for other in range(len(row)):
        row[other] = 0.0
    row[sample] = np.inf
    i = j = 0
    while i < len(anchored) or j < len(flips):
        kept = anchored[i] if i < len(anchored) else len(values)
        flipped = flips[j] if j < len(flips) else len(values)
        i += kept <= flipped
        j += flipped <= kept
        if kept != flipped:
            feature = values[min(kept, flipped)]
            own = feature[sample]
            for other in range(len(row)):
                row[other] += (feature[other] - own) * (feature[other] - own)


@step
def _vote(row: np.ndarray, y: np.ndarray, n_neighbors: int, votes: np.ndarray) -> int:
    """The commonest class among the nearest samples. Spoils `row`."""
    for label in range(len(votes)):
        votes[label] = 0
    for _ in range(n_neighbors):
        nearest, least = 0, np.inf
        for other in range(len(row)):
            if row[other] < least:
                nearest, least = other, row[other]
        votes[y[nearest]] += 1
        row[nearest] = np.inf
    winner = 0
    for label in range(len(votes)):
        if votes[label] > votes[winner]:
            winner = label
    return winner
