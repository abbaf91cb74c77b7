"""Counts the samples that their nearest neighbours misclassify, on many subsets of features.

Searches score subsets that differ little from one mask, the anchor. So a subset is given as the
features to flip in the anchor, and its distances are the anchor's plus or minus those features'
terms, in float32. Where that rounding could change a prediction, the sample is judged again from
scratch in float64. Every count thus equals the plain computation's, ties included.
"""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import kernel, step
from cgpfc_cli.gp.lanes import WIDTH, Lanes, filled, lesser, load, prefetch, store, where
from cgpfc_cli.methods.subset_search import pairs
from cgpfc_cli.methods.subset_search.pairs import BATCH, BLOCK, FAR, Terms

RECENCY = 0.02  # the weight of the latest verdict in a sample's miss rate


class Samples(NamedTuple):
    """A training set."""

    values: np.ndarray  # (features, samples) float64 from 0 to 1
    rough: np.ndarray  # the same in float32, and centred, which keeps rounding errors small
    y: np.ndarray
    n_classes: int
    n_neighbors: int
    miss_rates: np.ndarray

    def suspects(self) -> np.ndarray:
        """The most often missed first: in this order, a hopeless count ends soonest."""
        return (-self.miss_rates).argsort()


class Anchor(NamedTuple):
    """A mask and its distances, with the samples in the order that they are judged in."""

    mask: np.ndarray
    features: np.ndarray  # the mask's set positions
    order: np.ndarray  # uint32, padded to whole tiles
    labels: np.ndarray  # float32
    blocks: np.ndarray
    error: float


class _Scratch(NamedTuple):
    """Least distances come in twos: to the sample's own class, and to any other."""

    terms: Terms
    onward: np.ndarray  # (BATCH, 2, WIDTH) least distances from the batch to its tiles, by lane
    backward: np.ndarray  # (2, padded samples) least distances to the batches so far
    exact: np.ndarray  # (samples,) float64 distances
    votes: np.ndarray  # (classes,)


def as_samples(values: np.ndarray, y: np.ndarray, n_neighbors: int) -> Samples:
    """From `values` of shape (features, samples), and class codes."""
    rough = np.empty(values.shape, dtype=np.float32)
    np.subtract(values, values.mean(axis=1, keepdims=True), out=rough)
    return Samples(values, rough, y, int(y.max()) + 1, n_neighbors, np.full(len(y), 0.5))


def as_anchor(samples: Samples, mask: np.ndarray) -> Anchor:
    """Measure the distances on `mask`, and fix the order of the samples."""
    features, n_samples = mask.nonzero()[0], len(samples.y)
    order = np.zeros(n_samples + -n_samples % WIDTH, dtype=np.uint32)
    order[:n_samples] = samples.suspects()
    labels = samples.y[order].astype(np.float32)
    blocks, error = pairs.all_blocks(samples.rough, features, order)
    return Anchor(mask.copy(), features, order, labels, blocks, error)


@kernel
def count_misses(
    samples: Samples,
    anchor: Anchor,
    all_flips: np.ndarray,
    bounds: np.ndarray,
    limit: int,
    racing: bool,
) -> np.ndarray:
    """The misses of each subset, whose flips lie between two of the `bounds`.

    Counting stops once past `limit`, which in a race falls to the fewest misses so far.
    """
    misses, most_flips = np.empty(len(bounds) - 1, np.int64), 0
    for subset in range(len(misses)):
        most_flips = max(most_flips, bounds[subset + 1] - bounds[subset])
    scratch = _Scratch(
        pairs.new_terms(most_flips, len(anchor.order)),
        np.empty((BATCH, 2, WIDTH), np.float32),
        np.empty((2, len(anchor.order)), np.float32),
        np.empty(len(samples.y), np.float64),
        np.empty(samples.n_classes, np.int64),
    )
    for subset in range(len(misses)):
        flips = all_flips[bounds[subset] : bounds[subset + 1]]
        misses[subset] = _misses(samples, anchor, flips, limit, scratch)
        if racing:
            limit = min(limit, misses[subset])
    return misses


@step
def _misses(
    samples: Samples, anchor: Anchor, flips: np.ndarray, limit: int, scratch: _Scratch
) -> int:
    y, rates, size = samples.y, samples.miss_rates, len(anchor.features)
    for row, feature in enumerate(flips):
        sign = 1 - 2 * anchor.mask[feature]
        scratch.terms.signs[row] = sign
        size += sign
    if size == 0:
        return len(y) + 1
    doubt = 2 * (anchor.error + pairs.lay_out(samples.rough, flips, anchor.order, scratch.terms))
    _forget(scratch.backward)
    count = position = 0
    for start in range(0, len(y), BATCH):
        position = _find_nearest(anchor, len(flips), start, position, scratch)
        for place in range(min(BATCH, len(y) - start)):
            sample, lead = anchor.order[start + place], _lead_of_own_class(scratch, start, place)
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
def _find_nearest(
    anchor: Anchor, n_flips: int, start: int, position: int, scratch: _Scratch
) -> int:
    """Note the distances of one batch, whose blocks are at `position`. Returns where they end."""
    labels, onward, backward = anchor.labels, scratch.onward, scratch.backward
    pairs.begin_batch(scratch.terms, n_flips, start)
    _forget(onward)
    for tile in range(start // WIDTH, len(labels) // WIDTH):
        for place in range(BATCH):
            prefetch(anchor.blocks, position + place * WIDTH)
        changes = pairs.block(scratch.terms, n_flips, start, tile)
        friends = strangers = filled(FAR)
        for place in range(BATCH):
            distances = load(anchor.blocks, position + place * WIDTH) + changes[place]
            is_friend = load(labels, tile * WIDTH) == labels[np.uint64(start + place)]
            to_friends = where(is_friend, distances, FAR)
            to_strangers = where(is_friend, FAR, distances)
            _lower(onward[place], 0, to_friends)
            _lower(onward[place], WIDTH, to_strangers)
            friends, strangers = lesser(friends, to_friends), lesser(strangers, to_strangers)
        _lower(backward[0], tile * WIDTH, friends)
        _lower(backward[1], tile * WIDTH, strangers)
        position += BLOCK
    return position


@step
def _forget(minima: np.ndarray) -> None:
    for position in range(0, minima.size, WIDTH):
        store(minima, position, filled(FAR))


@step
def _lower(minima: np.ndarray, position: int, distances: Lanes) -> None:
    store(minima, position, lesser(distances, load(minima, position)))


@step
def _lead_of_own_class(scratch: _Scratch, start: int, place: int) -> float:
    """The least distance to another class, minus the least to the sample's own."""
    friend, stranger = scratch.backward[0, start + place], scratch.backward[1, start + place]
    for lane in range(WIDTH):
        friend = min(friend, scratch.onward[place, 0, lane])
        stranger = min(stranger, scratch.onward[place, 1, lane])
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
        nearest = _first_least(row)
        votes[y[nearest]] += 1
        row[nearest] = np.inf
    winner = 0
    for label in range(len(votes)):
        if votes[label] > votes[winner]:
            winner = label
    return winner


@step
def _first_least(distances: np.ndarray) -> int:
    """Read as integers, distances keep their order, and their minimum vectorises."""
    least, first = np.iinfo(np.int64).max, len(distances)
    for other in range(len(distances)):
        least = min(least, np.float64(distances[other]).view(np.int64))  # type: ignore[assignment]
    for other in range(len(distances)):
        is_least = np.float64(distances[other]).view(np.int64) == least
        first = min(first, other if is_least else len(distances))
    return first
