"""Batur and Diri's correlation-based feature groups, and the selectors that start from them."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from cgpfc_cli.methods.base import Selector
from cgpfc_cli.methods.cfs import CFS
from cgpfc_cli.methods.subset_search.fitness import NeighbourFitness

MAX_REDRAWS = 1000


def correlation_groups(
    X: np.ndarray, y: np.ndarray, n_groups: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """The columns that CFS selects on each of `n_groups` bootstraps, given class codes `y`."""
    draws = (_bootstrap(y, rng) for _ in range(n_groups))
    return [CFS().fit(X[rows], y[rows]).get_support(indices=True) for rows in draws]


def _bootstrap(y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Rows drawn with replacement, among which every class occurs."""
    _, one_of_each = np.unique(y, return_index=True)
    for _ in range(MAX_REDRAWS):
        rows = rng.integers(len(y), size=len(y))
        if len(np.unique(y[rows])) == len(one_of_each):
            return rows
    # With many tiny classes, redrawing might never end.
    rows[: len(one_of_each)] = one_of_each
    return rows


class GroupSelector(Selector):
    """Base of searches over masks of the union of the groups. Subclasses supply `_search`."""

    n_groups: int
    n_neighbors: int
    random_state: Any

    def fit(self, X: Any, y: Any, feature_groups: Sequence[Any] | None = None) -> Self:
        """Select features.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)
        feature_groups : sequence of arrays of column indices, optional
            The groups to start from, which must come from these samples alone. By default,
            `correlation_groups(X, y, n_groups, np.random.default_rng(random_state))`.
        """
        X, y, _ = self._training_set(X, y)
        # The search has its own stream, so it runs alike whoever computed the groups.
        rng = np.random.default_rng(np.random.default_rng(self.random_state).integers(2**63))
        if feature_groups is None:
            groups_rng = np.random.default_rng(self.random_state)
            feature_groups = correlation_groups(X, y, self.n_groups, groups_rng)
        self.groups_ = _checked(feature_groups, X.shape[1])
        union = np.unique(np.concatenate(self.groups_))
        masks = np.array([np.isin(union, group) for group in self.groups_])
        fitness = NeighbourFitness(X, y, union, self.n_neighbors)
        best = self._search(fitness, masks, rng)
        self.fitness_ = fitness.accuracy(best)
        return self._keep(union[best])

    def _search(
        self, fitness: NeighbourFitness, groups: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """The best mask found, starting from the rows of `groups`."""
        raise NotImplementedError


def _checked(feature_groups: Sequence[Any], n_features: int) -> list[np.ndarray]:
    groups = [np.asarray(group) for group in feature_groups]
    if not groups:
        raise ValueError("feature_groups is empty. Give at least one group, or leave it out.")
    for number, group in enumerate(groups):
        is_indices = group.ndim == 1 and group.size > 0 and group.dtype.kind in "iu"
        if not is_indices or group.min() < 0 or group.max() >= n_features:
            raise ValueError(
                f"feature_groups[{number}] must list at least one column, "
                f"as whole numbers from 0 to {n_features - 1}."
            )
    return [group.astype(np.int64) for group in groups]
