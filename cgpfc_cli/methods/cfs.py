"""Hall's correlation-based feature selection, as WEKA's CfsSubsetEval with BestFirst does it."""

from typing import Any, NamedTuple, Self

import numpy as np

from cgpfc_cli.compiled import kernel
from cgpfc_cli.methods.base import Selector
from cgpfc_cli.parameters import Count, NonNegative
from cgpfc_cli.relevance.anova import top_by_f
from cgpfc_cli.relevance.uncertainty import Variables, relevant_features, uncertainties

NEGLIGIBLE_SU = 1e-6


class _Subset(NamedTuple):
    """Genes, with the running totals that price each extension in constant time."""

    genes: tuple[int, ...]
    relevance: float  # summed SU with the class
    redundancy: float  # summed SU over pairs
    total_su: np.ndarray  # each gene's summed SU with the members; infinite for a member
    highest_su: np.ndarray  # each gene's highest SU with a member; infinite for a member


class _Extension(NamedTuple):
    merit: float
    parent: _Subset
    gene: int


class CFS(Selector):
    """Select features that say much about the class and little about each other.

    Features are discretised by MDL. A best-first search then maximises the merit of k features,
    sum(SU with the class) / sqrt(k + 2 sum(SU over pairs)), where SU is symmetrical uncertainty.
    The defaults give WEKA's subsets. If no feature has a cut point, the one with the highest
    ANOVA F is kept.

    Parameters
    ----------
    patience : int, default=5
        Expansions in a row without a better subset that end the search; also the queue's length.
    min_gain : float, default=1e-5
        A subset is better only if its merit is higher by more than this.
    locally_predictive : bool, default=True
        After the search, add each feature that is no closer to a selected one than to the class.

    Attributes
    ----------
    merit_ : float
        The merit of the search's subset, before locally predictive features are added.
    """

    def __init__(
        self, *, patience: Count = 5, min_gain: NonNegative = 1e-5, locally_predictive: bool = True
    ) -> None:
        self.patience = patience
        self.min_gain = min_gain
        self.locally_predictive = locally_predictive

    def fit(self, X: Any, y: Any) -> Self:
        """Select among the features of `X`, of shape (n_samples, n_features), given labels."""
        X, y, _ = self._training_set(X, y)
        return self._keep(self.choose(X, y))

    def choose(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        """The columns that `fit` would keep, rising. Unchecked: finite float64, and class codes."""
        columns, class_su, variables = relevant_features(X, y)
        class_su = _as_stored(class_su)
        subset, self.merit_ = self._search(class_su, variables)
        if self.locally_predictive:
            subset = _with_locally_predictive(subset, class_su, variables)
        return columns[sorted(subset.genes)] if subset.genes else top_by_f(X, y, 1)

    def _search(self, class_su: np.ndarray, variables: Variables) -> tuple[_Subset, float]:
        subset = empty = _Subset((), 0.0, 0.0, np.zeros(len(class_su)), np.zeros(len(class_su)))
        best = None
        best_merit, n_stale = 0.0, 0
        queue: list[_Extension] = []
        while True:
            merits = (subset.relevance + class_su) / np.sqrt(
                len(subset.genes) + 1 + 2 * (subset.redundancy + subset.total_su)
            )
            leaders = np.full(self.patience, -1, dtype=np.int64)
            winner = _rank(merits, best_merit, float(self.min_gain), leaders)
            if winner < 0:
                n_stale += 1
            else:
                best, best_merit, n_stale = (subset, winner), float(merits[winner]), 0
            queue += [_Extension(merits[g], subset, g) for g in leaders.tolist() if g >= 0]
            # The sort is stable, so earlier entries win ties.
            queue = sorted(queue, key=lambda entry: -entry.merit)[: self.patience]
            if n_stale == self.patience or not queue:
                break
            head = queue.pop(0)
            subset = _extended(head.parent, head.gene, class_su, variables)
        return (empty if best is None else _extended(*best, class_su, variables)), best_merit


def _as_stored(su: np.ndarray) -> np.ndarray:
    """WEKA keeps each SU as float32, and its subsets depend on that rounding."""
    return su.astype(np.float32).astype(np.float64)


def _extended(subset: _Subset, gene: int, class_su: np.ndarray, variables: Variables) -> _Subset:
    su = _as_stored(uncertainties(variables, gene)[:-1])
    su[su < NEGLIGIBLE_SU] = 1  # WEKA counts independent genes as fully redundant
    su[gene] = np.inf
    return _Subset(
        (*subset.genes, gene),
        subset.relevance + class_su[gene],
        subset.redundancy + subset.total_su[gene],
        subset.total_su + su,
        np.maximum(subset.highest_su, su),
    )


def _with_locally_predictive(
    subset: _Subset, class_su: np.ndarray, variables: Variables
) -> _Subset:
    """By falling relevance, add each gene that is no closer to a member than to the class."""
    waiting = np.argsort(-class_su, kind="stable")
    while len(waiting := waiting[subset.highest_su[waiting] <= class_su[waiting]]):
        subset = _extended(subset, int(waiting[0]), class_su, variables)
    return subset


@kernel
def _rank(merits: np.ndarray, incumbent: float, min_gain: float, leaders: np.ndarray) -> int:
    """Visit extensions in order, and return the last to become the incumbent, or -1.

    Fills `leaders` with the best ones, the earlier first on ties. A merit of 0 marks a member.
    """
    winner, to_enter = -1, 0.0
    for gene in range(len(merits)):
        merit = merits[gene]
        if merit - incumbent > min_gain:
            winner, incumbent = gene, merit
        if merit > to_enter:
            place = len(leaders) - 1
            while place > 0 and (leaders[place - 1] < 0 or merits[leaders[place - 1]] < merit):
                leaders[place] = leaders[place - 1]
                place -= 1
            leaders[place] = gene
            to_enter = merits[leaders[-1]] if leaders[-1] >= 0 else 0.0
    return winner
