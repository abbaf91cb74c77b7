"""The work done on one split. Each action returns a record that JSON can hold.

Records name a feature by its column in the data set, and formulas by `x` and that number.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from cgpfc_cli.experiment.measures import measured
from cgpfc_cli.experiment.parts import Parts
from cgpfc_cli.folds import class_sizes, stratified_folds
from cgpfc_cli.methods.adapter import Method, Record, Settings, Shared, transformed
from cgpfc_cli.methods.scoring.scorer import Scorer

SECONDS = "cpu_seconds"  # the worker takes it out of the record, which must not vary between runs


class Scoring(NamedTuple):
    feature_set: str
    scorer: Scorer
    folds_within_test: int | None = None


class Tuning(NamedTuple):
    candidates: list[Settings]
    folds: int
    scoring: Scoring | None  # None for a classifier


class Fitting(NamedTuple):
    method: Method
    settings: Settings
    seed: int
    tuning: Tuning | None = None


def share(parts: Parts, _: None, *, shared: Shared) -> Record:
    split, start = parts.split, time.process_time()
    seed = split.random_state(split.seed)
    record = shared.function(parts.train, split.train.y, seed, **shared.settings)
    return record | {SECONDS: time.process_time() - start}


def fit(parts: Parts, shared: Record | None, *, fitting: Fitting) -> Record:
    return _fitted(parts, shared, fitting)[1]


def predict(parts: Parts, shared: Record | None, *, fitting: Fitting, test: int) -> Record:
    """The fit of a method that is a classifier, and its answers."""
    estimator, record = _fitted(parts, shared, fitting)
    present = np.unique(parts.split.train.y)
    new = parts.unfilled(test) if fitting.method.takes_gaps else parts.tests[test]
    scores = np.zeros((len(new), parts.split.n_classes))
    predicted, scores[:, present] = fitting.method.predictions(estimator, new, present)
    measures = measured(parts.split.tests[test].y, predicted, scores)
    return record | measures | _answers(predicted, scores)


def score(parts: Parts, fitted: Record, *, fitting: Fitting, scoring: Scoring, test: int) -> Record:
    """A classifier's scores on the features that a method gives."""
    train, new = _remembered(
        parts,
        "features",
        (fitting, scoring.feature_set, test),
        lambda: _features(parts, fitted, fitting, scoring.feature_set, test),
    )
    split, y = parts.split, parts.split.tests[test].y
    seed = split.random_state(fitting.seed)
    rng = np.random.default_rng(seed)
    classify = partial(scoring.scorer.classify, n_classes=split.n_classes, rng=rng)
    if scoring.folds_within_test is None:
        predicted, scores = classify(train, split.train.y, new, split.train.groups)
        record = measured(y, predicted, scores)
        if split.tests[test].matrix != split.train.matrix:  # for intervals; too bulky elsewhere
            record |= _answers(predicted, scores)
    else:
        # Dealt out class by class as WEKA does, which works with more folds than class members.
        order = np.lexsort((rng.random(len(y)), y))
        folds, predicted = np.argsort(order) % scoring.folds_within_test, np.empty_like(y)
        for out in (folds == fold for fold in np.unique(folds)):
            predicted[out] = classify(new[~out], y[~out], new[out], None)[0]
        record = measured(y, predicted, None)
    return record | {"n_features": train.shape[1] if fitted["n_features"] else 0}


def _answers(predicted: np.ndarray, scores: np.ndarray) -> Record:
    return {"predicted": predicted.tolist(), "probabilities": scores.round(6).tolist()}


def _remembered(parts: Parts, slot: str, key: Any, make: Callable[[], Any]) -> Any:
    """A method's steps follow each other, so the latest value is the only one worth its memory."""
    if slot not in parts.latest or parts.latest[slot][0] != key:
        parts.latest[slot] = key, make()
    return parts.latest[slot][1]


def _fitted(parts: Parts, shared: Record | None, fitting: Fitting) -> tuple[Any, Record]:
    def make() -> tuple[Any, Record]:
        start, split = time.process_time(), parts.split
        tuned = _tuned(parts, fitting, fitting.tuning) if fitting.tuning else {}
        more = dict(shared["fit_arguments"] if shared else {})
        if derive := fitting.method.per_sample:
            more["per_sample"] = parts.derived(derive)
        estimator = fitting.method.fitted(
            fitting.settings | tuned.get("chosen", {}),
            parts.unfilled(None) if fitting.method.takes_gaps else parts.train,
            *(split.train.y, split.train.groups, split.random_state(fitting.seed)),
            **more,
        )
        seconds = {SECONDS: time.process_time() - start}
        return estimator, fitting.method.record(estimator, parts.features) | tuned | seconds

    return _remembered(parts, "estimator", fitting, make)


def _features(
    parts: Parts, fitted: Record, fitting: Fitting, feature_set: str, test: int
) -> list[np.ndarray]:
    """What the estimator's `transform` gives for both parts; from its record where that will do."""
    method, settings = fitting.method, fitting.settings | fitted.get("chosen", {})
    if method.replay:
        both = method.replay(fitted, settings, feature_set, *parts.take(fitted["features"], test))
    elif method.kind == "selector":
        both = parts.take(fitted["features"], test)
    else:
        estimator = _fitted(parts, None, fitting)[0]
        both = transformed(estimator, parts.train), transformed(estimator, parts.tests[test])
    if method.is_outside and not all(np.isfinite(values).all() for values in both):
        raise ValueError("transform gave missing or infinite values.")
    # With no feature at all, a constant lets each classifier fall back on the class sizes.
    return [np.ascontiguousarray(x if x.size else np.zeros((len(x), 1)), float) for x in both]


def _tuned(parts: Parts, fitting: Fitting, tuning: Tuning) -> Record:
    """The candidate with the best inner balanced accuracy; the first on ties."""
    split, samples = parts.split, parts.split.train
    sizes = class_sizes(samples.y, samples.groups)
    n_folds = min(tuning.folds, sizes[sizes > 0].min())
    if n_folds < 2:
        return {"chosen": tuning.candidates[0], "inner_score": None}
    seed, scores = split.random_state(fitting.seed), []
    for held_out in stratified_folds(samples.y, n_folds, samples.groups, seed):
        train, tests = samples.divided(held_out)
        inner = Parts(parts.matrices, split._replace(train=train, tests=tests))
        trials = [
            Fitting(fitting.method, fitting.settings | c, fitting.seed) for c in tuning.candidates
        ]
        scores.append([_inner_score(inner, trial, tuning.scoring) for trial in trials])
    means = np.mean(scores, axis=0).round(9)
    return {"chosen": tuning.candidates[means.argmax()], "inner_score": float(means.max())}


def _inner_score(parts: Parts, fitting: Fitting, scoring: Scoring | None) -> float:
    if scoring is None:
        return predict(parts, None, fitting=fitting, test=0)["balanced_accuracy"]
    fitted = fit(parts, None, fitting=fitting)
    return score(parts, fitted, fitting=fitting, scoring=scoring, test=0)["balanced_accuracy"]
