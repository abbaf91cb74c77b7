"""A classifier made of a few short formulas over a few genes."""

from dataclasses import dataclass
from math import ceil, floor, log10
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import Field
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_consistent_length

from cgpfc_cli.formula.tree import Formula, features_of
from cgpfc_cli.gp.engine import Search
from cgpfc_cli.methods.base import Supervised
from cgpfc_cli.methods.formula_classifier.boosting import Lessons, boost
from cgpfc_cli.methods.formula_classifier.calibration import Calibration, calibrate, inner_folds
from cgpfc_cli.methods.formula_classifier.interactions import Interaction, evolve_interactions
from cgpfc_cli.methods.formula_classifier.model import FormulaModel, Score, Term
from cgpfc_cli.methods.formula_classifier.panel import Panel, balancing_weights, fit_panel
from cgpfc_cli.parameters import Count, Natural, Seed
from cgpfc_cli.preprocessing.scaling import Scaling

GENES_PER_CLASS = 20  # for each class but one
NOISY_SAMPLES = 1024
PARSIMONY = 0.001  # the share of the residual that a node must explain
DIGITS = 4  # the model is rounded to what it prints


class _Draft(NamedTuple):
    """The two views of a few genes that a model is written from."""

    panel: Panel
    names: list[str]
    interactions: list[Interaction]

    def scores(self, genes: np.ndarray) -> np.ndarray:
        """(panel and interactions, samples, classes), given the panel's columns."""
        by_interactions = [found.score(genes, self.names) for found in self.interactions]
        return np.array([self.panel.scores(genes), np.column_stack(by_interactions)])


@dataclass(kw_only=True, eq=False, repr=False)
class FormulaClassifier(ClassifierMixin, Supervised):
    """Classify by a weighted sum of a few short evolved formulas.

    A ridge model of many genes grades the training samples, and a small panel of genes is chosen
    to reproduce those grades. Genetic programming then writes the panel as short sums, and adds
    a formula of `min` and `max` where inner cross-validation shows that sums miss something.

    Parameters
    ----------
    max_features : int or None
        The most genes that the model may use. None means 20, and 20 more per class past two.
    max_formulas : int
        The most formulas in a score. Two classes have one score, more have one each.
    max_nodes : int
        The largest formula, counting genes and operators.
    population_size, generations : int
        Of the search for each sum.
    priors : {"equal", "observed"}
        How common the classes are taken to be. Equal priors aim at balanced accuracy. Those
        observed in training aim at plain accuracy, and at probabilities for a like population.
    random_state : int, Generator or None

    Attributes
    ----------
    model_ : FormulaModel
        All that prediction needs; it can be saved and exported.
    formula_ : str
        The scores as text, over scaled genes.
    formulas_ : list of Formula
    features_used_ : list of str
    classes_ : ndarray of shape (n_classes,)
    """

    max_features: Count | None = None
    max_formulas: Count = 4
    max_nodes: Annotated[int, Field(ge=1, le=100)] = 15
    population_size: Annotated[Count, Field(le=1_000_000)] = 800
    generations: Natural = 30
    priors: Literal["equal", "observed"] = "equal"
    random_state: Seed = None

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Samples with the same value in `groups` stay together in the folds that calibrate."""
        X, y, self.classes_ = self._training_set(X, y)
        check_consistent_length(y, groups)
        groups = None if groups is None else np.asarray(groups)
        scaling = Scaling.fit(X, "robust")
        varying = np.flatnonzero(scaling.spread)
        names = np.array(self._feature_names(), dtype=object)[varying]
        scores = [Score(0.0)] * len(self.classes_)
        if len(varying):
            scores = self._scores(scaling.transform(X).take(varying, axis=1), y, groups, names)
        priors = np.bincount(y) if self.priors == "observed" else np.ones(len(scores))
        scores = [
            Score(_rounded(s.intercept + offset), tuple(Term(_rounded(w), f) for w, f in s.terms))
            for s, offset in zip(scores, np.log(priors / priors[0]).tolist(), strict=True)
        ]

        self.features_used_ = features_of(term.formula for score in scores for term in score.terms)
        position = dict(zip(names, varying, strict=True))
        self.columns_ = np.array([position[name] for name in self.features_used_], dtype=np.intp)
        scaling = _rounded_scaling(scaling.take(self.columns_))
        classes = [str(label) for label in self.classes_]
        self.model_ = FormulaModel(self.features_used_, scaling, classes, scores)
        self.formulas_, self.formula_ = self.model_.formulas, self.model_.to_text(scaling=False)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Probabilities of shape (n_samples, n_classes), under `priors`."""
        X = self._new_samples(X)
        return self.model_.predict_proba(X[:, self.columns_])

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class of each sample."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _scores(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None, names: np.ndarray
    ) -> list[Score]:
        """Each class's log probability under equal priors, up to a term that all share."""
        rng = np.random.default_rng(self.random_state)
        draft = self._draft(X, y, names, rng)
        held_out = draft.scores(X[:, draft.panel.columns])  # kept where no fold can be left out
        for test in inner_folds(y, groups, int(rng.integers(2**32))):
            blind = self._draft(X[~test], y[~test], names, rng)
            held_out[:, test] = blind.scores(X[np.ix_(test, blind.panel.columns)])
        calibration = calibrate(held_out, y)

        lessons = _noisy_copies(X, y, draft, rng)
        search = Search(
            int(self.population_size),
            generations=self.generations,
            functions=("add", "sub"),
            max_nodes=self.max_nodes,
            initial_depth=3,
            mutation_depth=2,
            constant_rate=0,
            parsimony=PARSIMONY,
        )
        return [
            boost(lessons, target, given, self.max_formulas, search, rng)
            for target, given in _targets(lessons, draft, calibration)
        ]

    def _draft(
        self, X: np.ndarray, y: np.ndarray, names: np.ndarray, rng: np.random.Generator
    ) -> _Draft:
        size = self.max_features or GENES_PER_CLASS * (len(self.classes_) - 1)
        panel = fit_panel(X, y, int(size), rng)
        genes, chosen = X[:, panel.columns], names[panel.columns].tolist()
        return _Draft(panel, chosen, evolve_interactions(genes, chosen, y, self.max_nodes, rng))


