"""Leave-one-out nearest-neighbour accuracy, the fitness of every subset search."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cgpfc_cli.methods.subset_search.additions import miss_floors
from cgpfc_cli.methods.subset_search.neighbours import as_anchor, as_samples, count_misses

FEWEST_TO_SCREEN = 150  # with fewer samples, a full count is as quick as a floor


class Standing(NamedTuple):
    """How good a mask is. The lowest is best."""

    misses: int
    size: int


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
        self._samples = as_samples(self.values, y, min(int(n_neighbors), self.n_samples - 1))
        self._anchor = as_anchor(self._samples, np.zeros(self.n_features, dtype=bool))
        self._anchored_at = 0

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
        bounds = np.arange(len(features) + 1)
        return _least(self._score(mask, features, bounds, limit, racing=True), limit)

    def fittest_additions(
        self, mask: np.ndarray, features: np.ndarray, limit: int
    ) -> tuple[np.ndarray, int]:
        """As `fittest_flips`, for features outside `mask`. Quickest if the likeliest come first."""
        if self._samples.n_neighbors > 1 or self.n_samples < FEWEST_TO_SCREEN:
            return self.fittest_flips(mask, features, limit)
        floors = miss_floors(self.values, self.y, mask, self._samples.suspects())
        misses = np.full(len(features), limit + 1)
        # Each heat lowers the limit for the next, which is four times as large.
        for heat in np.split(np.arange(len(features)), 4 ** np.arange(1, 12)):
            hopeful = heat[floors(features[heat], limit) <= limit]
            self.n_evaluations += len(heat) - len(hopeful)
            fittest, limit = self.fittest_flips(mask, features[hopeful], limit)
            misses[hopeful[fittest]] = limit
        return _least(misses, limit)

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
        self, mask: np.ndarray, flips: np.ndarray, bounds: np.ndarray, limit: int, *, racing: bool
    ) -> np.ndarray:
        # An anchor fixes the order of the samples, which gets better as more subsets are scored.
        is_stale = self.n_evaluations > 2 * self._anchored_at
        if is_stale or not np.array_equal(mask, self._anchor.mask):
            self._anchor, self._anchored_at = as_anchor(self._samples, mask), self.n_evaluations
        self.n_evaluations += len(bounds) - 1
        return count_misses(self._samples, self._anchor, flips, bounds, limit, racing)


def best_mask(masks: np.ndarray, misses: np.ndarray) -> tuple[np.ndarray, Standing]:
    """The fittest mask; on ties the one with the fewest features, then the earliest."""
    sizes = np.count_nonzero(masks, axis=1)
    best = np.lexsort((sizes, misses))[0]
    return masks[best], Standing(int(misses[best]), int(sizes[best]))


def _listed(flips: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The set columns of each row, one row after another, and the bounds between the rows."""
    cells = np.flatnonzero(flips)
    width = flips.shape[1]
    return cells % width, np.searchsorted(cells, np.arange(0, flips.size + 1, width))


def _least(misses: np.ndarray, limit: int) -> tuple[np.ndarray, int]:
    fewest = int(misses.min(initial=limit))
    return np.flatnonzero(misses == fewest), fewest
