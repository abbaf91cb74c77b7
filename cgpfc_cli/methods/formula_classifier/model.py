"""A fitted `FormulaClassifier`, as plain data that can be read, saved, exported and applied."""

from dataclasses import dataclass, field
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple, Self

import numpy as np

from cgpfc_cli.errors import InputError
from cgpfc_cli.formula.export import latex_name, latex_number, python_source, to_latex
from cgpfc_cli.formula.syntax import parse_formula
from cgpfc_cli.formula.tree import Feature, Formula, features_of
from cgpfc_cli.methods.formula_classifier.judging import Adapt, Judge, Judgement
from cgpfc_cli.methods.formula_classifier.reference import (
    HeldOut,
    Ranges,
    Ranks,
    Reference,
    Scatter,
)
from cgpfc_cli.methods.formula_classifier.saved import checked
from cgpfc_cli.methods.formula_classifier.standalone import match_exactly, standalone_source
from cgpfc_cli.preprocessing.scaling import Scaling
from cgpfc_cli.preprocessing.steps import Step, apply_steps

_WEIGHTS = """

CLASSES = {classes!a}
INTERCEPTS = {intercepts}
# A row per formula, a column per class.
WEIGHTS = [
{weights}]
"""
_STEP_WORDS = {"log-cpm": "log2(1 + counts per million)", "log2": "log2"}


class Term(NamedTuple):
    weight: float
    formula: Formula


class Score(NamedTuple):
    """The evidence for one class: the intercept plus each weight times its formula."""

    intercept: float
    terms: tuple[Term, ...] = ()


