"""Every method's scores beside a reference's, whatever the config."""

from collections.abc import Callable, Iterator

from cgpfc_cli.experiment.methods import OWN
from cgpfc_cli.report.completeness import Arm
from cgpfc_cli.report.document import Cell, Table, number
from cgpfc_cli.report.layouts.cells import (
    TEST_COLUMNS,
    TEST_NOTE,
    mean_cell,
    strong_down,
    test_cells,
)
from cgpfc_cli.report.layouts.labels import classifier_label, method_label
from cgpfc_cli.report.layouts.notes import marks_note, note
from cgpfc_cli.report.statistics import Comparison, Runs, pooled
from cgpfc_cli.report.study import Study

MEASURES = {"accuracy": "Accuracy", "balanced_accuracy": "Balanced accuracy", "roc_auc": "ROC AUC"}
Tests = dict[tuple[str, Arm], Comparison]


def reference_of(study: Study) -> str:
    return study.config.report.reference or list(study.methods)[-1]


def against(
    study: Study,
    reference: str | None,
    measure: str = "accuracy",
    wanted: Callable[[Arm], bool] = lambda arm: True,
) -> Tests:
    """Each other arm against the reference's closest one, by data set and arm."""
    return study.compare(
        {
            (dataset, arm): (
                dataset,
                study.scores(dataset, arm, measure),
                study.scores(dataset, rival_of(study, reference, arm), measure),
            )
            for dataset in study.datasets
            for method in study.methods_on(dataset)
            for arm in study.arms[method]
            if method != reference and wanted(arm)
        }
    )


def rival_of(study: Study, reference: str | None, arm: Arm) -> Arm | None:
    feature_set = "combined" if arm.feature_set == "combined" else "constructed"
    return study.arm(reference, feature_set, arm.classifier)


def over_classifiers(
    study: Study, dataset: str, method: str | None, measure: str = "accuracy"
) -> Runs:
    """The mean over the classifiers, leaving out a combined feature set if there is another."""
    main = study.arm(method, "constructed")
    arms = [arm for arm in study.arms[main.method] if arm[:2] == main[:2]] if main else []
    return pooled([study.scores(dataset, arm, measure) for arm in arms])


def classifiers_of(study: Study) -> list[str]:
    used = {arm.classifier for arms in study.arms.values() for arm in arms}
    return [
        c for c in dict.fromkeys([*(c.name for c in study.config.classifiers), OWN]) if c in used
    ]


def row_labels(study: Study) -> dict[tuple[str, str], str]:
    """For each method and feature set. The latter is named only where there is a choice."""
    return {
        (method, arm.feature_set): method_label(method)
        if len({arm.feature_set for arm in arms}) == 1
        else f"{method_label(method)}, {arm.feature_set}"
        for method, arms in study.arms.items()
        for arm in arms
    }


def scores_table(study: Study, measure: str = "accuracy", folded: bool = False) -> Table:
    reference, classifiers = reference_of(study), classifiers_of(study)
    tests, rows = against(study, reference, measure), []
    for dataset in study.datasets:
        block = []
        for (method, feature_set), label in row_labels(study).items():
            if size := study.features_used(dataset, method):
                arms = [Arm(method, feature_set, classifier) for classifier in classifiers]
                cells = [
                    mean_cell(study.scores(dataset, arm, measure), tests.get((dataset, arm)))
                    for arm in arms
                ]
                block.append([Cell(dataset), Cell(label), Cell(number(size.mean)), *cells])
        rows += strong_down(block, range(3, 3 + len(classifiers)))
    text = note(
        study,
        "Mean and standard deviation over seeds; bold is the highest of its column and data set.",
        "Own: the method predicts by itself." if OWN in classifiers else "",
        marks_note(_described(study, reference), tests.values()),
    )
    columns = ["Data set", "Method", "Features used", *map(classifier_label, classifiers)]
    title = f"{MEASURES[measure]} on held-out samples (%)"
    return Table(measure.replace("_", "-"), title, columns, rows, text, 2, folded)


def tests_table(
    study: Study, tests: Tests, reference: str | None, name: str = "tests"
) -> Iterator[Table]:
    labels = row_labels(study)
    rows = [
        [dataset, labels[arm[:2]], classifier_label(arm.classifier), *test_cells(test)]
        for (dataset, arm), test in tests.items()
    ]
    if reference and rows:
        text = note(study, f"Points of accuracy above {_described(study, reference)}.", TEST_NOTE)
        columns = ["Data set", "Method", "Classifier", *TEST_COLUMNS]
        yield Table(
            name,
            f"The tests behind the marks, against {method_label(reference)}",
            columns,
            rows,
            text,
            3,
            folded=True,
        )


def _described(study: Study, reference: str) -> str:
    arms, label = study.arms[reference], method_label(reference)
    if len(arms) == 1:
        return label
    if {arm.classifier for arm in arms} == set(classifiers_of(study)):
        return f"{label} with the same classifier"
    return f"{label} with the same classifier (or else {classifier_label(arms[0].classifier)})"
