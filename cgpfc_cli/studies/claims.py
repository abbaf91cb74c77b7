"""The rules that turn counts into verdicts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cgpfc_cli.report.document import Outcome, Verdict
from cgpfc_cli.studies.agreement import (
    PublishedTolerances,
    accuracy_pairs,
    mean_distance,
    too_far,
    too_far_on_average,
)
from cgpfc_cli.studies.scope import Scope

EVERY_CASE_RULE = (
    "A claim about every case holds if it is true of all, and partly if it is true of most."
)


class Record(NamedTuple):
    wins: int
    draws: int
    losses: int

    @classmethod
    def of(cls, signs: Iterable[str], win: str = "+") -> "Record":
        """Untested comparisons are not counted."""
        tested = [sign for sign in signs if sign != "?"]
        wins, draws = tested.count(win), tested.count("=")
        return cls(wins, draws, len(tested) - wins - draws)

    def __str__(self) -> str:
        return f"wins {self.wins}, draws {self.draws} and loses {self.losses}"


def in_every_case(cases: Sequence[bool]) -> Outcome:
    return "yes" if all(cases) else "partly" if 2 * sum(cases) > len(cases) else "no"


def tolerances_of(scope: Scope) -> PublishedTolerances:
    return PublishedTolerances.model_validate(scope.numbers.config.check.published or {})


def accuracy_reproduces(scope: Scope, paper: str, tables: str) -> Verdict:
    pairs, tolerances = accuracy_pairs(scope, paper), tolerances_of(scope)
    outcome: Outcome = "undecided"
    evidence = ""
    if pairs:
        worst = max(pairs, key=lambda pair: abs(pair.difference))
        evidence = (
            f"Our {len(pairs)} means are {mean_distance(pairs):.1f} points from the published ones "
            f"on average, and {abs(worst.difference):.1f} at most ({worst.cell}). The limits are "
            f"{100 * tolerances.mean_accuracy:g} and {100 * tolerances.accuracy:g}."
        )
        outcome = "partly" if too_far(pairs, "accuracy", tolerances) else "yes"
        outcome = "no" if too_far_on_average(pairs, tolerances) else outcome
    return scope.verdict(f"The accuracies of {tables} reproduce.", outcome, evidence, scope.gaps())
