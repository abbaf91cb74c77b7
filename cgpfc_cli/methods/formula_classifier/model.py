"""A fitted `FormulaClassifier`, as plain data that can be read, saved, exported and applied."""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cgpfc_cli.errors import InputError
from cgpfc_cli.formula.export import latex_name, latex_number, python_source, to_latex
from cgpfc_cli.formula.syntax import parse_formula
from cgpfc_cli.formula.tree import LARGEST, Feature, Formula, features_of
from cgpfc_cli.preprocessing.scaling import Scaling

_PREDICT = '''

CLASSES = {classes!a}
INTERCEPTS = {intercepts}
# A row per formula, a column per class.
WEIGHTS = [
{weights}]


def predict_proba(samples):
    """A column of probabilities for each of CLASSES."""
    scores = construct(samples) @ np.reshape(WEIGHTS, (-1, len(CLASSES))) + INTERCEPTS
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def predict(samples):
    return [CLASSES[best] for best in predict_proba(samples).argmax(axis=1)]
'''


class Term(NamedTuple):
    weight: float
    formula: Formula


class Score(NamedTuple):
    """The evidence for one class: the intercept plus each weight times its formula."""

    intercept: float
    terms: tuple[Term, ...] = ()


@dataclass(frozen=True, eq=False)
class FormulaModel:
    """Robustly scaled features, and a score per class. Probabilities are the scores' softmax.

    With two classes the first score is 0, so the second is the log odds.
    """

    features: list[str]
    scaling: Scaling
    classes: list[str]
    scores: list[Score]

    @property
    def formulas(self) -> list[Formula]:
        """The distinct formulas, in order of appearance."""
        return list(dict.fromkeys(term.formula for score in self.scores for term in score.terms))

    def class_scores(self, X: np.ndarray) -> np.ndarray:
        """(samples, classes), given unscaled values of `features`; NaN marks a missing one."""
        X = np.asarray(X, dtype=np.float64)
        if X.ndim != 2 or X.shape[1] != len(self.features):
            raise InputError(f"Expected samples x {len(self.features)} features, not {X.shape}.")
        scaled = self.scaling.transform(X)
        totals = np.tile([float(score.intercept) for score in self.scores], (len(X), 1))
        for total, score in zip(totals.T, self.scores, strict=True):
            for weight, formula in score.terms:
                total += np.float64(weight) * formula.evaluate_table(scaled, self.features)
        return totals

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """A column of probabilities for each of `classes`; `X` as for `class_scores`."""
        scores = self.class_scores(X)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def to_dict(self) -> dict[str, Any]:
        """The whole model, ready for JSON."""
        return {
            "features": [
                {"name": name, "centre": centre, "spread": spread}
                for name, centre, spread in self._scaled_features()
            ],
            "classes": [
                {
                    "name": name,
                    "intercept": score.intercept,
                    "terms": [{"weight": t.weight, "formula": str(t.formula)} for t in score.terms],
                }
                for name, score in zip(self.classes, self.scores, strict=True)
            ],
        }

    @classmethod
    def from_dict(cls, saved: Any) -> Self:
        """The inverse of `to_dict`. Raises `InputError`, naming the entry at fault."""
        try:
            checked = _SavedModel.model_validate(saved)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"])) or "top level"
            problem = "Expected an object" if first["type"] == "model_type" else first["msg"]
            raise InputError(f"Model, {place}: {problem}.") from None
        features = _distinct([feature.name for feature in checked.features], "features")
        classes = _distinct([entry.name for entry in checked.classes], "classes")
        scores = [entry.parsed(f"classes.{at}") for at, entry in enumerate(checked.classes)]
        used = features_of(term.formula for score in scores for term in score.terms)
        if unlisted := sorted(set(used) - set(features)):
            raise InputError(f"Model, features: a formula uses {unlisted[0]!r}, so list it here.")
        centre = np.array([feature.centre for feature in checked.features])
        spread = np.array([feature.spread for feature in checked.features])
        return cls(features, Scaling("robust", centre, centre, spread), classes, scores)

    def to_text(self, scaling: bool = True) -> str:
        """The scores, a term a line, and unless `scaling` is false, how features are scaled."""
        lines = []
        for name, score in self._shown_scores():
            title = "log odds" if self._is_log_odds() else "score"
            lines.append(f"{title} of {Feature(name)} = {score.intercept}")
            lines += [f"    {_signed(weight)} * ({formula})" for weight, formula in score.terms]
        if scaling and self.features:
            lines.append("where, for a measured value x,")
            lines += [
                f"    {Feature(name)} = tanh((x {_signed(-centre)}) / {spread})"
                for name, centre, spread in self._scaled_features()
            ]
        return "\n".join(lines)

    def to_latex(self) -> str:
        """The scores and the scaling, as an `align*` environment of amsmath."""
        rows = []
        for name, score in self._shown_scores():
            title = r"\mathrm{log\ odds}" if self._is_log_odds() else r"\mathrm{score}"
            rows.append(rf"{title}({latex_name(name)}) &= {latex_number(score.intercept)}")
            rows += [
                rf"&\quad {latex_number(_signed(weight))} \left({to_latex(formula)}\right)"
                for weight, formula in score.terms
            ]
        rows += [
            rf"{latex_name(name)} &= \tanh\left((x {latex_number(_signed(-centre))})"
            rf" / ({latex_number(spread)})\right)"
            for name, centre, spread in self._scaled_features()
        ]
        return "\n".join(
            [r"\begin{align*}", " \\displaybreak[0] \\\\\n".join(rows), r"\end{align*}"]
        )

    def to_python(self) -> str:
        """A module with `predict(samples)` and `predict_proba(samples)` that needs only NumPy."""
        weights = {formula: [0.0] * len(self.classes) for formula in self.formulas}
        for column, score in enumerate(self.scores):
            for weight, formula in score.terms:
                weights[formula][column] += weight
        return python_source(list(weights), self.features, self.scaling) + _PREDICT.format(
            classes=self.classes,
            intercepts=[score.intercept for score in self.scores],
            weights="".join(f"    {row},\n" for row in weights.values()),
        )

    def _is_log_odds(self) -> bool:
        return len(self.scores) == 2 and self.scores[0] == Score(0)

    def _shown_scores(self) -> list[tuple[str, Score]]:
        return list(zip(self.classes, self.scores, strict=True))[self._is_log_odds() :]

    def _scaled_features(self) -> list[tuple[str, float, float]]:
        centre, spread = self.scaling.centre.tolist(), self.scaling.spread.tolist()
        return list(zip(self.features, centre, spread, strict=True))


def _signed(number: float) -> str:
    return f"{'-' if number < 0 else '+'} {abs(number)}"


def _distinct(names: list[str], place: str) -> list[str]:
    seen = set()
    for name in names:
        if name in seen:
            raise InputError(f"Model, {place}: {name!r} is listed twice.")
        seen.add(name)
    return names


_Weight = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]  # so that no score overflows


class _Saved(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class _SavedFeature(_Saved):
    name: str
    centre: float
    spread: Annotated[float, Field(gt=0)]


class _SavedTerm(_Saved):
    weight: _Weight
    formula: str


class _SavedClass(_Saved):
    name: str
    intercept: _Weight
    terms: list[_SavedTerm]

    def parsed(self, place: str) -> Score:
        terms = []
        for at, term in enumerate(self.terms):
            try:
                terms.append(Term(term.weight, parse_formula(term.formula)))
            except InputError as error:
                raise InputError(f"Model, {place}.terms.{at}: {error}") from None
        return Score(self.intercept, tuple(terms))


class _SavedModel(_Saved):
    features: list[_SavedFeature]
    classes: Annotated[list[_SavedClass], Field(min_length=2)]
