"""k top-scoring pairs (Tan et al. 2005, Bioinformatics 21:3896-3904)."""

import heapq

import numpy as np
from scipy.stats import rankdata
from sklearn.utils import Tags

from cgpfc_cli.compiled import kernel
from cgpfc_cli.methods.baselines.classifiers import Baseline
from cgpfc_cli.parameters import Count


class TopScoringPairs(Baseline):
    """A vote of pairs of features, on which of the two is higher within the sample.

    A pair scores the difference between the classes in how often its first feature is the higher.
    All pairs are searched. Equal scores are ordered by the difference between the classes in the
    pair's mean gap in rank, and the best `k` pairs that share no feature vote. The better pairs
    decide a drawn vote. With more than two classes, each class has `k` pairs against the rest.

    Its probabilities are shares of the vote: they rank, but are not calibrated.

    Parameters
    ----------
    k : int, default=10
        The number of pairs.

    Attributes
    ----------
    pairs_ : list of ndarray of shape (n_pairs, 2)
        For each class, the columns (higher, lower) that vote for it, best first.
    """

    def __init__(self, *, k: Count = 10) -> None:
        self.k = k

    def _learn(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        narrow = np.int16 if 2 * max(X.shape) < 2**15 else np.int32  # half the bits, half the time
        ranks = (2 * rankdata(X, axis=1)).astype(narrow)  # doubled, as ties give halves
        if y.max() == 1:
            pairs = top_pairs(ranks[y == 1], ranks[y == 0], self.k)
            self.pairs_ = [pairs[:, ::-1], pairs]
        else:
            labels = range(y.max() + 1)
            self.pairs_ = [top_pairs(ranks[y == c], ranks[y != c], self.k) for c in labels]
        self.priors_ = np.bincount(y) / len(y)
        return np.unique(np.concatenate(self.pairs_))

    def _probabilities(self, used: np.ndarray) -> np.ndarray:
        shares = np.tile(self.priors_, (len(used), 1))  # for a class that no pair tells apart
        for share, pairs in zip(shares.T, self.pairs_, strict=True):
            if len(pairs):
                higher, lower = np.searchsorted(self.columns_, pairs).T
                votes = (1 + np.sign(used[:, higher] - used[:, lower])) / 2
                weights = 1 + 1e-6 * 0.5 ** np.arange(len(pairs))  # decides only a draw
                share[:] = np.average(votes, axis=1, weights=weights)
        shares += 1e-12  # no class may get a vote
        return shares / shares.sum(axis=1, keepdims=True)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # two features make one pair
        return tags


def top_pairs(inside: np.ndarray, outside: np.ndarray, k: int) -> np.ndarray:
    """Up to `k` disjoint pairs of columns, the first the higher more often `inside` than `outside`.

    Both hold ranks, a row a sample.
    """
    shifts = inside.sum(axis=0) * len(outside) - outside.sum(axis=0) * len(inside)
    is_free = np.ones(inside.shape[1], dtype=bool)

    def best_of(first: int) -> tuple[int, int, int, int, int]:
        score, gap, second = _best_partner(inside, outside, shifts, is_free, first)
        return -abs(score), -gap, first, second, score

    # Taking a pair can only lower what other features reach, so an entry is renewed when it leads.
    leaders = [best_of(first) for first in range(len(is_free))]
    heapq.heapify(leaders)
    pairs: list[tuple[int, int]] = []
    while len(pairs) < k and leaders[0][0] < 0:
        _, _, first, second, score = heapq.heappop(leaders)
        if is_free[first] and is_free[second]:
            pairs.append((first, second) if score > 0 else (second, first))
            is_free[[first, second]] = False
        elif is_free[first]:
            heapq.heappush(leaders, best_of(first))
    return np.array(pairs, dtype=np.int64).reshape(-1, 2)


@kernel
def _best_partner(
    inside: np.ndarray, outside: np.ndarray, shifts: np.ndarray, is_free: np.ndarray, first: int
) -> tuple[int, int, int]:
    """The signed score, the rank gap and the column of `first`'s best pair with a later column.

    Both measures are multiplied by the two numbers of samples, so that ties are exact.
    """
    leads_inside, leads_outside = _leads(inside, first), _leads(outside, first)
    best, best_gap, partner = 0, 0, first
    for at in range(len(leads_inside)):
        score = leads_inside[at] * len(outside) - leads_outside[at] * len(inside)
        if abs(score) >= abs(best) and is_free[first + 1 + at]:
            gap = abs(shifts[first] - shifts[first + 1 + at])
            if abs(score) > abs(best) or gap > best_gap:
                best, best_gap, partner = score, gap, first + 1 + at
    return best, best_gap, partner


@kernel
def _leads(ranks: np.ndarray, first: int) -> np.ndarray:
    """For each later column, in how many more samples `first` is above it than below."""
    leads = np.zeros(ranks.shape[1] - first - 1, dtype=ranks.dtype)
    for sample in range(len(ranks)):
        own, later = ranks[sample, first], ranks[sample, first + 1 :]
        for at in range(len(later)):
            leads[at] += own > later[at]  # in one statement, the sum would widen to 64 bits
            leads[at] -= own < later[at]
    return leads
