"""How an experiment uses a scikit-learn estimator, built in or not."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from inspect import signature
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from scipy import sparse
from sklearn.base import OneToOneFeatureMixin, is_classifier, is_regressor
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from cgpfc_cli.errors import InputError
from cgpfc_cli.methods import outside
from cgpfc_cli.sources import module_digest

Kind = Literal["selector", "transformer", "constructor", "classifier"]
Record = dict[str, Any]  # holds only what JSON can
Settings = dict[str, Any]


class Shared(NamedTuple):
    """Work that is done once a split. Its record's `fit_arguments` go to each method's `fit`."""

    stage: str
    function: Callable[..., Record]  # of the training values, labels, a seed and `settings`
    settings: Settings


class Method(NamedTuple):
    """A "classifier" predicts by itself. The config's classifiers score what the others give."""

    path: str
    kind: Kind
    feature_sets: tuple[str, ...]
    title: str = ""
    presets: Settings = {}  # noqa: RUF012  (never changed)
    shared: Callable[[Settings], Shared | None] | None = None
    # Repeats `transform` from a fit's record and its features, which spares fitting again.
    replay: Callable[..., tuple[np.ndarray, np.ndarray]] | None = None
    # A row for each sample, from that sample alone. An experiment works it out once a matrix, and
    # gives `fit` the training rows as `per_sample`.
    per_sample: Callable[[np.ndarray], np.ndarray] | None = None
    is_outside: bool = False

    @classmethod
    def of(cls, reference: str, settings: Settings, kind: Kind | None) -> Self:
        """Work out what an outside estimator is."""
        estimator = checked_estimator(reference, settings)
        if kind is None:
            if hasattr(estimator, "get_support"):  # RFE can predict too, but is there to select
                kind = "selector"
            elif is_classifier(estimator) or not hasattr(estimator, "transform"):
                kind = "classifier"
            else:
                kind = "transformer"
        needed = {"selector": "get_support", "classifier": "predict"}.get(kind, "transform")
        if not hasattr(estimator, needed) or (kind == "classifier" and is_regressor(estimator)):
            raise InputError(f"{reference} is no {kind}: it needs `{needed}` for classes.")
        feature_set = "full" if kind == "classifier" else "transformed"
        chooses = kind == "selector" or _leading_selectors(estimator)
        return cls(reference, kind, ("selected" if chooses else feature_set,), is_outside=True)

    @property
    def estimator(self) -> Any:
        module, _, name = self.path.rpartition(".")
        return getattr(import_module(f"cgpfc_cli.methods.{module}"), name)

    @property
    def chooses_features(self) -> bool:
        return self.feature_sets[0] not in ("full", "transformed")

    @property
    def takes_gaps(self) -> bool:
        """Our classifiers treat missing cells their own way, and are scored as they are used."""
        return self.kind == "classifier" and not self.is_outside

    def fingerprint(self) -> str:
        if self.is_outside:
            return outside.fingerprint(self.path)
        return module_digest(f"cgpfc_cli.methods.{self.path.rpartition('.')[0]}")

    def fitted(
        self, settings: Settings, X: np.ndarray, y: np.ndarray, groups: Any, seed: int, **more: Any
    ) -> Any:
        if self.is_outside:
            estimator = outside.build(self.path, settings)
            seeds = [key for key in estimator.get_params() if key.split("__")[-1] == "random_state"]
            estimator.set_params(**dict.fromkeys(seeds, seed))
            estimator.fit(X.copy(), y.copy(), **_groups_wanted(estimator, groups, len(y)), **more)
            return estimator
        kind, settings = self.estimator, outside.mapped(settings, outside.load)
        settings |= {"random_state": seed} if _takes(kind, "random_state") else {}
        more |= {"groups": groups} if _takes(kind.fit, "groups") else {}
        return kind(**settings).fit(X, y, **more)

    def predictions(
        self, estimator: Any, X: np.ndarray, classes: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The predicted labels, and for each of `classes` a column that ranks the samples."""
        if not self.is_outside:
            probabilities = estimator.predict_proba(X)
            return classes[probabilities.argmax(axis=1)], probabilities  # as its `predict` would
        predicted = np.asarray(estimator.predict(X.copy())).ravel().astype(int)
        if hasattr(estimator, "predict_proba"):
            return predicted, np.asarray(estimator.predict_proba(X.copy()))
        if hasattr(estimator, "decision_function"):
            scores = np.asarray(estimator.decision_function(X.copy()))
            return predicted, np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
        return predicted, (predicted[:, None] == classes).astype(float)

    def record(self, estimator: Any, columns: np.ndarray) -> Record:
        """What a fit found. `columns` has the data set's column behind each that it saw."""
        record: Record = {"n_features": len(columns)}
        if self.chooses_features:
            used = _columns_used(estimator, len(columns))
            record = {"n_features": len(used), "features": columns[used].tolist()}
        if self.is_outside:  # the names below may mean something else there
            return record | _history(estimator)
        if formulas := getattr(estimator, "formulas_", None):
            names = {f"x{at}": f"x{column}" for at, column in zip(used, columns[used], strict=True)}
            record["formulas"] = [str(formula.renamed(names)) for formula in formulas]
            record["n_nodes"] = max(formula.size for formula in formulas)
        if hasattr(estimator, "fitness_"):
            record["fitness"] = float(estimator.fitness_)
        return record | _history(estimator)


def checked_estimator(reference: str, settings: Settings) -> Any:
    """An outside estimator, after the checks of its settings that `fit` would make."""
    try:
        estimator = outside.build(reference, settings)
        for part in (estimator, *estimator.get_params().values()):
            if hasattr(part, "_parameter_constraints") and not isinstance(part, type):
                part._validate_params()
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{reference}: {outside.explained(error)}") from None
    return estimator


def transformed(estimator: Any, X: np.ndarray) -> np.ndarray:
    values = estimator.transform(X.copy())
    return np.asarray(values.toarray() if sparse.issparse(values) else values).reshape(len(X), -1)


@cache
def _takes(function: Callable[..., Any], parameter: str) -> bool:
    return parameter in signature(function).parameters


def _history(estimator: Any) -> Record:
    record: Record = {}
    if isinstance(getattr(estimator, "n_evaluations_", None), int | np.integer):
        record["n_evaluations"] = int(estimator.n_evaluations_)
    history = getattr(estimator, "history_", None)
    is_pairs = isinstance(history, list | np.ndarray) and all(np.shape(h) == (2,) for h in history)
    if is_pairs and len(history):  # type: ignore[arg-type]
        record["history"] = np.array(history, dtype=float).round(4).T.tolist()
    return record


def _leading_selectors(estimator: Any) -> list[Any]:
    """A pipeline's selectors, up to the first step that mixes features."""
    selectors = []
    for _, step in estimator.steps if isinstance(estimator, Pipeline) else ():
        if hasattr(step, "get_support"):
            selectors.append(step)
        elif not isinstance(step, OneToOneFeatureMixin):
            break
    return selectors


def _columns_used(estimator: Any, n_columns: int) -> Any:
    if not hasattr(estimator, "get_support") and not isinstance(estimator, Pipeline):
        return [int(name.removeprefix("x")) for name in estimator.features_used_]
    used = np.arange(n_columns)
    for selector in _leading_selectors(estimator) or [estimator]:
        used = used[selector.get_support()]
    return used


def _groups_wanted(estimator: Any, groups: np.ndarray | None, n_samples: int) -> Settings:
    """Keywords that take the groups to each `fit` or splitter that asks for them."""
    if isinstance(estimator, Pipeline):
        return {
            f"{name}__{key}": value
            for name, step in estimator.steps
            if hasattr(step, "fit")
            for key, value in _groups_wanted(step, groups, n_samples).items()
        }
    splitter = getattr(estimator, "cv", None)
    if hasattr(splitter, "get_metadata_routing") and splitter.get_metadata_routing().consumes(  # type: ignore[union-attr]
        "split", ["groups"]
    ):
        return {"groups": np.arange(n_samples) if groups is None else groups}
    return {"groups": groups} if has_fit_parameter(estimator, "groups") else {}
