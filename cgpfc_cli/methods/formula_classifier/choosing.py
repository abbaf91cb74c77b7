"""Inner cross-validation, which chooses the view, the caution and the size of the panel."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from cgpfc_cli.methods.formula_classifier.evidence import Evidence
from cgpfc_cli.methods.formula_classifier.moments import Moments
from cgpfc_cli.methods.formula_classifier.panel import (
    Candidates,
    Caution,
    Panels,
    balancing_weights,
    fit_panels,
)
from cgpfc_cli.methods.formula_classifier.views import RankView, ValueView, View

MOST_UNRANKED = 50  # among so few features a rank is too coarse, and their units may differ
VALUES_AHEAD = 1.1  # the ratio of the best genes' separations at which values are tried too
TINY = 16  # so few samples can show no gain with confidence
MOST_SIZES = 20
SOFTNESS = 0.1  # of a margin, so that a near miss counts as part of an error
GAIN_TO_SWITCH, LOSS_TO_SHRINK, LOSS_AWAY = 0.005, 0.003, 0.03  # in balanced error
WIDE, GAIN_IF_WIDE = 1000, 0.04  # ranks among so many genes are seldom truly worse
AWAY_WEIGHT = 0.3  # of errors that are only expected, against those that were seen
ERRORS = 1.64  # standard errors, for a bound at 95%


class Trial(NamedTuple):
    """One view and caution, fitted without each inner fold."""

    view: View
    caution: Caution
    panels: list[Panels]  # one for each fold
    held_out: np.ndarray  # (sizes, samples, classes)
    errors: np.ndarray  # (sizes, samples), from 0 to 1
    errors_away: np.ndarray  # the same, as expected on another platform


class Choice(NamedTuple):
    trial: Trial
    panels: Panels  # of all samples
    sizes: np.ndarray
    size_at: int


class _Learner:
    """Fits panels on one view without each of several sets of samples."""

    def __init__(self, view: View, y: np.ndarray, tests: list[np.ndarray], most: int) -> None:
        self.view, self.y, self.tests = view, y, tests
        most = min(most, int(np.count_nonzero(view.usable)))
        self.sizes = np.unique(np.linspace(1, most, MOST_SIZES).round()).astype(np.intp)
        self.evidence = list(map(Evidence.of, *view.moments))

    def fit(self, caution: Caution, part: int) -> Panels:
        view, rows, evidence = self.view, self.view.parts[part], self.evidence[part]
        columns, merits = evidence.candidates(caution.floor, self.sizes[-1], view.usable)
        units = view.units[columns].astype(float)
        X = view.scaled(columns)[rows] * units
        genes = Candidates(X, view.levels[columns], evidence.kept[columns], merits)
        panels = fit_panels(genes, self.y[rows], caution, self.sizes)
        weights = panels.weights * units[panels.columns, None]
        return Panels(columns[panels.columns], weights, panels.intercepts)

    def trial(self, caution: Caution) -> Trial:
        view, y = self.view, self.y
        held_out = np.empty((len(self.sizes), len(y), y.max() + 1))
        offsets = np.empty(held_out.shape[:2])
        # A sample that no fold can leave out keeps its score from training.
        unseen = ~np.any([np.zeros(len(y), dtype=bool), *self.tests], axis=0)
        fits = [self.fit(caution, part) for part in range(len(self.tests) + unseen.any())]
        for panels, test in zip(fits, [*self.tests, unseen], strict=False):
            held_out[:, test] = panels.scores(view.scaled(panels.columns)[test])
            slopes = panels.weights / view.units[panels.columns, None]
            offsets[:, test] = 2 * slopes.var(axis=2, ddof=1).sum(axis=1, keepdims=True)
        is_own = y[:, None] == np.arange(held_out.shape[2])
        margins = held_out[:, is_own] - np.where(is_own, -np.inf, held_out).max(axis=2)
        away = np.sqrt(SOFTNESS**2 + view.offset_variance * offsets)
        errors = ndtr(-margins / SOFTNESS), ndtr(-margins / away)
        return Trial(view, caution, fits[: len(self.tests)], held_out, *errors)


def choose(
    X: np.ndarray,
    y: np.ndarray,
    tests: list[np.ndarray],
    most: int,
    scores: np.ndarray | None = None,
) -> Choice | None:
    """The most portable design that no other clearly beats; None if no column varies.

    `scores` is `rank_scores(X)`, if the caller has it.
    """
    best: tuple[_Learner, Trial] | None = None
    weights = balancing_weights(y)
    for view in _views(X, y, tests, scores):
        learner = _Learner(view, y, tests, most)
        for caution in view.cautions:
            if best and weights @ best[1].errors[-1] <= GAIN_TO_SWITCH:
                break
            trial = learner.trial(caution)
            if not best or _is_better(trial, best[1], y):
                best = learner, trial
    if best is None:
        return None
    learner, trial = best
    at_home, away = (_at_most(e - e[-1], y) for e in (trial.errors, trial.errors_away))
    size_at = int(np.argmax((at_home <= LOSS_TO_SHRINK) & (away <= LOSS_AWAY))) if tests else -1
    return Choice(trial, learner.fit(trial.caution, -1), learner.sizes, size_at)


def _is_better(trial: Trial, best: Trial, y: np.ndarray) -> bool:
    at_home = trial.errors[-1] - best.errors[-1]
    if trial.view is not best.view:  # values hold on no other platform, so the gain must be clear
        is_flawless = trial.errors[-1].max() < 0.01 and best.errors[-1].max() > 0.1
        gain = GAIN_IF_WIDE if len(trial.view.usable) >= WIDE else GAIN_TO_SWITCH
        return bool(_at_most(at_home, y) < -gain or (is_flawless and len(y) <= TINY))
    away = trial.errors_away[-1] - best.errors_away[-1]
    return bool(balancing_weights(y) @ (at_home + AWAY_WEIGHT * away) < -GAIN_TO_SWITCH)


def _views(
    X: np.ndarray, y: np.ndarray, tests: list[np.ndarray], scores: np.ndarray | None
) -> Iterator[View]:
    parts = np.array([*(~test for test in tests), np.ones(len(y), dtype=bool)])
    if X.shape[1] > MOST_UNRANKED and (ranks := RankView(X, y, parts, scores)).usable.any():
        yield ranks
        # Ranks miss a change that all genes share, and a feature in units of its own.
        if Moments.of(X, y, parts[-1:]).separation() < VALUES_AHEAD * ranks.moments.separation():
            return
    if (values := ValueView(X, y, parts)).usable.any():
        yield values


def _at_most(differences: np.ndarray, y: np.ndarray) -> np.ndarray:
    """An upper bound on the balanced mean of differences, which have a sample a column."""
    weights = balancing_weights(y)
    mean = differences @ weights
    return mean + ERRORS * np.sqrt((differences - mean[..., None]) ** 2 @ weights**2)
