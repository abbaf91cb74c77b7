"""Every method's scores beside a reference's, whatever the config."""

from collections.abc import Callable, Iterator

from cgpfc_cli.experiment.measures import MEASURES
from cgpfc_cli.methods.catalogue import OWN
from cgpfc_cli.report.completeness import Arm
from cgpfc_cli.report.document import Cell, Table, number
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import (
    TEST_COLUMNS,
    TEST_NOTE,
    mean_cell,
    strong_down,
    test_cells,
)
from cgpfc_cli.report.sections.labels import classifier_label
from cgpfc_cli.report.sections.notes import marks_note, note
from cgpfc_cli.report.statistics import Comparison, Runs, pooled

_UNKNOWN_FEATURES = "Features used is blank where a method does not say which it uses."
Tests = dict[tuple[str, Arm], Comparison]


def reference_of(numbers: Numbers) -> str:
    return numbers.config.report.reference or list(numbers.methods)[-1]


def against(
    numbers: Numbers,
    reference: str | None,
    measure: str = "accuracy",
    wanted: Callable[[Arm], bool] = lambda arm: True,
) -> Tests:
    """Each other arm against the reference's closest one, by data set and arm."""
    return numbers.compare(
        {
            (dataset, arm): (
                dataset,
                numbers.scores(dataset, arm, measure),
                numbers.scores(dataset, rival_of(numbers, reference, arm), measure),
            )
            for dataset in numbers.datasets
            for method in numbers.methods_on(dataset)
            for arm in numbers.arms[method]
            if method != reference and wanted(arm)
        }
    )


def rival_of(numbers: Numbers, reference: str | None, arm: Arm) -> Arm | None:
    feature_set = "combined" if arm.feature_set == "combined" else "constructed"
    return numbers.arm(reference, feature_set, arm.classifier)


def over_classifiers(
    numbers: Numbers, dataset: str, method: str | None, measure: str = "accuracy"
) -> Runs:
    """The mean over the classifiers, leaving out a combined feature set if there is another."""
    main = numbers.arm(method, "constructed")
    arms = [arm for arm in numbers.arms[main.method] if arm[:2] == main[:2]] if main else []
    return pooled([numbers.scores(dataset, arm, measure) for arm in arms])


def classifiers_of(numbers: Numbers) -> list[str]:
    used = {arm.classifier for arms in numbers.arms.values() for arm in arms}
    return [
        c for c in dict.fromkeys([*(c.name for c in numbers.config.classifiers), OWN]) if c in used
    ]


def row_labels(numbers: Numbers) -> dict[tuple[str, str], str]:
    """For each method and feature set. The latter is named only where there is a choice."""
    return {
        (method, arm.feature_set): numbers.label(method)
        if len({arm.feature_set for arm in arms}) == 1
        else f"{numbers.label(method)}, {arm.feature_set}"
        for method, arms in numbers.arms.items()
        for arm in arms
    }


def scores_table(numbers: Numbers, measure: str = "accuracy", folded: bool = False) -> Table:
    reference, classifiers = reference_of(numbers), classifiers_of(numbers)
    tests, rows = against(numbers, reference, measure), []
    for dataset in numbers.datasets:
        block = []
        for (method, feature_set), label in row_labels(numbers).items():
            if method in numbers.methods_on(dataset):
                size = numbers.features_used(dataset, method)
                arms = [Arm(method, feature_set, classifier) for classifier in classifiers]
                cells = [
                    mean_cell(numbers.scores(dataset, arm, measure), tests.get((dataset, arm)))
                    for arm in arms
                ]
                block.append([Cell(dataset), Cell(label), Cell(number(size.mean)), *cells])
        rows += strong_down(block, range(3, 3 + len(classifiers)))
    text = note(
        numbers,
        "Mean and standard deviation over seeds; bold is the highest of its column and data set.",
        _UNKNOWN_FEATURES if any(not row[2].text for row in rows) else "",
        "Own: the method predicts by itself." if OWN in classifiers else "",
        marks_note(reference_text(numbers, reference), tests.values()),
    )
    columns = ["Data set", "Method", "Features used", *map(classifier_label, classifiers)]
    title = f"{MEASURES[measure].title} on held-out samples (%)"
    return Table(measure.replace("_", "-"), title, columns, rows, text, 2, folded)


def tests_table(
    numbers: Numbers, tests: Tests, reference: str | None, name: str = "tests"
) -> Iterator[Table]:
    labels = row_labels(numbers)
    rows = [
        [dataset, labels[arm[:2]], classifier_label(arm.classifier), *test_cells(test)]
        for (dataset, arm), test in tests.items()
    ]
    if reference and rows:
        text = note(
            numbers, f"Points of accuracy above {reference_text(numbers, reference)}.", TEST_NOTE
        )
        columns = ["Data set", "Method", "Classifier", *TEST_COLUMNS]
        yield Table(
            name,
            f"The tests behind the marks, against {numbers.label(reference)}",
            columns,
            rows,
            text,
            3,
            folded=True,
        )


def reference_text(numbers: Numbers, reference: str) -> str:
    arms, label = numbers.arms[reference], numbers.label(reference)
    if len(arms) == 1:
        return label
    if {arm.classifier for arm in arms} == set(classifiers_of(numbers)):
        return f"{label} with the same classifier"
    return f"{label} with the same classifier (or else {classifier_label(arms[0].classifier)})"
