"""The order in which features enter the list. docs/stable-selector.md gives the reasons."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from cgpfc_cli.compiled import kernel
from cgpfc_cli.methods.stable.significance import Tested, in_order

SUPPORTED = 0.1  # the q-value up to which a feature goes before all others
_BROAD = 100  # supported features, at which a class difference counts as half broad
_RIDGE = 4.0  # in mean eigenvalues: it damps only factors that move many features
_LEADERS = 20
_MOST_SMOOTHING = 0.8
_SPECIFIC_EVERY = 2
_FLAT = 1e-4  # of the longest feature; a shorter one holds only rounding errors
_GRAM_BLOCK = 4096  # features


class Ranking:
    """Scores the features by a test of all rows, or by one of a resample.

    How the rows resemble each other is the costly part, and is worked out once, from `whole`.
    """

    def __init__(self, values: np.ndarray, spread: np.ndarray, whole: Tested, k: int) -> None:
        self.values, self.spread, self.k = values, spread, k
        self.n_rows, n_features = np.count_nonzero(whole.weights), len(spread)
        # The Gram matrix of the rows, as a list of factors: whichever form is the smaller.
        if n_features < len(values) / 2:
            features = self._features(whole, slice(None))
            self.gram = [features, features.T]
        else:
            self.gram = [np.zeros((len(values), len(values)), np.float32)]
            for start in range(0, n_features, _GRAM_BLOCK):
                features = self._features(whole, slice(start, start + _GRAM_BLOCK))
                self.gram[0] += features @ features.T

    def scores(self, tested: Tested) -> np.ndarray:
        """From 1 to 2 for supported features, below 1 for others, and -inf for constant ones."""
        inverse_lengths = (1 / _divisors(tested)).astype(np.float32)
        varies = inverse_lengths > 0
        if not varies.any():
            return np.zeros(len(varies))
        deviations = tested.lengths * self.spread
        deviations = (deviations / np.sqrt(np.mean(deviations**2))).astype(np.float32)
        is_supported = tested.q <= SUPPORTED
        breadth = float(1 - _BROAD / (np.count_nonzero(is_supported) + _BROAD))
        weighted = (1.001 - tested.q).astype(np.float32) * deviations

        def sizes(correlations: np.ndarray) -> np.ndarray:
            """A moderated t of each correlation, weighted by the chance that it is no accident."""
            noise = deviations * np.sqrt(np.maximum(1 - correlations**2, 0))
            return np.abs(correlations) * weighted / (noise + 1 + breadth)

        # The sum of a class's leading features, which shows its degree in each sample.
        plain = (tested.sums / _lengths(tested.contrasts)[:, None]).astype(np.float32)
        plain *= inverse_lengths
        leaders = [best(row, _LEADERS) for row in sizes(plain)]
        sums = [
            self._features(tested, at) @ np.sign(row[at])
            for at, row in zip(leaders, plain, strict=True)
        ]
        targets = np.column_stack([*self._specific(tested, int(varies.sum())), *sums])
        targets *= tested.weights[:, None] / _lengths(targets)
        specific, shared = np.split(targets.T.astype(np.float32) @ self.values * inverse_lengths, 2)
        smoothed = specific + _MOST_SMOOTHING * breadth * (shared - specific)

        places = np.minimum(
            _places(sizes(smoothed), self.k),
            _SPECIFIC_EVERY * _places(sizes(specific), self.k) + 0.5,
        )
        return np.where(varies, is_supported + 1 / (1 + places), -np.inf)

    def _features(self, tested: Tested, columns: slice | np.ndarray) -> np.ndarray:
        """As they were tested, and of length 1."""
        features = _projected(tested, self.values[:, columns])
        features *= tested.weights[:, None].astype(np.float32)
        features /= _divisors(tested, columns).astype(np.float32)
        return features

    def _specific(self, tested: Tested, n_varying: int) -> list[np.ndarray]:
        """Each class, less what the dominant factors explain of it: a ridge fit's residuals."""
        n_rows = int(np.count_nonzero(tested.weights))
        share = n_rows / self.n_rows  # the Gram matrix has features of length 1 over all rows
        penalty = _RIDGE * share * n_varying / min(n_rows, len(self.spread))

        def penalised(vector: np.ndarray) -> np.ndarray:
            product = np.linalg.multi_dot([*self.gram, vector.astype(np.float32)])
            return _projected(tested, product[:, None])[:, 0] + penalty * vector

        system = LinearOperator((len(self.values),) * 2, penalised, dtype=float)
        solutions = [cg(system, contrast, rtol=1e-5)[0] for contrast in tested.contrasts.T]
        return list(_projected(tested, np.transpose(solutions)).T)


def _projected(tested: Tested, columns: np.ndarray) -> np.ndarray:
    """Without the nuisance, and 0 in the rows that took no part."""
    nuisance = tested.nuisance.astype(columns.dtype)
    return (tested.weights > 0)[:, None] * columns - np.dot(nuisance, nuisance.T @ columns)


def _divisors(tested: Tested, columns: slice | np.ndarray = slice(None)) -> np.ndarray:
    """The features' lengths; infinite for those that do not vary."""
    lengths = tested.lengths[columns]
    return np.where(lengths > _FLAT * tested.lengths.max(), lengths, np.inf)


def best(scores: np.ndarray, k: int) -> np.ndarray:
    """Up to `k` positions by falling score, the first on ties; none that scores minus infinity."""
    k = min(k, len(scores))
    leaders = np.flatnonzero((scores >= np.partition(scores, -k)[-k]) & (scores > -np.inf))
    return leaders[np.argsort(-scores[leaders], kind="stable")[:k]]


def mean_of_best(values: np.ndarray, k: int) -> float:
    """For dividing by: 1 if they are all 0."""
    return float(values[best(values, k)].mean()) or 1.0


def _places(sizes: np.ndarray, k: int) -> np.ndarray:
    """Each feature's place, from 1, by the class that it marks best."""
    # Classes are levelled half-way, so that the easiest does not fill the list.
    levelled = np.max(
        [row / mean_of_best(row, k // len(sizes) + 1) ** 0.5 for row in sizes], axis=0
    )
    return _first_places(*in_order(-levelled))


@kernel
def _first_places(ordered: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Ties share the first of their places."""
    places, place = np.empty(len(order)), 1
    for at in range(len(order)):
        if ordered[at] > ordered[place - 1]:
            place = at + 1
        places[order[at]] = place
    return places


def _lengths(columns: np.ndarray) -> np.ndarray:
    """For dividing by."""
    lengths = np.linalg.norm(columns, axis=0)
    return np.where(lengths > 0, lengths, np.inf)
