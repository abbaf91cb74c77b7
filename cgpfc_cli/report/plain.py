"""The report of any experiment: what is most accurate, what is most stable, and a formula."""

import math
from collections.abc import Iterator

from cgpfc_cli.methods.catalogue import OWN
from cgpfc_cli.report.completeness import Arm
from cgpfc_cli.report.document import (
    Block,
    Document,
    Figure,
    Heading,
    Table,
    Verdict,
    counted,
    listed,
    number,
)
from cgpfc_cli.report.figures import Series, dot_chart
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import points_text
from cgpfc_cli.report.sections.common import (
    assemble,
    datasets_table,
    example_formulas,
    fitness_figure,
    stability_figure,
)
from cgpfc_cli.report.sections.comparisons import comparison_blocks, effect_text, effects
from cgpfc_cli.report.sections.labels import classifier_label, method_label
from cgpfc_cli.report.sections.notes import note, tests_guide
from cgpfc_cli.report.sections.ranks import league, rank_blocks
from cgpfc_cli.report.sections.scores import (
    Tests,
    against,
    classifiers_of,
    reference_of,
    rival_of,
    row_labels,
    scores_table,
    tests_table,
)
from cgpfc_cli.report.study import Study

_MOST_FACETS, _MOST_DESCRIBED = 12, 3  # data sets


def build(numbers: Numbers) -> Document:
    return assemble(numbers, numbers.config.name, _blocks(numbers))


def _blocks(numbers: Numbers) -> Iterator[Block]:
    reference = reference_of(numbers)
    methods = {name: method_label(name) for name in numbers.methods}
    tests = against(numbers, reference)
    yield Heading("Findings")
    yield from _findings(numbers, tests, reference)
    yield Heading("Accuracy")
    yield scores_table(numbers)
    yield _accuracy_figure(numbers)
    yield scores_table(numbers, "balanced_accuracy", folded=True)
    if numbers.results.scores.roc_auc.notna().any():
        yield scores_table(numbers, "roc_auc", folded=True)
    yield Heading("Comparisons")
    yield from comparison_blocks(numbers, tests, reference)
    yield from rank_blocks(numbers)
    yield from tests_table(numbers, tests, reference)
    if tests:
        yield from tests_guide()
    yield Heading("Size and stability")
    yield from _stability_table(numbers)
    yield from stability_figure(numbers, methods, list(numbers.datasets))
    yield Heading("Formulas")
    builders = [m for m in methods if "constructed" in numbers.methods[m].definition.feature_sets]
    if builders:
        yield from example_formulas(numbers, reference if reference in builders else builders[-1])
    yield Heading("Overfitting")
    yield from fitness_figure(numbers, methods)
    yield Heading("Data")
    yield datasets_table(numbers, "datasets", "Data sets")


def _findings(numbers: Numbers, tests: Tests, reference: str) -> Iterator[Verdict]:
    """Across the data sets, and then on each if they are few."""
    overall = list(_overall(numbers, tests, reference))
    yield from overall
    if not overall or len(numbers.datasets) <= _MOST_DESCRIBED:
        for dataset in numbers.datasets:
            yield _most_accurate(numbers, tests, reference, dataset)
            yield from _most_stable(numbers, dataset)


def _overall(numbers: Numbers, tests: Tests, reference: str) -> Iterator[Verdict]:
    found = {row: effect for row, effect in effects(numbers, tests).items() if effect.n > 1}
    if found:
        row = max(found, key=lambda row: (found[row].n, found[row].difference))
        rival, gap = row_labels(numbers)[row[0], row[1]], found[row].difference
        side = f"{abs(gap):.1f} points {'behind' if gap < 0 else 'ahead'}"
        claim = f"The strongest rival of {method_label(reference)} is {rival}: {side}."
        evidence = f"Its accuracy, over classifiers and data sets: {effect_text(found[row])}."
        if len(found) > 1:
            evidence += f" As the best of {len(found)} it is flattered: see its Holm p below."
        yield Verdict(claim, "note", evidence, "Difference")
    if ranked := league(numbers):
        ranks = ranked.ranking.mean_ranks
        firsts = listed(ranked.labels[: int((ranks == ranks[0]).sum())])
        claim = f"The best mean rank across data sets is {ranks[0]:.2f}, that of {firsts}."
        yield Verdict(claim, "note", ranked.tests_text, "Rank")


def _most_accurate(numbers: Numbers, tests: Tests, reference: str, dataset: str) -> Verdict:
    arms = [arm for method in numbers.methods_on(dataset) for arm in numbers.arms[method]]
    means = {arm: numbers.scores(dataset, arm).mean for arm in arms}
    best = max(means, key=lambda arm: (round(means[arm], 3), arm.method == reference))
    facts = numbers.results.datasets[dataset]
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
    size = counted(round(numbers.features_used(dataset, arm.method).mean), "feature")
    name = row_labels(numbers)[arm[:2]] + scorer
    return name, f"{numbers.scores(dataset, arm).mean:.1f}% on {size}"


def _most_stable(numbers: Numbers, dataset: str) -> Iterator[Verdict]:
    overlaps = [(method_label(m), numbers.stability(dataset, m)) for m in numbers.methods]
    ranked = sorted((pair for pair in overlaps if not math.isnan(pair[1])), key=lambda p: -p[1])
    if len(ranked) > 1:
        (first, highest), *others = ranked[:5]
        claim = (
            f"On {dataset}, {first} chooses the same features most often: Jaccard {highest:.2f}."
        )
        evidence = f"Next: {listed([f'{name} ({overlap:.2f})' for name, overlap in others])}."
        yield Verdict(claim, "note", evidence, "Stability")


def _accuracy_figure(numbers: Numbers) -> Figure:
    labels, shown = row_labels(numbers), list(numbers.datasets)[:_MOST_FACETS]
    facets: dict[str, list[Series]] = {dataset: [] for dataset in shown}
    for dataset, series in facets.items():
        for classifier in classifiers_of(numbers):
            runs = [numbers.scores(dataset, Arm(*row, classifier)) for row in labels]
            means, errors = [r.mean for r in runs], [r.deviation for r in runs]
            series.append(Series(classifier_label(classifier), means, errors=errors))
    caption = note(
        numbers,
        "Accuracy, with one standard deviation over seeds.",
        f"Only the first {_MOST_FACETS} data sets." if len(shown) < len(numbers.datasets) else "",
        datasets=shown,
    )
    return Figure("accuracy", caption, dot_chart(list(labels.values()), facets, "Accuracy (%)"))


def _stability_table(numbers: Numbers) -> Iterator[Table]:
    rows = [
        [
            dataset,
            method_label(method),
            number(size.mean),
            number(numbers.fits(dataset, method, "n_nodes").mean),
            *(number(numbers.stability(dataset, method, m), 2) for m in ("jaccard", "nogueira")),
        ]
        for dataset in numbers.datasets
        for method in numbers.methods
        if (size := numbers.fits(dataset, method, "n_features"))
    ]
    text = note(
        numbers,
        "Means over all splits. Jaccard is the overlap of two splits' features, from 0 to 1; "
        "Nogueira's measure corrects for chance. Both need at least two splits.",
    )
    columns = ["Data set", "Method", "Features used", "Nodes in formula", "Jaccard", "Nogueira"]
    if rows:
        yield Table("stability", "Features used, and how well they repeat", columns, rows, text, 2)


STUDY = Study(build)
