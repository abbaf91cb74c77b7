"""Leave-one-out nearest-neighbour accuracy, the fitness of every subset search.

Searches score many subsets that differ little from one mask, the anchor. So a subset is given
as the features to flip in the anchor, and its distances are the anchor's plus or minus those
features' terms, in float32. Where that rounding could change a prediction, the sample is judged
again from scratch in float64. Every score thus equals the plain computation's, ties included.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import kernel, step

LANES = 32  # rows are padded to whole vector registers
FAR = np.float32(1e30)  # from a sample to itself and to padding


class Standing(NamedTuple):
    """How good a mask is. The lowest is best."""

    misses: int
    size: int


class _Samples(NamedTuple):
    values: np.ndarray  # (features, samples) float64 from 0 to 1
    rough: np.ndarray  # (features, padded samples) float32
    y: np.ndarray  # (padded samples,) int32
    n_classes: int
    n_neighbors: int
    suspects: np.ndarray  # the order to judge samples in: those missed lately come first


class _Anchor(NamedTuple):
    mask: np.ndarray
    features: np.ndarray  # the mask's set positions
    distances: np.ndarray  # (samples, padded samples) float32, squared


class NeighbourFitness:
    """Counts the samples that their nearest neighbours misclassify, on masks of `columns`.

    Features are min-max scaled. The lowest index wins a tie between distances, and the lowest
    class a tied vote. An empty subset is invalid: it misses more samples than there are.
    """

    def __init__(self, X: np.ndarray, y: np.ndarray, columns: np.ndarray, n_neighbors: int) -> None:
        self.n_samples, self.n_features = len(X), len(columns)
        self.y = y
        self.n_evaluations = 0
        self.values = np.ascontiguousarray(X.T[columns])
        self.values -= self.values.min(axis=1, keepdims=True)
        ranges = self.values.max(axis=1, keepdims=True)
        self.values /= np.where(ranges > 0, ranges, 1)
        padding = -self.n_samples % LANES
        rough = np.zeros((self.n_features, self.n_samples + padding), dtype=np.float32)
        rough[:, : self.n_samples] = self.values
        self._samples = _Samples(
            self.values,
            rough,
            np.pad(y.astype(np.int32), (0, padding)),
            int(y.max()) + 1,
            min(int(n_neighbors), self.n_samples - 1),
            np.arange(self.n_samples, dtype=np.int64),
        )
        self._anchor = self._new_anchor(np.zeros(self.n_features, dtype=bool))

    def history(self, standings: Iterable[Standing]) -> list[tuple[float, int]]:
        """Each as an accuracy and a size."""
        return [((self.n_samples - misses) / self.n_samples, size) for misses, size in standings]

    def misses(self, masks: np.ndarray) -> np.ndarray:
        """The number of misclassified samples under each row of `masks`."""
        majority = 2 * np.count_nonzero(masks, axis=0) > len(masks)
        return self._score(majority, *_listed(masks ^ majority), self.n_samples, racing=False)

    def fittest_variants(
        self, mask: np.ndarray, flips: np.ndarray, limit: int
    ) -> tuple[np.ndarray, int]:
        """Which rows of `mask ^ flips` miss the least, and how many; none if that tops `limit`."""
        return _least(self._score(mask, *_listed(flips), limit, racing=True), limit)

    def fittest_flips(
        self, mask: np.ndarray, features: np.ndarray, limit: int
    ) -> tuple[np.ndarray, int]:
        """As `fittest_variants`, where each variant flips one of `features`."""
        ends = np.arange(1, len(features) + 1)
        return _least(self._score(mask, features, ends, limit, racing=True), limit)

    def intruders(self, point: np.ndarray, label: int, masks: np.ndarray) -> np.ndarray:
        """The misses of one labelled point, under each row of `masks`.

        The point claims as many of its nearest samples as its class has. Those of another class
        are its misses.
        """
        self.n_evaluations += len(masks)
        used = masks.any(axis=0)
        terms = np.square(self.values[used] - point[used, None])
        # Unlike a matrix product, this sums in the same order on every processor.
        distances = np.array([terms[mask].sum(axis=0) for mask in masks[:, used]])
        claimed = distances.argsort(axis=1, kind="stable")[:, : np.count_nonzero(self.y == label)]
        misses = np.count_nonzero(self.y[claimed] != label, axis=1)
        return np.where(masks.any(axis=1), misses, self.n_samples + 1)

    def _score(
        self, mask: np.ndarray, flips: np.ndarray, ends: np.ndarray, limit: int, *, racing: bool
    ) -> np.ndarray:
        if not np.array_equal(mask, self._anchor.mask):
            self._anchor = self._new_anchor(mask)
        self.n_evaluations += len(ends)
        misses = np.empty(len(ends), dtype=np.int64)
        _count_misses(self._samples, self._anchor, flips, ends, limit, racing, misses)
        return misses

    def _new_anchor(self, mask: np.ndarray) -> _Anchor:
        features = np.flatnonzero(mask)
        distances = np.zeros((self.n_samples, len(self._samples.y)), dtype=np.float32)
        distances[:, self.n_samples :] = FAR
        np.fill_diagonal(distances, FAR)
        signs = np.ones(self.n_features, dtype=np.float32)
        _fill_distances(self._samples.rough, features, signs, distances)
        return _Anchor(mask.copy(), features, distances)


def best_mask(masks: np.ndarray, misses: np.ndarray) -> tuple[np.ndarray, Standing]:
    """The fittest mask; on ties the one with the fewest features, then the earliest."""
    sizes = np.count_nonzero(masks, axis=1)
    best = np.lexsort((sizes, misses))[0]
    return masks[best], Standing(int(misses[best]), int(sizes[best]))


def _listed(flips: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The set columns of each row, one row after another, and where each row's columns end."""
    cells = np.flatnonzero(flips)
    width = flips.shape[1]
    return cells % width, np.searchsorted(cells, np.arange(width, flips.size + 1, width))


