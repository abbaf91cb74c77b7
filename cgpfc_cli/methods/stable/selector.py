"""A gene list that the data support, and that repeats in other samples."""

from typing import Any, Self

import numpy as np
from sklearn.utils.parallel import Parallel, delayed

from cgpfc_cli.errors import InputError
from cgpfc_cli.methods.base import Selector
from cgpfc_cli.methods.stable.correlation import rank_correlations
from cgpfc_cli.methods.stable.ranking import best, mean_of_best, ranking_scores
from cgpfc_cli.methods.stable.significance import Sampling, Tested, class_tests
from cgpfc_cli.methods.stable.values import Logged
from cgpfc_cli.parameters import Count, Natural, Seed, Share

_RESAMPLED_SHARE = 0.7
_MOST_STAND_INS = 5

StandIn = tuple[str, float]


class StableSelector(Selector):
    """Select features that differ between the classes, and would in another study too.

    Features that a test supports come first. Among them it prefers large changes, and changes
    shared with the leading features, because those repeat on other platforms. The values may be
    raw, logged or counts.

    Parameters
    ----------
    k : int, default=50
        The number of features to keep; fewer if fewer vary.
    fdr : float or None, default=None
        Keep only features with at most this q-value, which may be none. Without it the list is
        filled up to `k` whatever the evidence, as a classifier needs.
    resamples : int, default=30
        How often the selection is repeated on 70% of the samples, for `frequencies_`. With 0,
        neither `frequencies_` nor `stand_ins_` is computed.
    stand_in_correlation : float, default=0.7
        The least absolute rank correlation of a stand-in.
    random_state : int, Generator or None, default=None
        Draws the resamples. The selection itself does not depend on it.

    Attributes
    ----------
    q_values_ : ndarray of shape (n_features,)
        The least false discovery rate at which a feature differs between the classes.
    classes_ : ndarray of shape (n_classes,)
    log_fold_changes_ : ndarray of shape (n_classes, n_features)
        log2 of each class against the other samples. Logged values are taken to be log2.
    scores_ : ndarray of shape (n_features,)
        The `k` highest are selected. Constant features, and those past `fdr`, score -inf.
    evidence_ : ndarray of shape (n_features,)
        The squared test statistic, scaled so that the `k` highest average 1.
    frequencies_ : ndarray of shape (n_features,)
        The share of resamples that select each feature.
    stand_ins_ : dict of str to list of (str, float)
        For each selected feature, best first, up to five others with their Spearman correlations.
    """

    retired_settings = ("evidence_kept",)

    def __init__(
        self,
        *,
        k: Count = 50,
        fdr: Share | None = None,
        resamples: Natural = 30,
        stand_in_correlation: Share = 0.7,
        random_state: Seed = None,
    ) -> None:
        self.k = k
        self.fdr = fdr
        self.resamples = resamples
        self.stand_in_correlation = stand_in_correlation
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None, batches: Any = None) -> Self:
        """Select from `X`, of shape (n_samples, n_features), given the labels `y`.

        Samples with the same value in `groups` are one patient's: those of one class count once,
        and those of different classes are compared with each other. With `batches`, classes are
        compared within each batch.
        """
        X, y, self.classes_ = self._training_set(X, y)
        design = Sampling(
            _indicators(y),
            np.arange(len(y)) if groups is None else _codes("groups", groups, len(y)),
            _indicators(0 * y if batches is None else _codes("batches", batches, len(y))),
        )
        logged, n_features = Logged.of(X), X.shape[1]
        self.q_values_, self.scores_ = np.ones(n_features), np.full(n_features, -np.inf)
        self.evidence_ = np.zeros(n_features)
        self.log_fold_changes_ = np.zeros((len(self.classes_), n_features))
        if self.resamples:  # first, since the test of all samples uses up their values
            self.frequencies_ = self._frequencies(logged, design)
        if len(columns := logged.columns):
            tested = class_tests(logged.standardised, logged.spread, design)
            self.q_values_[columns], self.scores_[columns] = tested.q, self._scores(tested, logged)
            squares = np.square(tested.t).max(axis=0)
            self.evidence_[columns] = squares / mean_of_best(squares, self.k)
            differences = tested.differences * ([[-1], [1]] if len(self.classes_) == 2 else 1)
            shares = design.classes.mean(axis=0)
            self.log_fold_changes_[:, columns] = logged.log_fold_changes(differences, shares)
        selected = best(self.scores_, self.k)
        if self.resamples:
            self.stand_ins_ = self._stand_ins(X, selected)
        return self._keep(selected if len(selected) or self.fdr is not None else [0])

    def _scores(self, tested: Tested, logged: Logged) -> np.ndarray:
        scores = ranking_scores(tested, logged.spread, self.k)
        return scores if self.fdr is None else np.where(tested.q <= self.fdr, scores, -np.inf)

    def _frequencies(self, logged: Logged, design: Sampling) -> np.ndarray:
        def selection(drawn: np.ndarray) -> np.ndarray:
            tested = class_tests(logged.standardised[drawn], logged.spread, design.take(drawn))
            return logged.columns[best(self._scores(tested, logged), self.k)]

        rng, counts = np.random.default_rng(self.random_state), np.zeros(self.n_features_in_)
        draws = [_resample(design, rng) for _ in range(self.resamples * bool(len(logged.columns)))]
        # One thread, unless `joblib.parallel_config` allows more.
        for columns in Parallel(require="sharedmem")(map(delayed(selection), draws)):
            counts[columns] += 1
        return counts / self.resamples

    def _stand_ins(self, X: np.ndarray, selected: np.ndarray) -> dict[str, list[StandIn]]:
        names, found = self._feature_names(), {}
        for column, correlations in zip(selected, rank_correlations(X, selected), strict=True):
            strengths = np.abs(correlations)
            strengths[column] = -np.inf
            found[names[column]] = [
                (names[other], float(correlations[other]))
                for other in best(strengths, _MOST_STAND_INS)
                if strengths[other] >= self.stand_in_correlation
            ]
        return found


def _codes(name: str, values: Any, n_samples: int) -> np.ndarray:
    if np.shape(values) != (n_samples,):
        raise InputError(
            f"{name} has shape {np.shape(values)}; give one value for each of {n_samples} samples."
        )
    return np.unique(np.asarray(values, dtype=str), return_inverse=True)[1]


def _indicators(codes: np.ndarray) -> np.ndarray:
    return np.eye(codes.max() + 1)[codes]


def _resample(design: Sampling, rng: np.random.Generator) -> np.ndarray:
    """A mask of samples: 70% of the patients who have each class, or each set of classes."""
    present = np.zeros((design.groups.max() + 1, design.classes.shape[1]))
    np.maximum.at(present, design.groups, design.classes)
    kinds = np.unique(present, axis=0, return_inverse=True)[1]
    by_kind = [np.flatnonzero(kinds == kind) for kind in range(kinds.max() + 1)]
    drawn = [rng.permutation(own)[: round(_RESAMPLED_SHARE * len(own))] for own in by_kind]
    return np.isin(design.groups, np.concatenate(drawn))
