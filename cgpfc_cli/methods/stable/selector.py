"""A gene list that the data support, and that repeats in other samples."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.utils.parallel import Parallel, delayed

from cgpfc_cli.errors import InputError
from cgpfc_cli.matrices import varying
from cgpfc_cli.methods.base import Selector
from cgpfc_cli.methods.stable.brightness import restore_shift
from cgpfc_cli.methods.stable.correlation import rank_correlations
from cgpfc_cli.methods.stable.ranking import Ranking, best, mean_of_best
from cgpfc_cli.methods.stable.rows import Sampling, independent_rows
from cgpfc_cli.methods.stable.significance import Tested, class_tests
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
        Each class against the other samples: in log2 if `took_logs_`, else in the values' units.
    took_logs_ : bool
        Whether the values were raw, so that the selector logged them.
    brightness_ : ndarray of shape (n_classes,)
        In the same units, a shift of each class that most features share. It cannot be told from
        depth or brightness, and is no finding. Zeros if there is none.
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
        n_features, n_classes = X.shape[1], len(self.classes_)
        self.q_values_, self.scores_ = np.ones(n_features), np.full(n_features, -np.inf)
        self.evidence_, self.brightness_ = np.zeros(n_features), np.zeros(n_classes)
        self.log_fold_changes_, self.took_logs_ = np.zeros((n_classes, n_features)), False
        if self.resamples:
            self.frequencies_ = np.zeros(n_features)
        if len(columns := np.flatnonzero(varying(X))):
            self._measure(Logged.of(X, columns), columns, design)
        selected = best(self.scores_, self.k)
        if self.resamples:
            self.stand_ins_ = self._stand_ins(X, selected)
        return self._keep(selected if len(selected) or self.fdr is not None else [0])

    def _measure(self, logged: Logged, columns: np.ndarray, design: Sampling) -> None:
        """Fill in the attributes of the `columns` that vary."""
        shift = restore_shift(logged, design)
        rows = independent_rows(logged.standardised, design)
        whole = class_tests(rows, logged.noise)
        ranking = Ranking(rows.values, logged.noise.spread, whole, self.k)
        self.q_values_[columns], self.scores_[columns] = whole.q, self._scores(ranking, whole)
        squares = np.square(whole.t).max(axis=0)
        self.evidence_[columns] = squares / mean_of_best(squares, self.k)
        differences, self.brightness_ = shift or (whole.by_class, self.brightness_)
        shares, self.took_logs_ = design.classes.mean(axis=0), logged.least is not None
        self.log_fold_changes_[:, columns] = logged.log_fold_changes(differences, shares)

        def selection(patients: np.ndarray) -> np.ndarray:
            tested = class_tests(rows, logged.noise, np.isin(rows.groups, patients))
            return best(self._scores(ranking, tested), self.k)

        if self.resamples:
            draws = _resamples(design, self.resamples, np.random.default_rng(self.random_state))
            # One thread, unless `joblib.parallel_config` allows more.
            lists = Parallel(require="sharedmem")(map(delayed(selection), draws))
            counts = np.bincount(np.concatenate(lists), minlength=len(columns))
            self.frequencies_[columns] = counts / self.resamples

    def _scores(self, ranking: Ranking, tested: Tested) -> np.ndarray:
        scores = ranking.scores(tested)
        return scores if self.fdr is None else np.where(tested.q <= self.fdr, scores, -np.inf)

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


def _resamples(design: Sampling, count: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Each time, 70% of the patients who have each class, or each set of classes."""
    present = np.zeros((design.groups.max() + 1, design.classes.shape[1]))
    np.maximum.at(present, design.groups, design.classes)
    kinds = np.unique(present, axis=0, return_inverse=True)[1]
    by_kind = [np.flatnonzero(kinds == kind) for kind in range(kinds.max() + 1)]
    for _ in range(count):
        yield np.concatenate(
            [rng.permutation(own)[: round(_RESAMPLED_SHARE * len(own))] for own in by_kind]
        )
