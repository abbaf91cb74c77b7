"""Greedy searches that add or delete one feature at a time."""

from typing import Any, Self

import numpy as np

from cgpfc_cli.methods.base import Selector
from cgpfc_cli.methods.subset_search.fitness import NeighbourFitness
from cgpfc_cli.parameters import Count, Natural
from cgpfc_cli.relevance.anova import top_by_f


def _shortlist(X: np.ndarray, y: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The top columns by ANOVA F in rising order, and their positions in it by falling F."""
    ranked = top_by_f(X, y, count)
    columns = np.sort(ranked)
    return columns, np.searchsorted(columns, ranked)


class ForwardSelector(Selector):
    """Sequential forward selection (SFS) by leave-one-out nearest-neighbour accuracy.

    Each step adds the feature that gives the highest accuracy. Ties go to the highest ANOVA F,
    so that the order of the columns does not decide.

    Parameters
    ----------
    max_features : int, default=50
        The search ends at this size, or earlier if no feature raises the accuracy.
    n_neighbors : int, default=1
        Neighbours that vote in the fitness.

    Attributes
    ----------
    fitness_ : float
        The subset's leave-one-out accuracy. It guided the search, so it is optimistic.
    """

    def __init__(self, max_features: Count = 50, *, n_neighbors: Count = 1) -> None:
        self.max_features = max_features
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any) -> Self:
        """Select among the features of `X`, of shape (n_samples, n_features), given labels."""
        X, y, _ = self._training_set(X, y)
        columns, candidates = _shortlist(X, y, X.shape[1])
        fitness = NeighbourFitness(X, y, columns, self.n_neighbors)
        mask = np.zeros(len(columns), dtype=bool)
        misses = len(y) + 1
        for _ in range(self.max_features):
            fittest, misses = fitness.fittest_flips(mask, candidates, misses - 1)
            if len(fittest) == 0:
                break
            mask[candidates[fittest[0]]] = True
            candidates = np.delete(candidates, fittest[0])
        self.fitness_ = fitness.accuracy(mask)
        return self._keep(columns[mask])


class BackwardEliminator(Selector):
    """Backward elimination (BES) by leave-one-out nearest-neighbour accuracy.

    Each step deletes the feature whose loss leaves the highest accuracy, the one with the lowest
    ANOVA F on ties. The result is the most accurate subset on the way, the smallest on ties.

    Parameters
    ----------
    n_candidates : int, default=100
        The search starts from this many features, those with the highest ANOVA F.
    iterations : int, default=50
        The number of deletions. One feature always remains.
    n_neighbors : int, default=1
        Neighbours that vote in the fitness.

    Attributes
    ----------
    fitness_ : float
        The subset's leave-one-out accuracy. It guided the search, so it is optimistic.
    """

    def __init__(
        self, n_candidates: Count = 100, *, iterations: Natural = 50, n_neighbors: Count = 1
    ) -> None:
        self.n_candidates = n_candidates
        self.iterations = iterations
        self.n_neighbors = n_neighbors

    def fit(self, X: Any, y: Any) -> Self:
        """Select among the features of `X`, of shape (n_samples, n_features), given labels."""
        X, y, _ = self._training_set(X, y)
        columns, candidates = _shortlist(X, y, self.n_candidates)
        fitness = NeighbourFitness(X, y, columns, self.n_neighbors)
        mask = np.ones(len(columns), dtype=bool)
        best, fewest = mask.copy(), fitness.misses(mask[None])[0]
        for _ in range(min(self.iterations, len(columns) - 1)):
            fittest, misses = fitness.fittest_flips(mask, candidates, len(y))
            mask[candidates[fittest[-1]]] = False
            candidates = np.delete(candidates, fittest[-1])
            if misses <= fewest:
                best, fewest = mask.copy(), misses
        self.fitness_ = fitness.accuracy(best)
        return self._keep(columns[best])
