"""A gene list that repeats when the samples change. docs/stable-selector.md gives the reasons."""

from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.linear_model import ridge_regression

from cgpfc_cli.compiled import kernel
from cgpfc_cli.errors import InputError
from cgpfc_cli.methods.base import Selector
from cgpfc_cli.parameters import Count, Seed, Share

_PEAK_DEVIATIONS = 3.0
_RIDGE = 10.0  # in units of the mean eigenvalue: only the few dominant factors are damped
_MOST_WEIGHT = 2.0  # of the prior against the evidence
_POOL = 500
_PARTNERS = 3
_RESAMPLED_SHARE = 0.7
_MOST_STAND_INS = 5

StandIn = tuple[str, float]


class _Profile(NamedTuple):
    """What some samples say, without their labels, about each feature that varies among them."""

    columns: np.ndarray
    ranks: np.ndarray  # (features, samples), centred and of length 1
    peaks: np.ndarray  # mean plus three deviations
    peak_errors: np.ndarray  # standard errors


class StableSelector(Selector):
    """Select features that tell the classes apart, and that other samples would select too.

    Far more genes have about the same evidence than fit on a list, so the order among them is
    mostly noise. This selector settles it by what barely changes between samples: how strongly a
    gene is expressed or, on standardised data, co-expressed. It does so only as far as the list
    keeps a stated share of the evidence.

    Parameters
    ----------
    k : int, default=50
        The number of features to keep; fewer if fewer vary, but at least one.
    evidence_kept : float, default=0.45
        For every m, the list's m best features hold at least this share of the evidence of the
        m best overall. 1 selects by evidence alone; lower values give a more stable list.
    resamples : int, default=30
        How often the selection is repeated on 70% of the samples, for `frequencies_`.
    stand_in_correlation : float, default=0.7
        The least absolute rank correlation of a stand-in.
    random_state : int, Generator or None, default=None
        Draws the resamples. The selection itself does not depend on it.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        The `k` highest are selected. Constant features score minus infinity.
    evidence_ : ndarray of shape (n_features,)
        The part of the score that comes from the labels. The `k` highest average 1.
    frequencies_ : ndarray of shape (n_features,)
        The share of resamples that select each feature.
    stand_ins_ : dict of str to list of (str, float)
        For each selected feature, best first, up to five others with their Spearman correlations.
    """

    def __init__(
        self,
        *,
        k: Count = 50,
        evidence_kept: Share = 0.45,
        resamples: Count = 30,
        stand_in_correlation: Share = 0.7,
        random_state: Seed = None,
    ) -> None:
        self.k = k
        self.evidence_kept = evidence_kept
        self.resamples = resamples
        self.stand_in_correlation = stand_in_correlation
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Select from `X`, of shape (n_samples, n_features), given the labels `y`.

        Samples with the same value in `groups`, such as a patient's, are resampled together.
        """
        X, codes, _ = self._training_set(X, y)
        units = _resampling_units(groups, len(codes))
        values = np.array(X.T, order="C")
        order = values.argsort().astype(np.uint32)

        rng = np.random.default_rng(self.random_state)
        counts = np.zeros(len(values))
        for _ in range(self.resamples):
            drawn = _resample(units, codes, rng)
            scores, _ = self._score(_Profile(*_describe(values, order, drawn)), codes[drawn])
            counts[_best(scores, self.k)] += 1
        self.frequencies_ = counts / self.resamples

        profile = _Profile(*_describe(values, order, np.ones(len(codes), dtype=bool)))
        self.scores_, self.evidence_ = self._score(profile, codes)
        selected = _best(self.scores_, self.k)
        names = self._feature_names()
        self.stand_ins_ = {names[j]: self._stand_ins(profile, j, names) for j in selected}
        return self._keep(selected if len(selected) else [0])

    def _score(self, profile: _Profile, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each feature's score, and its evidence."""
        scores, evidence = np.full(self.n_features_in_, -np.inf), np.zeros(self.n_features_in_)
        if k := min(self.k, len(profile.columns)):
            found = _evidence(profile.ranks, y, k)
            prior = _prior(profile, found)
            evidence[profile.columns] = found
            scores[profile.columns] = found + _weight(found, prior, k, self.evidence_kept) * prior
        return scores, evidence

    def _stand_ins(self, profile: _Profile, column: int, names: list[str]) -> list[StandIn]:
        row = profile.columns.searchsorted(column)
        correlations = np.clip(profile.ranks @ profile.ranks[row], -1, 1)
        strengths = np.abs(correlations)
        strengths[row] = -np.inf
        return [
            (names[profile.columns[other]], float(correlations[other]))
            for other in _best(strengths, _MOST_STAND_INS)
            if strengths[other] >= self.stand_in_correlation
        ]


