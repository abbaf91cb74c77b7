"""The first lines of a report: what scored highest, and what was most stable."""

import math
from collections.abc import Iterator

from cgpfc_cli.methods.catalogue import OWN
from cgpfc_cli.report.completeness import Arm
from cgpfc_cli.report.document import Verdict, counted, listed, number
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import points_text
from cgpfc_cli.report.sections.comparisons import effect_text, effects
from cgpfc_cli.report.sections.labels import classifier_label
from cgpfc_cli.report.sections.ranks import league
from cgpfc_cli.report.sections.scores import Tests, against, rival_of, row_labels

_MOST_DESCRIBED = 3  # data sets


def findings(numbers: Numbers, reference: str, noun: str) -> Iterator[Verdict]:
    """Across the data sets, which `noun` names, and then on each if they are few."""
    tests = against(numbers, reference)
    overall = list(_overall(numbers, tests, reference, noun))
    yield from overall
    if not overall or len(numbers.datasets) <= _MOST_DESCRIBED:
        for dataset in numbers.datasets:
            yield _most_accurate(numbers, tests, reference, dataset)
            if not numbers.datasets[dataset].tested_on:  # every seed trains on the same samples
                yield from _most_stable(numbers, dataset)


def _overall(numbers: Numbers, tests: Tests, reference: str, noun: str) -> Iterator[Verdict]:
    found = {row: effect for row, effect in effects(numbers, tests).items() if effect.n > 1}
    if found:
        row = max(found, key=lambda row: (found[row].n, found[row].difference))
        rival, gap = row_labels(numbers)[row[0], row[1]], found[row].difference
        side = f"{abs(gap):.1f} points {'behind' if gap < 0 else 'ahead'}"
        claim = f"Across {noun}, {numbers.label(reference)}'s strongest rival is {rival}: {side}."
        evidence = f"Its accuracy, averaged over the classifiers: {effect_text(found[row])}."
        if len(found) > 1:
            evidence += f" As the best of {len(found)} it is flattered."
        yield Verdict(claim, "note", evidence, "Difference")
    if ranked := league(numbers):
        ranks = ranked.ranking.mean_ranks
        firsts = listed(ranked.labels[: int((ranks == ranks[0]).sum())])
        claim = f"The best mean rank across {noun} is {ranks[0]:.2f}, that of {firsts}."
        yield Verdict(claim, "note", ranked.tests_text, "Rank")


def _most_accurate(numbers: Numbers, tests: Tests, reference: str, dataset: str) -> Verdict:
    arms = [arm for method in numbers.methods_on(dataset) for arm in numbers.arms[method]]
    means = {arm: numbers.scores(dataset, arm).mean for arm in arms}
    best = max(means, key=lambda arm: (round(means[arm], 3), arm.method == reference))
    facts = numbers.tested(dataset)
    largest = max(facts["classes"].values()) / facts["samples"]
    evidence = f"Always guessing the largest class would score {largest:.1%}."
    if (test := tests.get((dataset, best))) and (rival := rival_of(numbers, reference, best)):
        gap = points_text(test.difference, test.corrected_margin, "corrected 95% interval")
        name, score = _described(numbers, dataset, rival)
        evidence = f"{name} scores {score}, a gap of {gap}. {evidence}"
    name, score = _described(numbers, dataset, best)
    return Verdict(f"On {dataset}, {name} scores highest: {score}.", "note", evidence, "Accuracy")


def _described(numbers: Numbers, dataset: str, arm: Arm) -> tuple[str, str]:
    """Its name, and its accuracy and size."""
    scorer = "" if arm.classifier == OWN else f" with {classifier_label(arm.classifier)}"
    used = numbers.features_used(dataset, arm.method)
    size = f" on {counted(round(used.mean), 'feature')}" if used else ""
    return row_labels(numbers)[arm[:2]] + scorer, f"{numbers.scores(dataset, arm).mean:.1f}%{size}"


def _most_stable(numbers: Numbers, dataset: str) -> Iterator[Verdict]:
    def overlap(method: str) -> str:
        shuffled = number(numbers.stability(dataset, method, "shuffled_jaccard"), 2)
        control = f"{shuffled} on shuffled labels" if shuffled else "not run on shuffled labels"
        return f"{numbers.stability(dataset, method):.2f}, {control}"

    known = [m for m in numbers.methods if not math.isnan(numbers.stability(dataset, m))]
    if len(known) > 1:
        first, *others = sorted(known, key=lambda m: -numbers.stability(dataset, m))[:5]
        claim = f"On {dataset}, {numbers.label(first)} chooses the same features most often"
        evidence = f"Next: {listed([f'{numbers.label(m)} ({overlap(m)})' for m in others])}."
        yield Verdict(f"{claim}: Jaccard {overlap(first)}.", "note", evidence, "Stability")
