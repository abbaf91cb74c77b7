"""FormulaClassifier and StableSelector beside both papers' methods and plain baselines."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from cgpfc_cli.experiment.measures import MEASURES
from cgpfc_cli.report.across import Effect
from cgpfc_cli.report.document import (
    Block,
    Cell,
    Document,
    Figure,
    Heading,
    Table,
    Verdict,
    counted,
    listed,
    number,
)
from cgpfc_cli.report.figures import Series, curve_chart, scatter_chart
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import mean_cell, points_text, strong_down
from cgpfc_cli.report.sections.common import assemble, datasets_table, example_formulas
from cgpfc_cli.report.sections.labels import method_label
from cgpfc_cli.report.sections.notes import marks_note, note
from cgpfc_cli.report.statistics import Comparison
from cgpfc_cli.report.study import Study
from cgpfc_cli.studies.beyond.means import SuiteMeans

_STABILITIES = {"jaccard": "Jaccard", "shuffled_jaccard": "Jaccard, shuffled"}
_ONE_FORMULA, _SEVERAL_FORMULAS = "cgpfc", "cgpfc-3"
_RUNNERS_UP = 3


class _Part(NamedTuple):
    """The data sets under one kind of protocol."""

    heading: str
    prefix: str  # of its files
    reference: str  # the config's name for the method that marks compare with


_VALIDATED = _Part("Cross-validation", "", "formula")
_HELD_OUT = _Part("Held-out splits", "holdout-", "stable")
_STANDARDISED = _Part("Standardised per gene", "standardised-", "stable")


def build(numbers: Numbers) -> Document:
    members: dict[_Part, list[str]] = {}
    for name, entry in numbers.datasets.items():
        part = _HELD_OUT if numbers.protocol(name).kind == "holdout" else _VALIDATED
        members.setdefault(_STANDARDISED if entry.standardise else part, []).append(name)
    parts = {part: SuiteMeans(numbers, names) for part, names in members.items()}
    return assemble(numbers, "Beyond both papers", _blocks(numbers, parts))


def _blocks(numbers: Numbers, parts: dict[_Part, SuiteMeans]) -> Iterator[Block]:
    yield Heading("Findings")
    for part, means in parts.items():
        yield from _findings(part, means)
    for part, means in parts.items():
        yield Heading(part.heading)
        if means.methods:
            yield _summary(part, means)
        yield from _size_figure(means) if part == _VALIDATED else _stability_figure(part, means)
        singles = {name: [name] for name in means.datasets}
        yield _table(part, means, singles, "by-dataset", "by data set")
    yield Heading("A model")
    yield from example_formulas(numbers, "formula")
    yield Heading("Data")
    yield datasets_table(numbers, "datasets", "Data sets")


def _findings(part: _Part, means: SuiteMeans) -> Iterator[Verdict]:
    def accuracy(method: str) -> str:
        genes = counted(round(means.genes(method)), "gene")
        return f"{means.label(method)} ({means.score(method).mean:.1f}% on {genes})"

    def stability(method: str) -> str:
        real, shuffled = (means.stability(method, measure) for measure in _STABILITIES)
        return f"{method_label(method)} (Jaccard {real:.2f}, shuffled {shuffled:.2f})"

    def ranking(
        kind: str, best: str, ranked: list[str], described: Callable[[str], str]
    ) -> Verdict:
        leader, *others = map(described, ranked[: 1 + _RUNNERS_UP])
        evidence = f"Next: {listed(others)}."
        if part.reference in ranked[1 + _RUNNERS_UP :]:
            evidence += (
                f" In place {ranked.index(part.reference) + 1}: {described(part.reference)}."
            )
        return Verdict(f"{part.heading}: {leader} {best}.", "note", evidence, kind)

    if len(ranked := sorted(means.methods, key=lambda m: -means.score(m).mean)) > 1:
        yield ranking("Accuracy", "is the most accurate on average", ranked, accuracy)
    if {_ONE_FORMULA, _SEVERAL_FORMULAS} <= set(means.methods):
        yield _several_formulas(means)
    selecting = [method for method in means.methods if not math.isnan(means.steadiness(method))]
    if part != _VALIDATED and len(selecting) > 1:
        ranked = sorted(selecting, key=means.steadiness, reverse=True)
        yield ranking("Stability", "is the most stable beyond shuffled labels", ranked, stability)


def _several_formulas(means: SuiteMeans) -> Verdict:
    one, several = _ONE_FORMULA, _SEVERAL_FORMULAS
    singles = [SuiteMeans(means.numbers, [name]) for name in means.datasets]
    effect = Effect.of(np.array([s.score(several).mean - s.score(one).mean for s in singles]))
    gain = points_text(effect.difference, effect.margin, "95% interval over data sets")
    evidence = (
        f"It scores {means.score(several).mean:.1f}% on {means.genes(several):.0f} genes, against "
        f"{means.score(one).mean:.1f}% on {means.genes(one):.0f} with the paper's one formula, and "
        f"is ahead on {effect.ahead} of {counted(effect.n, 'data set')}."
    )
    claim = f"Several formulas ({several}) change CGPFC's accuracy by {gain}."
    return Verdict(claim, "note", evidence, "Formulas")


def _summary(part: _Part, means: SuiteMeans) -> Table:
    suites: dict[str, list[str]] = {}
    for name in means.datasets:
        suites.setdefault(means.numbers.datasets[name].suite or "other", []).append(name)
    suites = {"all": means.datasets} | (suites if len(suites) > 1 else {})
    blocks = {f"{suite} ({len(names)})": names for suite, names in suites.items()}
    return _table(part, means, blocks, "summary", "means over the data sets")


def _table(
    part: _Part, means: SuiteMeans, blocks: dict[str, list[str]], name: str, title: str
) -> Table:
    """For each block of data sets, one row for each method."""
    rows = []
    comparisons: list[Comparison] = []
    for label, datasets in blocks.items():
        some = SuiteMeans(means.numbers, datasets)
        tests = {measure: some.against(part.reference, measure) for measure in MEASURES}
        comparisons = list(tests["accuracy"].values()) or comparisons
        block = [
            [
                Cell(label),
                Cell(some.label(method)),
                *(mean_cell(some.score(method, m), tests[m].get(method)) for m in MEASURES),
                Cell(number(some.genes(method))),
                *(Cell(number(some.stability(method, m), 2)) for m in _STABILITIES),
            ]
            for method in some.methods
        ]
        rows += strong_down(block, range(2, 2 + len(MEASURES)))
    text = note(
        means.numbers,
        "Scores are in percent, with their standard deviation over seeds. Bold is the highest. "
        "Jaccard is the overlap of two splits' genes. What remains of it with shuffled labels "
        "(the config's stability_shuffles) owes nothing to the classes.",
        marks_note(means.label(part.reference), comparisons),
        datasets=means.datasets,
    )
    columns = [
        "Data",
        "Method",
        *(measure.title for measure in MEASURES.values()),
        "Genes",
        *_STABILITIES.values(),
    ]
    title = f"{part.heading}, {title}"
    return Table(part.prefix + name, title, columns, rows, text, 2, folded=name != "summary")


def _size_figure(means: SuiteMeans) -> Iterator[Figure]:
    """One line for all entries of a method, such as FormulaClassifier at several sizes."""
    families: dict[str, list[str]] = {}
    for method in sorted(means.methods, key=means.genes):
        families.setdefault(means.numbers.methods[method].method or method, []).append(method)
    series = [
        Series(
            method_label(kind) if len(methods) > 1 else means.label(methods[0]),
            [means.score(method).mean for method in methods],
            [max(means.genes(method), 1) for method in methods],
            [means.score(method).margin for method in methods],
        )
        for kind, methods in sorted(families.items(), key=lambda family: -len(family[1]))
    ]
    if series:
        caption = note(
            means.numbers,
            "Accuracy against the number of genes. Means over the data sets, with 95% intervals "
            "over seeds. The top left is best.",
            datasets=means.datasets,
        )
        chart = curve_chart({"": series}, "Genes used", "Accuracy (%)", log_x=True)
        yield Figure("size-accuracy", caption, chart)


def _stability_figure(part: _Part, means: SuiteMeans) -> Iterator[Figure]:
    series = [
        Series(
            means.label(m), [means.score(m).mean], [means.steadiness(m)], [means.score(m).margin]
        )
        for m in means.methods
        if not math.isnan(means.steadiness(m))
    ]
    if series:
        caption = note(
            means.numbers,
            "Accuracy against stability. Means over the data sets, with 95% intervals over seeds. "
            "The top right is best.",
            datasets=means.datasets,
        )
        chart = scatter_chart(series, "Jaccard, less that with shuffled labels", "Accuracy (%)")
        yield Figure(f"{part.prefix}accuracy-stability", caption, chart)


STUDY = Study(build)
