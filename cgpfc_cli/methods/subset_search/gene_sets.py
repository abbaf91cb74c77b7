"""Batur and Diri's gene sets (their "feature groups"), and the selectors that start from them."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np

from cgpfc_cli.methods.base import Selector
from cgpfc_cli.methods.cfs import CFS
from cgpfc_cli.methods.subset_search.fitness import NeighbourFitness, Standing

MAX_REDRAWS = 1000
SearchSpace = Literal["union", "local"]


def bootstrap_gene_sets(
    X: np.ndarray, y: np.ndarray, n_sets: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """The columns that CFS selects on each of `n_sets` bootstraps, given class codes `y`."""
    draws = (_bootstrap(y, rng) for _ in range(n_sets))
    return [CFS().choose(X[rows], y[rows]) for rows in draws]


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


class GeneSetSelector(Selector):
    """Base of searches over masks of the union of the gene sets. Subclasses supply `_search`."""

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
            The gene sets to start from, which must come from these samples alone. By default,
            `bootstrap_gene_sets(X, y, n_groups, np.random.default_rng(random_state))`.
        """
        X, y, _ = self._training_set(X, y)
        # The search has its own stream, so it runs alike whoever computed the gene sets.
        rng = np.random.default_rng(np.random.default_rng(self.random_state).integers(2**63))
        if feature_groups is None:
            bootstrap_rng = np.random.default_rng(self.random_state)
            feature_groups = bootstrap_gene_sets(X, y, self.n_groups, bootstrap_rng)
        self.groups_ = _checked(feature_groups, X.shape[1])
        union = np.unique(np.concatenate(self.groups_))
        masks = np.array([np.isin(union, gene_set) for gene_set in self.groups_])
        fitness = NeighbourFitness(X, y, union, self.n_neighbors)
        best, standings = self._search(fitness, masks, rng)
        self.history_, self.n_evaluations_ = fitness.history(standings), fitness.n_evaluations
        self.fitness_ = self.history_[-1][0]
        return self._keep(union[best])

    def _search(
        self, fitness: NeighbourFitness, gene_sets: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, list[Standing]]:
        """The best mask found from the rows of `gene_sets`, and the best standing of each step."""
        raise NotImplementedError


def _checked(given: Sequence[Any], n_features: int) -> list[np.ndarray]:
    gene_sets = [np.asarray(columns) for columns in given]
    if not gene_sets:
        raise ValueError("feature_groups is empty. Give at least one gene set, or leave it out.")
    for number, columns in enumerate(gene_sets):
        is_indices = columns.ndim == 1 and columns.size > 0 and columns.dtype.kind in "iu"
        if not is_indices or columns.min() < 0 or columns.max() >= n_features:
            raise ValueError(
                f"feature_groups[{number}] must list at least one column, "
                f"as whole numbers from 0 to {n_features - 1}."
            )
    return [columns.astype(np.int64) for columns in gene_sets]