def _noisy_copies(X: np.ndarray, y: np.ndarray, draft: _Draft, rng: np.random.Generator) -> Lessons:
    """With only a few dozen samples, a search would fit their accidents and not the panel."""
    originals = np.tile(np.arange(len(y)), ceil(NOISY_SAMPLES / len(y)))
    genes = rng.normal(X[:, draft.panel.columns][originals], np.sqrt(draft.panel.noise))
    return Lessons(genes.astype(np.float32), draft.names, balancing_weights(y[originals]))


def _targets(
    lessons: Lessons, draft: _Draft, calibration: Calibration
) -> list[tuple[np.ndarray, list[Formula]]]:
    """For each class, the score that its formulas should follow, and those already known."""
    targets = calibration.apply(draft.scores(lessons.genes))
    given = [[i.formula] if calibration.interaction_slope else [] for i in draft.interactions]
    # Taking the same from every score changes no probability. With two classes that leaves one
    # score. With more, it leaves each score little but its own class's markers.
    if len(given) == 2:
        return [(np.zeros(len(targets)), []), (targets[:, 1] - targets[:, 0], given[1])]
    shared = lessons.genes @ np.median(draft.panel.weights @ calibration.panel_slopes, axis=1)
    return list(zip(targets.T - shared, given, strict=True))


def _rounded(number: float, like: float = 0) -> float:
    """To the place of the last of `DIGITS` significant digits of `like`, or else of itself."""
    return round(number, DIGITS - 1 - floor(log10(abs(like or number or 1)))) + 0.0


def _rounded_scaling(scaling: Scaling) -> Scaling:
    centre = np.array(list(map(_rounded, scaling.centre.tolist(), scaling.spread.tolist())))
    return Scaling("robust", centre, centre, np.array(list(map(_rounded, scaling.spread.tolist()))))
