"""Evolves a few short sums of genes that, weighted, follow a target score."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from cgpfc_cli.formula.tree import Call, Constant, Formula
from cgpfc_cli.gp.engine import Search, evolve
from cgpfc_cli.gp.fitness import correlation
from cgpfc_cli.methods.formula_classifier.model import Score, Term

SMALLEST_GAIN = 0.002  # of the target's variance, for which a formula is still worth reading


class Lessons(NamedTuple):
    """The samples that formulas are evolved on."""

    genes: np.ndarray  # (samples, genes) float32
    names: Sequence[str]
    weights: np.ndarray  # sum to 1


def boost(
    lessons: Lessons,
    target: np.ndarray,
    given: Sequence[Formula],
    max_formulas: int,
    search: Search,
    rng: np.random.Generator,
) -> Score:
    """Add formulas to those `given`, each evolved on what the others leave of `target`."""
    terminals, formulas = np.ascontiguousarray(lessons.genes.T), list(given)
    worthwhile = SMALLEST_GAIN * np.cov(target, aweights=lessons.weights, ddof=0)
    score, residual = _least_squares(lessons, formulas, target)
    while len(formulas) < max_formulas and (left := lessons.weights @ residual**2) > worthwhile:
        objective = correlation(residual, lessons.weights)
        evolved = evolve(terminals, lessons.names, objective, search, rng)
        formula = flatten_sum(evolved.formula)
        if evolved.fitness * left <= worthwhile or not formula.features or formula in formulas:
            break
        formulas.append(formula)
        score, residual = _least_squares(lessons, formulas, target)
    return score


def _least_squares(
    lessons: Lessons, formulas: Sequence[Formula], target: np.ndarray
) -> tuple[Score, np.ndarray]:
    outputs = np.column_stack(
        [np.ones(len(target)), *(f.evaluate_table(lessons.genes, lessons.names) for f in formulas)]
    )
    root = np.sqrt(lessons.weights)
    fitted = np.linalg.lstsq(outputs * root[:, None], target * root)[0]
    intercept, *weights = fitted.tolist()
    return Score(intercept, tuple(map(Term, weights, formulas))), target - outputs @ fitted


def flatten_sum(formula: Formula) -> Formula:
    """A sum without brackets or genes that cancel: `b - (a - c) + a` becomes `b + c`.

    Unlike `simplify`, this changes rounding, and the sign if only subtracted genes are left.
    So it comes before the formula's weight is fitted.
    """
    counts = _signed_counts(formula)
    added, subtracted = list((+counts).elements()), list((-counts).elements())
    if not added:
        added, subtracted = subtracted or [Constant(0)], []
    total = reduce(lambda left, gene: Call("add", (left, gene)), added)
    return reduce(lambda left, gene: Call("sub", (left, gene)), subtracted, total)


def _signed_counts(formula: Formula) -> Counter[Formula]:
    if not isinstance(formula, Call):
        return Counter([formula])
    left, right = map(_signed_counts, formula.arguments)
    (left.subtract if formula.operator == "sub" else left.update)(right)
    return left