def _evidence(ranks: np.ndarray, y: np.ndarray, k: int) -> np.ndarray:
    """Squared ridge coefficient for the class and direction that a feature marks best."""
    indicators = (y[:, None] == np.unique(y)).astype(float)
    indicators -= indicators.mean(axis=0)
    indicators /= np.linalg.norm(indicators, axis=0) if indicators.any() else 1
    penalty = _RIDGE * len(ranks) / min(ranks.shape)
    effects = ridge_regression(ranks.T, indicators, penalty, solver="cholesky", check_input=False)
    markers = np.maximum(np.vstack([effects, -effects]), 0) ** 2
    # Classes and directions are levelled half-way, so that the easiest does not fill the list.
    levelled = np.max([row / _mean_of_best(row, (k + 1) // 2) ** 0.5 for row in markers], axis=0)
    return levelled / _mean_of_best(levelled, k)


def _prior(profile: _Profile, evidence: np.ndarray) -> np.ndarray:
    """Peak expression, as far as its differences exceed sampling error; else co-expression."""
    coexpression = _coexpression(profile.ranks, evidence)
    centred = profile.peaks - np.median(profile.peaks)
    typical = np.median(np.abs(centred))
    spread, noise = 1.4826 * typical, np.median(profile.peak_errors)  # both as deviations
    if spread > noise:
        reliability = 1 - (noise / spread) ** 2
        compressed = np.arcsinh(centred / typical)  # makes raw and log scales alike
        prominence = (compressed - compressed.mean()) / compressed.std()
        return reliability * prominence + (1 - reliability) * coexpression
    return coexpression


def _coexpression(ranks: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """Mean correlation with the closest partners, among the features with most evidence."""
    pool = _best(evidence, _POOL)
    members = ranks[pool]
    correlations = members @ members.T
    np.fill_diagonal(correlations, 0)
    correlations.sort()
    strengths = np.zeros(len(ranks))
    strengths[pool] = correlations[:, -_PARTNERS:].mean(axis=1)
    return strengths


def _weight(evidence: np.ndarray, prior: np.ndarray, k: int, share: float) -> float:
    """The highest weight of the prior, by bisection, at which the list keeps `share`."""
    required = share * evidence[_best(evidence, k)].cumsum()

    def keeps_enough(weight: float) -> bool:
        held = np.sort(evidence[_best(evidence + weight * prior, k)])[::-1]
        return bool(np.all(held.cumsum() >= required))

    if keeps_enough(_MOST_WEIGHT):
        return _MOST_WEIGHT
    low, high = 0.0, _MOST_WEIGHT
    for _ in range(10):
        middle = (low + high) / 2
        low, high = (middle, high) if keeps_enough(middle) else (low, middle)
    return low


def _best(scores: np.ndarray, k: int) -> np.ndarray:
    """Up to `k` positions by falling score, the first on ties; none that scores minus infinity."""
    k = min(k, len(scores))
    leaders = np.flatnonzero((scores >= np.partition(scores, -k)[-k]) & (scores > -np.inf))
    return leaders[np.argsort(-scores[leaders], kind="stable")[:k]]


def _mean_of_best(values: np.ndarray, k: int) -> float:
    """For dividing by: 1 if they are all 0."""
    return float(np.partition(values, -k)[-k:].mean()) or 1.0


def _resampling_units(groups: Any, n_samples: int) -> np.ndarray:
    if groups is None:
        return np.arange(n_samples)
    if np.shape(groups) != (n_samples,):
        raise InputError(
            f"groups has shape {np.shape(groups)}; give one value for each of {n_samples} samples."
        )
    return np.unique(np.asarray(groups, dtype=str), return_inverse=True)[1]


def _resample(units: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A mask of samples: 70% of each class's units. A unit has the class of its first sample."""
    labels = y[np.unique(units, return_index=True)[1]]
    by_class = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    drawn = [rng.permutation(own)[: round(_RESAMPLED_SHARE * len(own))] for own in by_class]
    return np.isin(units, np.concatenate(drawn))


@kernel
def _describe(values: np.ndarray, order: np.ndarray, drawn: np.ndarray) -> tuple[np.ndarray, ...]:
    """The fields of a `_Profile` of the `drawn` samples. `order` sorts each row of `values`."""
    n_features, n = len(values), 0
    places = np.empty(len(drawn), np.uint32)
    for sample in range(len(drawn)):
        places[sample] = n
        n += drawn[sample]
    ranks, peaks, errors = np.empty((n_features, n)), np.empty(n_features), np.empty(n_features)
    rising, owners = np.empty(n + 1), np.empty(n + 1, np.uint32)
    columns, j = np.empty(n_features, np.int64), 0
    for column in range(n_features):
        count = 0
        for sample in order[column]:
            rising[count], owners[count] = values[column, sample], places[sample]
            count += drawn[sample]
        if rising[0] == rising[n - 1]:
            continue

        start, squares, mean = 0, 0.0, 0.0
        for stop in range(1, n + 1):
            mean += rising[stop - 1]
            if stop == n or rising[stop] > rising[start]:
                rank = (start + stop - n) / 2  # ties share their mean rank
                squares += (stop - start) * rank**2
                for i in range(start, stop):
                    ranks[j, owners[i]] = rank
                start = stop
        mean /= n
        variance, scale = 0.0, 1 / np.sqrt(squares)
        for i in range(n):
            ranks[j, i] *= scale
            variance += (rising[i] - mean) ** 2
        variance /= n
        deviation = np.sqrt(variance)
        peaks[j] = mean + _PEAK_DEVIATIONS * deviation
        # The delta method: the sum of each sample's squared influence on the peak.
        slope, influence = _PEAK_DEVIATIONS / (2 * deviation), 0.0
        for i in range(n):
            away = rising[i] - mean
            influence += (away + slope * (away**2 - variance)) ** 2
        columns[j], errors[j] = column, np.sqrt(influence) / n
        j += 1
    return columns[:j], ranks[:j], peaks[:j], errors[:j]
