"""A classifier of a few genes with one weight each, made to hold in another lab."""

from dataclasses import dataclass
from math import floor, log10
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_consistent_length

from cgpfc_cli.formula.tree import Feature, Formula, features_of
from cgpfc_cli.methods.base import Supervised
from cgpfc_cli.methods.formula_classifier.calibration import calibrate, inner_folds
from cgpfc_cli.methods.formula_classifier.choosing import MOST_UNRANKED, Choice, choose
from cgpfc_cli.methods.formula_classifier.interactions import Evolution, worthwhile_interactions
from cgpfc_cli.methods.formula_classifier.judging import Adapt
from cgpfc_cli.methods.formula_classifier.model import FormulaModel, Score, Term, robust_scaling
from cgpfc_cli.methods.formula_classifier.panel import balancing_weights
from cgpfc_cli.methods.formula_classifier.reference import HeldOut, Reference, variety
from cgpfc_cli.parameters import Count, Natural, Seed

GENES_PER_CLASS = 20  # for each class but one
DIGITS = 4  # the model is rounded to what it prints


@dataclass(kw_only=True, eq=False, repr=False)
class FormulaClassifier(ClassifierMixin, Supervised):
    """Classify by a weighted sum of a few genes.

    Among more than 50 features, a gene is read by its rank within its sample, so that the scale
    of new samples does not matter. The panel is chosen to bear the offsets that another platform
    gives each gene. Genetic programming adds a formula of `min` and `max` where inner
    cross-validation shows that the sum misses something.

    Parameters
    ----------
    max_features : int or None
        The most genes that the model may use. None means 20, and 20 more per class past two.
        It takes fewer where inner cross-validation shows no loss.
    max_nodes : int
        The largest formula of `min` and `max`, counting genes and operators.
    population_size, generations : int
        Of the search for that formula.
    priors : {"equal", "observed"}
        How common the classes are taken to be. Equal priors aim at balanced accuracy. Those
        observed in training aim at plain accuracy, and at probabilities for a like population.
    adapt : bool or "mixed"
        By default a sample's prediction depends on that sample alone. True lets the samples that
        are predicted together move the thresholds, as far as their scores clearly divide.
        "mixed" says that they hold every class, and moves the thresholds all the way.
    random_state : int, Generator or None

    Attributes
    ----------
    model_ : FormulaModel
        All that prediction needs; it can be saved and exported.
    formula_ : str
        The scores as text, over scaled genes.
    formulas_ : list of Formula
        What the weights multiply: each gene, and any evolved formula.
    features_used_ : list of str
    classes_ : ndarray of shape (n_classes,)
    """

    retired_settings = ("max_formulas",)

    max_features: Count | None = None
    max_nodes: Annotated[int, Field(ge=1, le=100)] = 15
    population_size: Annotated[Count, Field(le=1_000_000)] = 300
    generations: Natural = 12
    priors: Literal["equal", "observed"] = "equal"
    adapt: Adapt = False
    random_state: Seed = None

    def fit(
        self, X: Any, y: Any, groups: Any = None, *, per_sample: np.ndarray | None = None
    ) -> Self:
        """Samples with the same value in `groups` stay together in the inner folds.

        `per_sample` is for experiments, which work out `rank_scores(X)` once for many fits.
        """
        X, y, self.classes_ = self._training_set(X, y)
        check_consistent_length(y, groups)
        groups = None if groups is None else np.asarray(groups)
        rng = np.random.default_rng(self.random_state)
        tests = list(inner_folds(y, groups, int(rng.integers(2**32))))
        most = int(self.max_features or GENES_PER_CLASS * (len(self.classes_) - 1))
        priors = np.bincount(y) if self.priors == "observed" else np.ones(len(self.classes_))
        offsets = np.log(priors / priors[0])
        if choice := choose(X, y, tests, most, per_sample):
            self.model_ = self._model(choice, X, y, tests, offsets, rng)
        else:
            scores = [Score(_rounded(offset)) for offset in offsets.tolist()]
            reference = Reference(self._feature_names(), [], [], [])
            classes = [str(label) for label in self.classes_]
            self.model_ = FormulaModel([], robust_scaling([], []), classes, scores, reference)
        self.features_used_, self.formulas_ = self.model_.features, self.model_.formulas
        self.formula_ = self.model_.to_text(scaling=False)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Probabilities of shape (n_samples, n_classes), under `priors`.

        Every sample gets them. `model_.judge` also says which should not be trusted.
        """
        X = self._new_samples(X)
        return self.model_.judge(X, self.adapt).probabilities

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class of each sample."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _model(
        self,
        choice: Choice,
        X: np.ndarray,
        y: np.ndarray,
        tests: list[np.ndarray],
        offsets: np.ndarray,
        rng: np.random.Generator,
    ) -> FormulaModel:
        (trial, panels, sizes, size_at), names = choice, self._feature_names()
        evolution = Evolution(int(self.population_size), self.generations, self.max_nodes, rng)
        interactions, by_interactions = worthwhile_interactions(choice, names, y, tests, evolution)
        held_out = np.array([trial.held_out[size_at], by_interactions])
        calibration = calibrate(held_out, y)

        weights = panels.weights[size_at, : sizes[size_at]] @ calibration.panel_slopes
        intercepts = panels.intercepts[size_at] @ calibration.panel_slopes + calibration.offsets
        formulas: list[Formula] = [
            Feature(names[column]) for column in panels.columns[: len(weights)]
        ]
        table = dict(zip(formulas, weights, strict=True))
        for code, found in enumerate(interactions if calibration.interaction_slope else []):
            row = table.setdefault(found.formula, np.zeros(len(offsets)))
            row[code] += calibration.interaction_slope * found.weight
            intercepts[code] -= calibration.interaction_slope * found.weight * found.centre
        scores = _scores(table, intercepts + offsets)

        features = features_of(term.formula for score in scores for term in score.terms)
        position = {names[column]: int(column) for column in panels.columns}
        columns = [position[name] for name in features]
        centres, spreads = (part.tolist() for part in trial.view.scaling(np.array(columns, int)))
        centres, spreads = list(map(_rounded, centres, spreads)), list(map(_rounded, spreads))
        summary = _summary(calibration.apply(held_out), y, offsets)
        reference = Reference(names, columns, centres, spreads, _sound_variety(X), held_out=summary)
        accuracies = (trial.held_out.argmax(axis=2) == y) @ balancing_weights(y)
        return FormulaModel(
            features,
            robust_scaling(centres, spreads),
            [str(label) for label in self.classes_],
            scores,
            trial.view.describe(reference),
            tuple(trial.view.steps),
            dict(zip(sizes.tolist(), accuracies.round(4).clip(0, 1).tolist(), strict=True)),
        )


def _scores(table: dict[Formula, np.ndarray], intercepts: np.ndarray) -> list[Score]:
    """`table` has each formula's weight for each class.

    Taking the same from every score changes no probability. With two classes that leaves one
    score. With more, it leaves each score little but its own class's markers.
    """
    weights = np.array(list(table.values()))
    middles = np.sort(weights)[:, (len(intercepts) - 1) // 2]
    shared = middles if len(intercepts) > 2 else weights[:, 0]
    scores = []
    for intercept, column in zip(intercepts - intercepts[0], weights.T - shared, strict=True):
        terms = [Term(_rounded(w), f) for w, f in zip(column.tolist(), table, strict=True) if w]
        terms.sort(key=lambda term: -abs(term.weight))
        scores.append(Score(_rounded(float(intercept)), tuple(terms)))
    return scores


def _sound_variety(X: np.ndarray) -> float:
    """Among few features any training sample may be sound; among many, a flat one has failed."""
    if X.shape[1] <= MOST_UNRANKED:
        return round(min(map(variety, X)), 3) if X.shape[1] >= 5 else 0.0
    varieties = sorted(map(variety, X[:: len(X) // 20 + 1]))
    return round(varieties[len(varieties) // 4], 3)


def _summary(held_out: np.ndarray, y: np.ndarray, offsets: np.ndarray) -> HeldOut:
    held_out = held_out - held_out.mean(axis=1, keepdims=True)
    means = np.array([held_out[y == code].mean(axis=0) for code in range(len(offsets))])
    variance = balancing_weights(y) @ ((held_out - means[y]) ** 2).sum(axis=1) / (len(means) - 1)
    deviation = max(_rounded(float(np.sqrt(2 * variance))), 1e-3)
    return HeldOut(means.round(4).tolist(), deviation, offsets.round(4).tolist())


def _rounded(number: float, like: float = 0) -> float:
    """To the place of the last of `DIGITS` significant digits of `like`, or else of itself."""
    return round(number, DIGITS - 1 - floor(log10(abs(like or number or 1)))) + 0.0
