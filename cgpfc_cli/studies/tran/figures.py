"""Tran et al.'s Figures 2-5: the constructed feature together with the features in its tree."""

from collections.abc import Iterator
from typing import NamedTuple

from cgpfc_cli.report.completeness import Arm
from cgpfc_cli.report.document import Block, Cell, Figure, Table
from cgpfc_cli.report.figures import Series, bar_chart
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import mean_cell
from cgpfc_cli.report.sections.labels import classifier_label, method_label
from cgpfc_cli.report.sections.notes import marks_note, note
from cgpfc_cli.report.sections.scores import classifiers_of, tests_table
from cgpfc_cli.report.statistics import Comparison, Runs
from cgpfc_cli.studies.tran.claims import reversed_test, tests_of

_FIGURE_OF = {"knn": 3, "nb": 4, "dt": 5}


class _Chart(NamedTuple):
    """One figure, by data set and method. As in the paper, marks are on CGPFC's side."""

    number: int
    title: str
    runs: dict[tuple[str, str], Runs]
    tests: dict[tuple[str, str], Comparison]
    marks: str


def combined_blocks(numbers: Numbers) -> Iterator[Block]:
    methods = [
        m for m, arms in numbers.arms.items() if any(a.feature_set == "combined" for a in arms)
    ]
    places = [(d, m) for d in numbers.datasets for m in methods if m in numbers.methods_on(d)]
    if not places:
        return
    charts = [_sizes(numbers, places), *_accuracies(numbers, places)]
    rows = [
        [
            *map(Cell, (dataset, method_label(method))),
            *(
                mean_cell(p.runs[dataset, method], p.tests.get((dataset, method)), 2)
                for p in charts
            ),
        ]
        for dataset, method in places
    ]
    text = note(
        numbers,
        "The constructed feature plus those in its tree. Mean and standard deviation over seeds.",
        charts[-1].marks,
        "Sizes are tested apart, and there + is smaller." if charts[0].tests else "",
    )
    columns = ["Data set", "Method", *(chart.title for chart in charts)]
    yield Table("figures2-5", "The numbers behind Figures 2-5", columns, rows, text, 2)
    if tests := tests_of(numbers, "cgpfc", "combined"):
        yield from tests_table(numbers, tests, "cgpfc", "tests-combined")
    yield from (_figure(numbers, chart, methods) for chart in charts)


def _sizes(numbers: Numbers, places: list[tuple[str, str]]) -> _Chart:
    runs = {(d, m): numbers.scores(d, numbers.arm(m, "combined"), "n_features") for d, m in places}
    tests = numbers.compare(
        {(d, m): (d, runs.get((d, "gpfc"), Runs()), runs[d, m]) for d, m in places if m == "cgpfc"}
    )
    return _Chart(2, "Size", runs, tests, marks_note("GPFC", tests.values(), "smaller", "larger"))


def _accuracies(numbers: Numbers, places: list[tuple[str, str]]) -> Iterator[_Chart]:
    family = tests_of(numbers, "cgpfc", "combined")
    for spare, classifier in enumerate(classifiers_of(numbers), start=6):
        runs = {(d, m): numbers.scores(d, Arm(m, "combined", classifier)) for d, m in places}
        tests = {
            (dataset, "cgpfc"): reversed_test(test)
            for (dataset, arm), test in family.items()
            if arm == ("gpfc", "combined", classifier)
        }
        if any(runs.values()):
            title = f"{classifier_label(classifier)} accuracy (%)"
            marks = marks_note("GPFC", family.values()) if tests else ""
            yield _Chart(_FIGURE_OF.get(classifier, spare), title, runs, tests, marks)


def _figure(numbers: Numbers, chart: _Chart, methods: list[str]) -> Figure:
    datasets, series = list(numbers.datasets), []
    for method in methods:
        runs = [chart.runs.get((dataset, method), Runs()) for dataset in datasets]
        marks = [test.mark if (test := chart.tests.get((d, method))) else "" for d in datasets]
        means, deviations = [r.mean for r in runs], [r.deviation for r in runs]
        series.append(Series(method_label(method), means, errors=deviations, marks=marks))
    caption = note(
        numbers,
        f"Figure {chart.number}: {chart.title} of the combined set. Error bars are one standard "
        "deviation over seeds.",
        chart.marks,
    )
    return Figure(f"figure{chart.number}", caption, bar_chart(datasets, series, chart.title))
