"""Tran et al.'s Figures 2-5: the constructed feature together with the features in its tree."""

from collections.abc import Iterator
from typing import NamedTuple

from cgpfc_cli.report.completeness import Arm
from cgpfc_cli.report.document import Block, Cell, Figure, Table
from cgpfc_cli.report.figures import Series, bar_chart
from cgpfc_cli.report.sections.cells import mean_cell
from cgpfc_cli.report.sections.labels import classifier_label, method_label
from cgpfc_cli.report.sections.notes import marks_note, note
from cgpfc_cli.report.sections.scores import classifiers_of, tests_table
from cgpfc_cli.report.statistics import Comparison, Runs
from cgpfc_cli.studies.scope import Scope
from cgpfc_cli.studies.tran.claims import tests_of

_FIGURE_OF = {"knn": 3, "nb": 4, "dt": 5}


class _Panel(NamedTuple):
    """One figure, by data set and method. As in the paper, marks are on CGPFC's side."""

    number: int
    title: str
    runs: dict[tuple[str, str], Runs]
    tests: dict[tuple[str, str], Comparison]
    marks: str


def combined_blocks(scope: Scope) -> Iterator[Block]:
    numbers, subject = scope.numbers, scope.methods.get("cgpfc", "")
    methods = [
        m for m, arms in numbers.arms.items() if any(a.feature_set == "combined" for a in arms)
    ]
    places = [(d, m) for d in numbers.datasets for m in methods if m in numbers.methods_on(d)]
    if not places:
        return
    panels = [_sizes(scope, places), *_accuracies(scope, places)]
    rows = [
        [
            *map(Cell, (dataset, method_label(method))),
            *(
                mean_cell(p.runs[dataset, method], p.tests.get((dataset, method)), 2)
                for p in panels
            ),
        ]
        for dataset, method in places
    ]
    text = note(
        numbers,
        "The constructed feature plus those in its tree. Mean and standard deviation over seeds.",
        panels[-1].marks,
        "Sizes are tested apart, and there + is smaller." if panels[0].tests else "",
    )
    columns = ["Data set", "Method", *(panel.title for panel in panels)]
    yield Table("figures2-5", "The numbers behind Figures 2-5", columns, rows, text, 2)
    yield from tests_table(numbers, tests_of(scope, subject, "combined"), subject, "tests-combined")
    yield from (_figure(scope, panel, methods) for panel in panels)


def _sizes(scope: Scope, places: list[tuple[str, str]]) -> _Panel:
    numbers, subject, rival = (
        scope.numbers,
        scope.methods.get("cgpfc"),
        scope.methods.get("gpfc", ""),
    )
    runs = {(d, m): numbers.scores(d, numbers.arm(m, "combined"), "n_features") for d, m in places}
    tests = numbers.compare(
        {(d, m): (d, runs.get((d, rival), Runs()), runs[d, m]) for d, m in places if m == subject}
    )
    return _Panel(2, "Size", runs, tests, marks_note("GPFC", tests.values(), "smaller", "larger"))


def _accuracies(scope: Scope, places: list[tuple[str, str]]) -> Iterator[_Panel]:
    numbers, subject = scope.numbers, scope.methods.get("cgpfc", "")
    family = tests_of(scope, subject, "combined")
    figure_of = {name: _FIGURE_OF[kind] for kind, name in scope.classifiers.items()}
    for spare, classifier in enumerate(classifiers_of(numbers), start=6):
        runs = {(d, m): numbers.scores(d, Arm(m, "combined", classifier)) for d, m in places}
        tests = {
            (dataset, subject): test._replace(difference=-test.difference)
            for (dataset, arm), test in family.items()
            if arm == (scope.methods.get("gpfc"), "combined", classifier)
        }
        if any(runs.values()):
            title = f"{classifier_label(classifier)} accuracy (%)"
            marks = marks_note("GPFC", family.values()) if tests else ""
            yield _Panel(figure_of.get(classifier, spare), title, runs, tests, marks)


def _figure(scope: Scope, panel: _Panel, methods: list[str]) -> Figure:
    datasets, series = list(scope.numbers.datasets), []
    for method in methods:
        runs = [panel.runs.get((dataset, method), Runs()) for dataset in datasets]
        marks = [test.mark if (test := panel.tests.get((d, method))) else "" for d in datasets]
        means, deviations = [r.mean for r in runs], [r.deviation for r in runs]
        series.append(Series(method_label(method), means, errors=deviations, marks=marks))
    caption = note(
        scope.numbers,
        f"Figure {panel.number}: {panel.title} of the combined set. Error bars are one standard "
        "deviation over seeds.",
        panel.marks,
    )
    return Figure(f"figure{panel.number}", caption, bar_chart(datasets, series, panel.title))
