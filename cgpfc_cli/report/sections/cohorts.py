"""Scores in cohorts that had no part in training: the `validation` key."""

from collections.abc import Iterator

from cgpfc_cli.experiment.measures import MEASURES
from cgpfc_cli.report.document import Cell, Table, number
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import interval_cell
from cgpfc_cli.report.sections.labels import classifier_label
from cgpfc_cli.report.sections.notes import note
from cgpfc_cli.report.sections.scores import row_labels


def validation_table(numbers: Numbers) -> Iterator[Table]:
    table, labels, rows = numbers.results.validation, row_labels(numbers), []
    measures = list(
        dict.fromkeys([m for m in MEASURES if m in set(table.measure)] + [*table.measure])
    )
    for key, found in table.groupby(["dataset", "method", "feature_set", "classifier"], sort=False):
        dataset, method, feature_set, classifier = key
        cells = {
            one.measure: interval_cell(number(100 * one.value), 100 * one.low, 100 * one.high)
            for one in found.itertuples()
        }
        names = [dataset, labels[method, feature_set], classifier_label(classifier)]
        rows.append([*map(Cell, names), *(cells.get(measure, Cell()) for measure in measures)])
    classes = [list(numbers.tested(dataset)["classes"]) for dataset in numbers.datasets]
    positives = " or ".join(dict.fromkeys(names[1] for names in classes if len(names) == 2))
    text = note(
        numbers,
        "The first seed's model, with 95% intervals that allow for the size of the test cohort.",
        f"The positive class is {positives}." if positives else "",
    )
    titles = [MEASURES[m].title if m in MEASURES else m.capitalize() for m in measures]
    columns = ["Trained to tested", "Method", "Classifier", *titles]
    if rows:
        yield Table("validation", "Scores in another cohort (%)", columns, rows, text, 3)
