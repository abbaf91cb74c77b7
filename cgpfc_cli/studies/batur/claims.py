"""What Batur and Diri claim, and whether our results bear it out."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from cgpfc_cli.report.document import Verdict
from cgpfc_cli.report.sections.labels import method_label
from cgpfc_cli.report.sections.notes import unsound
from cgpfc_cli.studies.agreement import accuracy_pairs
from cgpfc_cli.studies.claims import accuracy_reproduces, in_every_case
from cgpfc_cli.studies.papers import GROUP_BASED, SEQUENTIAL
from cgpfc_cli.studies.scope import Scope

_PARALLEL = ("lfspairs1", "lfspairs2")
_CLAIMED_JACCARD = (0.8, 0.9)


def verdicts(scope: Scope) -> Iterator[Verdict]:
    flag = " (Unsound protocol.)" if unsound(scope.numbers, scope.datasets.values()) else ""
    for verdict in (
        _high_jaccard(scope),
        _more_stable(scope),
        _parallel_most_stable(scope),
        _high_accuracy(scope),
        accuracy_reproduces(scope, "batur", "Tables 2-4"),
        _smallest(scope, "SFS chooses the fewest genes.", "sfs", (*GROUP_BASED, "bes")),
        _smallest(
            scope,
            "SGA chooses fewer genes than the immune methods and BES.",
            "sga",
            (*(method for method in GROUP_BASED if method != "sga"), "bes"),
        ),
    ):
        yield replace(verdict, evidence=verdict.evidence + flag)


def _values(scope: Scope, methods: Sequence[str], measure: str = "jaccard") -> list[list[float]]:
    """A row for each data set where all the methods have one."""
    rows = [
        [scope.numbers.stability(dataset, scope.methods.get(method), measure) for method in methods]
        for dataset in scope.datasets.values()
    ]
    return [row for row in rows if not any(map(math.isnan, row))]


def _high_jaccard(scope: Scope) -> Verdict:
    low, high = _CLAIMED_JACCARD
    found, evidence = [j for method in GROUP_BASED for (j,) in _values(scope, [method])], ""
    reached = [round(jaccard, 2) >= low for jaccard in found]
    if found:
        evidence = (
            f"Ours run from {min(found):.2f} to {max(found):.2f}, with a mean of "
            f"{fmean(found):.2f}; {sum(reached)} of {len(found)} reach {low}."
        )
    if n_identical := found.count(1):
        evidence += f" In {n_identical} of those, every run returns the same subset."
    claim = f"The group-based methods reach a Jaccard of {low}-{high}."
    return scope.verdict(claim, in_every_case(reached), evidence, scope.gaps(*GROUP_BASED))


def _more_stable(scope: Scope) -> Verdict:
    cases, sentences = [], []
    for rival in SEQUENTIAL:
        if pairs := [row for method in GROUP_BASED for row in _values(scope, [method, rival])]:
            wins = [ours > theirs for ours, theirs in pairs]
            ours, theirs = map(fmean, zip(*pairs, strict=True))
            cases += wins
            sentences.append(
                f"They beat {method_label(rival)} in {sum(wins)} of {len(wins)} cases (mean "
                f"Jaccard {ours:.2f} against {theirs:.2f})."
            )
    if _values(scope, ["bes"]) and sentences:
        sentences.append(
            "Our BES starts from the top genes by F, a choice that the paper leaves open."
        )
    claim = "The group-based methods are more stable than SFS and BES."
    return scope.verdict(claim, in_every_case(cases), " ".join(sentences), scope.gaps())


def _parallel_most_stable(scope: Scope) -> Verdict:
    serial = [method for method in GROUP_BASED if method not in _PARALLEL]
    rows, n, evidence = _values(scope, [*_PARALLEL, *serial, *SEQUENTIAL]), len(_PARALLEL), ""
    cases = [max(row[:n]) > max(row[n:]) for row in rows]
    if rows:
        among_groups = sum(max(row[:n]) > max(row[n : n + len(serial)]) for row in rows)
        evidence = (
            f"One of them has the highest Jaccard, without a tie, on {sum(cases)} of {len(cases)} "
            f"data sets; among the group-based methods alone, on {among_groups}."
        )
    claim = "The parallel forms are the most stable."
    return scope.verdict(claim, in_every_case(cases), evidence, scope.gaps())


def _high_accuracy(scope: Scope) -> Verdict:
    pairs = [pair for pair in accuracy_pairs(scope, "batur") if pair.method in GROUP_BASED]
    cases, evidence = [pair.difference >= 0 for pair in pairs], ""
    if pairs:
        evidence = (
            f"They average {fmean(pair.ours.mean for pair in pairs):.1f}% here and "
            f"{fmean(pair.published for pair in pairs):.1f}% in the paper; {sum(cases)} of "
            f"{len(cases)} cells reach the published figure."
        )
    claim = "The group-based methods are at least as accurate as published."
    return scope.verdict(claim, in_every_case(cases), evidence, scope.gaps(*GROUP_BASED))


def _smallest(scope: Scope, claim: str, method: str, others: Sequence[str]) -> Verdict:
    rows, evidence = _values(scope, [method, *others], "size"), ""
    cases = [own < min(rest) for own, *rest in rows]
    if rows:
        evidence = (
            f"It does on {sum(cases)} of {len(cases)} data sets, with "
            f"{fmean(row[0] for row in rows):.1f} genes on average against "
            f"{fmean(size for row in rows for size in row[1:]):.1f}."
        )
    return scope.verdict(claim, in_every_case(cases), evidence, scope.gaps(method, *others))
