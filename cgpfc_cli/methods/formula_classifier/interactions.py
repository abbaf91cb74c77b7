"""Evolves what a sum cannot say: "any of these genes" and "all of these genes"."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cgpfc_cli.formula.simplify import simplify
from cgpfc_cli.formula.tree import Call, Constant, Feature, Formula
from cgpfc_cli.gp.engine import Search, evolve
from cgpfc_cli.gp.fitness import correlation
from cgpfc_cli.methods.formula_classifier.choosing import Choice
from cgpfc_cli.methods.formula_classifier.panel import balancing_weights

PARSIMONY = 0.5  # divided by the number of samples
PROMISING = 1.25  # an interaction's error in training, against the sum's


class Evolution(NamedTuple):
    population_size: int
    generations: int
    max_nodes: int
    rng: np.random.Generator


class Interaction(NamedTuple):
    """One class's score is `weight * (formula - centre)`."""

    formula: Formula
    centre: float
    weight: float

    def score(self, genes: np.ndarray, names: Sequence[str]) -> np.ndarray:
        return self.weight * (self.formula.evaluate_table(genes, names) - self.centre)


def worthwhile_interactions(
    choice: Choice, names: list[str], y: np.ndarray, tests: list[np.ndarray], evolution: Evolution
) -> tuple[list[Interaction], np.ndarray]:
    """An interaction for each class, and the held-out scores of such interactions.

    There are none, and the scores are 0, unless one fits about as well as the whole sum does.
    """

    def evolved(columns: np.ndarray, kept: np.ndarray) -> tuple[list[Interaction], np.ndarray]:
        genes, chosen = choice.trial.view.scaled(columns), [names[at] for at in columns]
        found = evolve_interactions(genes[kept], chosen, y[kept], evolution)
        return found, np.column_stack([one.score(genes, chosen) for one in found])

    panels = choice.panels
    interactions, scores = evolved(panels.columns, np.ones(len(y), dtype=bool))
    by_sum = panels.scores(choice.trial.view.scaled(panels.columns))[choice.size_at]
    is_promising = _unexplained(scores, y) < PROMISING * _unexplained(by_sum, y)
    if not tests or not any(is_promising & [len(i.formula.features) > 1 for i in interactions]):
        return [], np.zeros_like(scores)
    for blind, test in zip(choice.trial.panels, tests, strict=True):
        scores[test] = evolved(blind.columns, ~test)[1][test]
    return interactions, scores


def _unexplained(scores: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each class, 1 minus the squared correlation of its score with being in it."""
    weights, labels = balancing_weights(y), np.eye(scores.shape[1])[y] - 1 / scores.shape[1]
    scores = scores - weights @ scores
    variances = (weights @ scores**2) * (weights @ labels**2)
    return 1 - (weights @ (scores * labels)) ** 2 / (variances + 1e-12)


def evolve_interactions(
    genes: np.ndarray, names: Sequence[str], y: np.ndarray, evolution: Evolution
) -> list[Interaction]:
    """For each class, the formula of `min` and `max` that best tells it from the rest."""
    # A marker may be high or low, so genes enter with either sign. A minus takes two more nodes.
    terminals = np.vstack([genes.T, -genes.T])
    signed_names = [sign + name for sign in "+-" for name in names]
    search = Search(
        evolution.population_size,
        generations=evolution.generations,
        functions=("min", "max"),
        max_nodes=max((evolution.max_nodes - 1) // 2, 1),
        mutation_depth=2,
        constant_rate=0,
        parsimony=PARSIMONY / len(y),
    )
    weights, n_classes = balancing_weights(y), y.max() + 1

    def fitted(code: int) -> Interaction:
        target = (y == code) - 1 / n_classes
        objective = correlation(target, weights)
        signed = evolve(terminals, signed_names, objective, search, evolution.rng).formula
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
