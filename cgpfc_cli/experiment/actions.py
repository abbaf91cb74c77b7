"""The work done on one split. Each action returns a record that JSON can hold.

Records name a feature by its column in the data set, and formulas by `x` and that number.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.utils.validation import has_fit_parameter

from cgpfc_cli.experiment.config import ClassifierEntry, MethodEntry
from cgpfc_cli.experiment.metrics import metrics
from cgpfc_cli.experiment.parts import Parts, scaled
from cgpfc_cli.formula.syntax import parse_formula
from cgpfc_cli.methods.clustering import RedundancyClustering, silhouettes
from cgpfc_cli.methods.constructors import combined_features
from cgpfc_cli.methods.scoring.classifiers import CLASSIFIERS
from cgpfc_cli.methods.subset_search.gene_sets import bootstrap_gene_sets

Record = dict[str, Any]


def renamed(formula: str, name_of: Callable[[int], str]) -> str:
    return re.sub(r"x(\d+)", lambda match: name_of(int(match[1])), formula)


def cluster(parts: Parts, _: None, *, threshold: float) -> Record:
    clustering = RedundancyClustering(threshold).fit(parts.train, parts.y_train)
    published, usual = silhouettes(parts.train, clustering.labels_)
    return {
        "fit_arguments": {"representatives": clustering.representatives_.tolist()},
        "n_clusters": clustering.n_clusters_,
        # They come from float32 matrix products, whose last digits mean nothing.
        "silhouette": None if np.isnan(published) else round(published, 4),
        "usual_silhouette": None if np.isnan(usual) else round(usual, 4),
        "n_relevant": int(np.count_nonzero(clustering.labels_ >= 0)),
        "used_fallback": clustering.used_fallback_,
        "threshold": threshold,
    }


def group(parts: Parts, _: None, *, n_groups: int) -> Record:
    rng = np.random.default_rng(parts.random_state(parts.split.seed))
    codes = np.unique(parts.y_train, return_inverse=True)[1]
    groups = bootstrap_gene_sets(parts.train, codes, n_groups, rng)
    return {"fit_arguments": {"feature_groups": [columns.tolist() for columns in groups]}}


def fit(parts: Parts, shared: Record | None, *, method: MethodEntry, seed: int) -> Record:
    estimator, definition = method.definition.estimator(**method.settings), method.definition
    if hasattr(estimator, "random_state"):
        estimator.set_params(random_state=parts.random_state(seed))
    arguments = dict(shared["fit_arguments"]) if shared else {}
    if has_fit_parameter(estimator, "groups"):
        arguments["groups"] = parts.groups
    estimator.fit(parts.train, parts.y_train, **arguments)

    record: Record = {"n_features": len(parts.features)}
    if definition.feature_sets != ("full",):
        if definition.kind == "selector":
            columns = estimator.get_support(indices=True)
        else:
            columns = [int(name.removeprefix("x")) for name in estimator.features_used_]
        record = {"n_features": len(columns), "features": parts.features[columns].tolist()}
    if formulas := getattr(estimator, "formulas_", None):
        record["formulas"] = [
            renamed(str(f), lambda at: f"x{parts.features[at]}") for f in formulas
        ]
        record["n_nodes"] = max(formula.size for formula in formulas)
    if hasattr(estimator, "fitness_"):
        record["fitness"] = float(estimator.fitness_)
    if definition.kind == "classifier":
        probabilities = np.zeros((len(parts.test), parts.n_classes))
        probabilities[:, estimator.classes_] = estimator.predict_proba(parts.test)
        predicted = estimator.predict(parts.test)
        record |= metrics(parts.y_test, predicted, probabilities)
        record |= {
            "predicted": predicted.tolist(),
            "probabilities": probabilities.round(6).tolist(),
        }
    return record


def score(
    parts: Parts,
    fitted: Record | None,
    *,
    method: MethodEntry,
    feature_set: str,
    classifier: ClassifierEntry,
    folds_within_test: int | None,
    seed: int,
) -> Record:
    if (key := (method.name, feature_set)) not in parts.feature_sets:
        parts.feature_sets = {key: _feature_set(parts, fitted or {}, method, feature_set)}
    train, test = parts.feature_sets[key]
    rng, y = np.random.default_rng(parts.random_state(seed)), parts.y_test

    def classify(
        X: np.ndarray, labels: np.ndarray, new: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        present, codes = np.unique(labels, return_inverse=True)
        scores = np.zeros((len(new), parts.n_classes))
        predicted, scores[:, present] = CLASSIFIERS[classifier.classifier](
            X, codes, new, rng, **classifier.settings
        )
        return present[predicted], scores

    if folds_within_test is None:
        result = metrics(y, *classify(train, parts.y_train, test))
    else:
        # Dealt out class by class as WEKA does, which works with more folds than class members.
        order = np.lexsort((rng.random(len(y)), y))
        folds, predicted = np.argsort(order) % folds_within_test, np.empty_like(y)
        for out in (folds == fold for fold in np.unique(folds)):
            predicted[out] = classify(test[~out], y[~out], test[out])[0]
        result = metrics(y, predicted, None)
    return result | {"n_features": train.shape[1]}


def _feature_set(
    parts: Parts, fitted: Record, method: MethodEntry, feature_set: str
) -> tuple[np.ndarray, np.ndarray]:
    """What the fitted estimator's `transform` gives for both parts, rebuilt from its record."""
    if feature_set == "full":
        estimator = method.definition.estimator(**method.settings).fit(parts.train, parts.y_train)
        train, test = estimator.transform(parts.train), estimator.transform(parts.test)
    elif feature_set == "selected":
        train, test = parts.take(fitted["features"])
    else:
        formulas = [parse_formula(text) for text in fitted["formulas"]]
        width = None if feature_set == "combined" else len(formulas)
        inputs = scaled(*parts.take(fitted["features"]), method.settings["values"])
        train, test = (combined_features(formulas, values)[:, :width] for values in inputs)
    return np.ascontiguousarray(train, dtype=float), np.ascontiguousarray(test, dtype=float)
