"""Evolves what a sum cannot say: "any of these genes" and "all of these genes"."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cgpfc_cli.formula.simplify import simplify
from cgpfc_cli.formula.tree import Call, Constant, Feature, Formula
from cgpfc_cli.gp.engine import Search, evolve
from cgpfc_cli.gp.fitness import correlation
from cgpfc_cli.methods.formula_classifier.panel import balancing_weights

POPULATION = 300
GENERATIONS = 12
PARSIMONY = 0.5  # divided by the number of samples


class Interaction(NamedTuple):
    """One class's score is `weight * (formula - centre)`."""

    formula: Formula
    centre: float
    weight: float

    def score(self, genes: np.ndarray, names: Sequence[str]) -> np.ndarray:
        return self.weight * (self.formula.evaluate_table(genes, names) - self.centre)


def evolve_interactions(
    genes: np.ndarray, names: Sequence[str], y: np.ndarray, max_nodes: int, rng: np.random.Generator
) -> list[Interaction]:
    """For each class, the formula of `min` and `max` that best tells it from the rest."""
    # A marker may be high or low, so genes enter with either sign. A minus takes two more nodes.
    terminals = np.vstack([genes.T, -genes.T])
    signed_names = [sign + name for sign in "+-" for name in names]
    search = Search(
        POPULATION,
        generations=GENERATIONS,
        functions=("min", "max"),
        max_nodes=max((max_nodes - 1) // 2, 1),
        mutation_depth=2,
        constant_rate=0,
        parsimony=PARSIMONY / len(y),
    )
    weights, n_classes = balancing_weights(y), y.max() + 1

    def fitted(code: int) -> Interaction:
        target = (y == code) - 1 / n_classes
        signed = evolve(terminals, signed_names, correlation(target, weights), search, rng).formula
        formula = simplify(min(_spelt(signed, "+"), _spelt(signed, "-"), key=lambda f: f.size))
        values = formula.evaluate_table(genes, names)
        centred = values - (centre := weights @ values)
        return Interaction(
            formula, centre, weights @ (centred * target) / (weights @ centred**2 + 1e-9)
        )

    if n_classes > 2:
        return [fitted(code) for code in range(n_classes)]
    second = fitted(1)
    return [second._replace(weight=-second.weight), second]


def _spelt(signed: Formula, sign: str) -> Formula:
    """`signed`, or its negative, over plain names: `-max(a, b)` is `min(-a, -b)`."""
    if isinstance(signed, Feature):
        gene = Feature(signed.name[1:])
        return gene if signed.name[0] == sign else Call("mul", (Constant(-1), gene))
    assert isinstance(signed, Call)
    operator = signed.operator if sign == "+" else {"min": "max", "max": "min"}[signed.operator]
    return Call(operator, tuple(_spelt(argument, sign) for argument in signed.arguments))