def _least(misses: np.ndarray, limit: int) -> tuple[np.ndarray, int]:
    fewest = int(misses.min(initial=limit))
    return np.flatnonzero(misses == fewest), fewest


@kernel
def _fill_distances(
    rough: np.ndarray, features: np.ndarray, signs: np.ndarray, distances: np.ndarray
) -> None:
    for sample in range(len(distances)):
        _add_terms(rough, sample, features, signs, distances[sample])


@kernel
def _count_misses(
    samples: _Samples,
    anchor: _Anchor,
    all_flips: np.ndarray,
    ends: np.ndarray,
    limit: int,
    racing: bool,
    misses: np.ndarray,
) -> None:
    """Counting stops once past `limit`, which in a race falls to the fewest misses so far."""
    y, suspects = samples.y, samples.suspects
    row = np.empty(len(y), np.float32)
    bits = row.view(np.int32)
    exact = np.empty(len(suspects), np.float64)
    votes = np.empty(samples.n_classes, np.int64)
    signs = np.empty(len(anchor.mask), np.float32)
    for subset in range(len(ends)):
        flips = all_flips[ends[subset - 1] if subset > 0 else 0 : ends[subset]]
        size = len(anchor.features)
        for feature in flips:
            sign = -1 if anchor.mask[feature] else 1
            signs[feature] = sign
            size += sign
        # Twice the most that float32 can be off, over this many terms of at most 1.
        n_terms = len(anchor.features) + len(flips)
        doubt = n_terms * (n_terms + 8) * 2.0**-23
        count = 0 if size > 0 else len(suspects) + 1
        for place in range(len(suspects)):
            if count > limit:
                break
            sample = suspects[place]
            for other in range(len(row)):
                row[other] = anchor.distances[sample, other]
            _add_terms(samples.rough, sample, flips, signs, row)
            lead = _lead_of_own_class(row, bits, y, y[sample])
            if samples.n_neighbors == 1 and abs(lead) > doubt:
                is_missed = lead < 0
            else:
                _exact_distances(samples.values, sample, anchor.features, flips, exact)
                is_missed = _vote(exact, y, samples.n_neighbors, votes) != y[sample]
            if is_missed:
                suspects[count], suspects[place] = sample, suspects[count]
                count += 1
        misses[subset] = count
        if racing:
            limit = min(limit, count)


@step
def _add_terms(
    rough: np.ndarray, sample: int, features: np.ndarray, signs: np.ndarray, row: np.ndarray
) -> None:
    """Add each feature's squared differences from `sample`, times its sign, to `row`."""
    n_unrolled = len(features) & ~3
    for i in range(0, n_unrolled, 4):  # four at a time, to load and store `row` less often
        f, g, h, k = features[i], features[i + 1], features[i + 2], features[i + 3]
        own_f, own_g = rough[f, sample], rough[g, sample]
        own_h, own_k = rough[h, sample], rough[k, sample]
        sign_f, sign_g, sign_h, sign_k = signs[f], signs[g], signs[h], signs[k]
        for other in range(len(row)):
            a, b = rough[f, other] - own_f, rough[g, other] - own_g
            c, d = rough[h, other] - own_h, rough[k, other] - own_k
            row[other] += (sign_f * a * a + sign_g * b * b) + (sign_h * c * c + sign_k * d * d)
    for f in features[n_unrolled:]:
        own_f, sign_f = rough[f, sample], signs[f]
        for other in range(len(row)):
            a = rough[f, other] - own_f
            row[other] += sign_f * a * a


@step
def _lead_of_own_class(row: np.ndarray, bits: np.ndarray, y: np.ndarray, label: int) -> float:
    """The least distance to another class, minus the least to class `label`. Spoils `row`.

    `bits` is `row` read as integers. They order like the floats, and their minimum vectorises.
    Rounding can leave a distance just below 0; whichever of those wins is within the doubt.
    """
    highest = np.int32(0x7F000000)
    friend, stranger = highest, highest
    for other in range(len(bits)):
        distance, is_friend = bits[other], y[other] == label
        friend = min(friend, distance if is_friend else highest)
        stranger = min(stranger, highest if is_friend else distance)
    bits[0], bits[1] = stranger, friend
    return row[0] - row[1]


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
