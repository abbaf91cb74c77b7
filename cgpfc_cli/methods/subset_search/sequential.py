"""Greedy searches that add or delete one feature at a time."""

from typing import Any, Self

import numpy as np

from cgpfc_cli.methods.base import Selector
from cgpfc_cli.methods.subset_search.fitness import NeighbourFitness, Standing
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
    history_ : list of (float, int)
        The best subset's fitness and size, after each addition.
    n_evaluations_ : int
        Subsets scored, including those dropped part of the way as hopeless.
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
        misses, standings = len(y) + 1, []
        for size in range(1, self.max_features + 1):
            fittest, misses = fitness.fittest_additions(mask, candidates, misses - 1)
            if len(fittest) == 0:
                break
            mask[candidates[fittest[0]]] = True
            candidates = np.delete(candidates, fittest[0])
            standings.append(Standing(misses, size))
        self.history_, self.n_evaluations_ = fitness.history(standings), fitness.n_evaluations
        self.fitness_ = self.history_[-1][0]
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
    history_ : list of (float, int)
        The best subset's fitness and size, at the start and after each deletion.
    n_evaluations_ : int
        Subsets scored, including those dropped part of the way as hopeless.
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
        best, standings = mask.copy(), [Standing(int(fitness.misses(mask[None])[0]), len(mask))]
        for _ in range(min(self.iterations, len(columns) - 1)):
            fittest, misses = fitness.fittest_flips(mask, candidates, len(y))
            mask[candidates[fittest[-1]]] = False
            candidates = np.delete(candidates, fittest[-1])
            if misses <= standings[-1].misses:
                best = mask.copy()
            standings.append(min(standings[-1], Standing(misses, len(candidates))))
        self.history_, self.n_evaluations_ = fitness.history(standings), fitness.n_evaluations
        self.fitness_ = self.history_[-1][0]
        return self._keep(columns[best])
