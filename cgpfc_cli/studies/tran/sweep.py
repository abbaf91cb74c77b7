"""CGPFC at several redundancy thresholds."""

from collections.abc import Iterator

from cgpfc_cli.report.completeness import threshold_of
from cgpfc_cli.report.document import Block, Cell, Figure, Outcome, Table, Verdict, number
from cgpfc_cli.report.figures import Series, line_chart
from cgpfc_cli.report.sections.cells import highest_strong, mean_cell
from cgpfc_cli.report.sections.notes import OVER_CLASSIFIERS, marks_note, note
from cgpfc_cli.report.sections.scores import over_classifiers
from cgpfc_cli.report.statistics import ALPHA, holm
from cgpfc_cli.studies.scope import Scope

_FEWEST_THRESHOLDS = _FEWEST_DATASETS = 3


class Sweep:
    """The methods that differ from the design's `base` in their threshold alone."""

    RULE = (
        "Sensitivity holds if another threshold changes accuracy significantly on most data sets, "
        "and partly if on some."
    )

    def __init__(self, scope: Scope, base: str) -> None:
        self.scope, self.numbers, self.base = scope, scope.numbers, base
        numbers, entry = self.numbers, self.numbers.methods.get(scope.methods.get(base, ""))
        self.centre = threshold_of(entry) if entry else None
        methods = {
            threshold: method.name
            for method in reversed(numbers.methods.values())
            if entry and (threshold := threshold_of(method)) is not None
            if method.settings | {"threshold": 0} == entry.settings | {"threshold": 0}
        }
        self.thresholds = sorted(methods)
        self.accuracy = {
            (dataset, threshold): over_classifiers(numbers, dataset, methods[threshold])
            for dataset in numbers.datasets
            for threshold in self.thresholds
        }
        self.datasets = [
            dataset
            for dataset in numbers.datasets
            if len(methods) > 1 and all(self.accuracy[dataset, t] for t in self.thresholds)
        ]
        self.tests = numbers.compare(
            {
                (d, t): (d, self.accuracy[d, t], self.accuracy[d, self.centre])
                for d in self.datasets
                for t in self.thresholds
                if self.centre is not None and t != self.centre
            }
        )

    def verdict(self) -> Verdict:
        adjusted = holm([test.wilcoxon for test in self.tests.values()])
        moved = {d for (d, _), p in zip(self.tests, adjusted, strict=True) if p < ALPHA}
        confirmed = {d for (d, _), test in self.tests.items() if test.corrected_sign in "+-"}
        evidence = ""
        if self.datasets:
            means = [[self.accuracy[d, t].mean for t in self.thresholds] for d in self.datasets]
            spans = [max(row) - min(row) for row in means]
            evidence = (
                f"From {self.thresholds[0]:g} to {self.thresholds[-1]:g}, a data set's accuracy "
                f"spans {min(spans):.1f} to {max(spans):.1f} points."
            )
        if any(test.sign != "?" for test in self.tests.values()):
            evidence += (
                f" With Holm's correction for {len(self.tests)} comparisons, some threshold "
                f"differs from {self.centre:g} on {len(moved)} of {len(self.datasets)} data sets "
                f"by the Wilcoxon test, and on {len(confirmed)} by the Nadeau-Bengio test."
            )
        outcome: Outcome = (
            "yes" if 2 * len(moved) > len(self.datasets) else "partly" if moved else "no"
        )
        gaps = self.scope.gaps(self.base)
        if len(self.thresholds) < _FEWEST_THRESHOLDS or len(self.datasets) < _FEWEST_DATASETS:
            gaps.append(f"it needs {_FEWEST_THRESHOLDS} thresholds on {_FEWEST_DATASETS} data sets")
        return self.scope.verdict("CGPFC is sensitive to the threshold.", outcome, evidence, gaps)

    def blocks(self) -> Iterator[Block]:
        if not self.datasets:
            return
        numbers, columns = self.numbers, ["Data set", *(f"{t:g}" for t in self.thresholds)]
        rows, counts, series = [], [], []
        for d in self.datasets:
            runs = [self.accuracy[d, t] for t in self.thresholds]
            tests = [self.tests.get((d, t)) for t in self.thresholds]
            rows.append([Cell(d), *highest_strong(list(map(mean_cell, runs, tests)))])
            sizes = [numbers.clusters(d, t, "n_clusters").mean for t in self.thresholds]
            counts.append([d, *map(number, sizes)])
            series.append(
                Series(d, [r.mean for r in runs], self.thresholds, [r.margin for r in runs])
            )
        marks = marks_note(f"at {self.centre:g}", self.tests.values())
        text = note(numbers, "Mean and standard deviation over seeds.", OVER_CLASSIFIERS, marks)
        yield Table("thresholds", "Accuracy at each threshold (%)", columns, rows, text)
        caption = note(numbers, "Accuracy against the threshold, with 95% intervals over seeds.")
        yield Figure("thresholds", caption, line_chart(series, "Threshold", "Accuracy (%)"))
        text = note(numbers, "Means over the training folds. The population grows with this count.")
        yield Table("threshold-clusters", "Clusters at each threshold", columns, counts, text)