@dataclass(frozen=True, eq=False)
class FormulaModel:
    """A panel of robustly scaled genes, and a score per class.

    Probabilities are the scores' softmax. With two classes the first score is 0, so the second is
    the log odds. `training` says how samples are read; without it, they are the panel's values.
    `accuracies` has inner cross-validation's balanced accuracy for each size of panel.
    """

    features: list[str]
    scaling: Scaling
    classes: list[str]
    scores: list[Score]
    training: Reference | None = None
    steps: tuple[Step, ...] = ()
    accuracies: dict[int, float] = field(default_factory=dict)

    @property
    def reference(self) -> Reference:
        centres, spreads = self.scaling.centre.tolist(), self.scaling.spread.tolist()
        return self.training or Reference(self.features, [*range(len(centres))], centres, spreads)

    @property
    def input_words(self) -> str:
        """What is scaled."""
        if self.reference.ranks:
            n_genes = len(self.reference.genes)
            return f"the normal score of a gene's rank among the {n_genes:,} of its sample"
        words = [_STEP_WORDS[step.name] for step in self.steps if step.name in _STEP_WORDS]
        return " of ".join([*reversed(words), "a measured value"])

    @property
    def formulas(self) -> list[Formula]:
        """The distinct formulas, in order of appearance."""
        return list(dict.fromkeys(term.formula for score in self.scores for term in score.terms))

    def class_scores(self, X: np.ndarray) -> np.ndarray:
        """(samples, classes), given the unscaled inputs of `features`; NaN marks a missing one."""
        X = np.asarray(X, dtype=np.float64)
        if X.ndim != 2 or X.shape[1] != len(self.features):
            raise InputError(f"Expected samples x {len(self.features)} features, not {X.shape}.")
        scaled = self.scaling.transform(X)
        totals = np.tile([float(score.intercept) for score in self.scores], (len(X), 1))
        for total, score in zip(totals.T, self.scores, strict=True):
            for weight, formula in score.terms:
                total += np.float64(weight) * formula.evaluate_table(scaled, self.features)
        return totals

    def judge(
        self, samples: Any, adapt: Adapt = False, force: bool = False, same_scale: bool = False
    ) -> Judgement:
        """Each sample's probabilities, and any reason not to trust them.

        `samples` is a DataFrame, whose genes are matched by name, or an array with a column for
        each gene of training. Raises `InputError` if too many genes are lacking.
        """
        judge, genes = self.new_judge(), self.reference.genes
        if not hasattr(samples, "columns"):
            X = np.asarray(samples, dtype=np.float64)
            if X.ndim != 2 or X.shape[1] != len(genes):
                raise InputError(f"Expected samples x {len(genes)} features, not {X.shape}.")
            return judge.judge(X, np.arange(len(genes)), adapt, force, same_scale)
        pairs = match_exactly(genes, list(map(str, samples.columns.tolist())))
        present = np.array(list(pairs), dtype=np.intp)
        try:
            judge.check_genes(present, force)
        except ValueError as error:
            raise InputError(str(error)) from None
        X = np.ascontiguousarray(samples.iloc[:, np.fromiter(pairs.values(), int)].to_numpy(float))
        return judge.judge(X, present, adapt, force, same_scale)

    def new_judge(self) -> Judge:
        return Judge(self.reference, partial(apply_steps, self.steps), self.class_scores)

    def predict_proba(
        self, samples: Any, adapt: Adapt = False, force: bool = False, same_scale: bool = False
    ) -> np.ndarray:
        """A column for each of `classes`, with NaN for a sample that cannot be judged."""
        return self.judge(samples, adapt, force, same_scale).trusted

    def to_dict(self) -> dict[str, Any]:
        """The whole model, ready for JSON."""
        content: dict[str, Any] = {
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
        if training := self.training:
            content["preprocessing"] = [step.to_dict() for step in self.steps]
            content["training"] = {
                "genes": training.genes,
                "variety": training.variety,
                "ranks": training.ranks and training.ranks._asdict(),
                "ranges": training.ranges and training.ranges._asdict(),
                "held_out": training.held_out and training.held_out._asdict(),
                "scatter": training.scatter and training.scatter._asdict(),
                "sizes": [{"genes": n, "accuracy": share} for n, share in self.accuracies.items()],
            }
        return content

    @classmethod
    def from_dict(cls, saved: Any) -> Self:
        """The inverse of `to_dict`. Raises `InputError`, naming the entry at fault."""
        content = checked(saved)
        features = [feature.name for feature in content.features]
        scores = [_parsed(entry, f"classes.{at}") for at, entry in enumerate(content.classes)]
        used = features_of(term.formula for score in scores for term in score.terms)
        if unlisted := sorted(set(used) - set(features)):
            raise InputError(f"Model, features: a formula uses {unlisted[0]!r}, so list it here.")
        centres = [feature.centre for feature in content.features]
        spreads = [feature.spread for feature in content.features]
        training, accuracies = None, {}
        if known := content.training:
            training = Reference(
                known.genes,
                list(match_exactly(features, known.genes).values()),
                centres,
                spreads,
                known.variety,
                Ranks(**dict(known.ranks)) if known.ranks else None,
                Ranges(**dict(known.ranges)) if known.ranges else None,
                HeldOut(**dict(known.held_out)) if known.held_out else None,
                Scatter(**dict(known.scatter)) if known.scatter else None,
            )
            accuracies = {size.genes: size.accuracy for size in known.sizes}
        steps = tuple(Step.from_dict(dict(step)) for step in content.preprocessing)
        classes = [entry.name for entry in content.classes]
        scaling = robust_scaling(centres, spreads)
        return cls(features, scaling, classes, scores, training, steps, accuracies)

    def to_text(self, scaling: bool = True) -> str:
        """The scores, a term a line, and unless `scaling` is false, how features are scaled."""
        lines = []
        for name, score in self._shown_scores():
            title = "log odds" if self._is_log_odds() else "score"
            lines.append(f"{title} of {Feature(name)} = {score.intercept}")
            lines += [
                f"    {_signed(weight)} * {_bracketed(formula, str(formula), '({})')}"
                for weight, formula in score.terms
            ]
        if scaling and self.features:
            lines.append(f"where x is {self.input_words}, and")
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
                rf"&\quad {latex_number(_signed(weight))} \, "
                + _bracketed(formula, to_latex(formula), r"\left({}\right)")
                for weight, formula in score.terms
            ]
        rows += [
            rf"{latex_name(name)} &= \tanh\left((x {latex_number(_signed(-centre))})"
            rf" / ({latex_number(spread)})\right)"
            for name, centre, spread in self._scaled_features()
        ]
        rows += [rf"x &= \text{{{self.input_words}}}"] if self.features else []
        return "\n".join(
            [r"\begin{align*}", " \\displaybreak[0] \\\\\n".join(rows), r"\end{align*}"]
        )

    def to_python(self, names: ModuleType | None = None) -> str:
        """A module with `predict(samples)` and `predict_proba(samples)` that needs only NumPy.

        It matches genes by their exact names, or else by `names.match_names`.
        """
        weights = {formula: [0.0] * len(self.classes) for formula in self.formulas}
        for column, score in enumerate(self.scores):
            for weight, formula in score.terms:
                weights[formula][column] += weight
        scores = python_source(list(weights), self.features, self.scaling) + _WEIGHTS.format(
            classes=self.classes,
            intercepts=[score.intercept for score in self.scores],
            weights="".join(f"    {row},\n" for row in weights.values()),
        )
        return standalone_source(scores, self.steps, self.reference, names)

    def _is_log_odds(self) -> bool:
        return len(self.scores) == 2 and self.scores[0] == Score(0)

    def _shown_scores(self) -> list[tuple[str, Score]]:
        return list(zip(self.classes, self.scores, strict=True))[self._is_log_odds() :]

    def _scaled_features(self) -> list[tuple[str, float, float]]:
        centre, spread = self.scaling.centre.tolist(), self.scaling.spread.tolist()
        return list(zip(self.features, centre, spread, strict=True))


def robust_scaling(centres: list[float], spreads: list[float]) -> Scaling:
    return Scaling("robust", np.array(centres), np.array(centres), np.array(spreads))


def _signed(number: float) -> str:
    return f"{'-' if number < 0 else '+'} {abs(number)}"


def _bracketed(formula: Formula, text: str, brackets: str) -> str:
    return text if isinstance(formula, Feature) else brackets.format(text)


def _parsed(entry: Any, place: str) -> Score:
    terms = []
    for at, term in enumerate(entry.terms):
        try:
            terms.append(Term(term.weight, parse_formula(term.formula)))
        except InputError as error:
            raise InputError(f"Model, {place}.terms.{at}: {error}") from None
    return Score(entry.intercept, tuple(terms))
