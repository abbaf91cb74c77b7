"""FormulaClassifier and StableSelector beside both papers' methods and plain baselines."""

from collections.abc import Iterator

from cgpfc_cli.report.document import (
    Block,
    Cell,
    Document,
    Figure,
    Heading,
    Paragraph,
    Table,
    number,
)
from cgpfc_cli.report.figures import Series, dot_chart, line_chart, scatter_chart
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import mean_cell, strong_down
from cgpfc_cli.report.sections.common import assemble, datasets_table, example_formulas
from cgpfc_cli.report.sections.labels import method_label
from cgpfc_cli.report.sections.notes import marks_note, note
from cgpfc_cli.report.sections.scores import MEASURES
from cgpfc_cli.report.study import Study
from cgpfc_cli.studies.beyond.suites import Suite, suites
from cgpfc_cli.studies.beyond.targets import verdicts

_SAME_PATIENTS = {"prostate6033": "prostate"}


def build(numbers: Numbers) -> Document:
    validated, held_out, scaled = parts = suites(numbers)
    is_whole = not any(suite.scope.gaps() for suite in parts)
    caveat = "" if is_whole else "This is not the full comparison. Each verdict says what it lacks."
    return assemble(numbers, "Beyond both papers", _blocks(validated, held_out, scaled), caveat)


def _blocks(validated: Suite, held_out: Suite, scaled: Suite) -> Iterator[Block]:
    numbers, formula = validated.numbers, validated.scope.methods.get("formula", "")
    reference = numbers.config.report.reference or formula
    selector = held_out.scope.methods.get("stable", "")
    yield Heading("Verdicts")
    yield from verdicts(validated, held_out, scaled)
    yield from _shared_patients(numbers)
    yield Heading("Small and accurate")
    yield from _summary(validated, reference, "summary", "Means under cross-validation")
    yield from _by_dataset(validated, reference, "")
    yield Heading("Size against accuracy")
    yield from _trade_off(validated)
    yield Heading("A model")
    yield from example_formulas(numbers, formula)
    yield Heading("A gene list that repeats")
    yield from _summary(held_out, selector, "holdout-summary", "Means over held-out splits")
    yield from _stability_figure(held_out)
    yield from _by_dataset(held_out, selector, "holdout-")
    yield Heading("Standardised per gene")
    title = "Means with every gene standardised, so that variance gives no hint"
    yield from _summary(scaled, selector, "standardised-summary", title)
    yield from _overlap_figure(scaled)
    yield from _by_dataset(scaled, selector, "standardised-")
    yield Heading("Data")
    yield datasets_table(numbers, "datasets", "Data sets")


def _shared_patients(numbers: Numbers) -> Iterator[Paragraph]:
    sources = {entry.source for entry in numbers.datasets.values() if entry.panel}
    for source, twin in _SAME_PATIENTS.items():
        if source in sources:
            yield Paragraph(
                f"{source} has the same patients as the design set {twin}, so it is not wholly "
                "unseen. The tables by data set let you leave it out."
            )


def _summary(suite: Suite, reference: str, name: str, title: str) -> Iterator[Table]:
    panels = suite.panels()
    parts = {"all": suite, **panels} if len(panels) != 1 else {next(iter(panels)): suite}
    rows = []
    for panel, part in parts.items():
        tests, block = {m: part.against(reference, m) for m in MEASURES}, []
        for method in (method for method in part.methods if part.score(method)):
            block.append(
                [
                    Cell(f"{panel} ({len(part.datasets)})"),
                    Cell(part.label(method)),
                    *(
                        mean_cell(
                            part.score(method, m), tests[m].get(method), spread=m == "accuracy"
                        )
                        for m in MEASURES
                    ),
                    Cell(number(part.genes(method))),
                    Cell(number(part.most(method, "n_nodes"), 0)),
                    *(Cell(number(part.stability(method, m), 2)) for m in ("jaccard", "nogueira")),
                ]
            )
        rows += strong_down(block, (2, 3, 4, 7, 8))
    text = note(
        suite.numbers,
        "Scores are in percent, averaged over the data sets, with accuracy's standard deviation "
        "over seeds. Largest formula: the most nodes in any run. Bold is the highest.",
        marks_note(suite.label(reference), suite.against(reference).values()),
        datasets=suite.datasets,
    )
    columns = [
        "Data sets",
        "Method",
        *MEASURES.values(),
        "Genes",
        "Largest formula",
        "Jaccard",
        "Nogueira",
    ]
    if rows:
        yield Table(name, title, columns, rows, text, 2)


def _by_dataset(suite: Suite, reference: str, prefix: str) -> Iterator[Table]:
    numbers, singles = suite.numbers, {name: suite.only([name]) for name in suite.datasets}
    columns = ["Method", *((numbers.datasets[name].panel or "", name) for name in singles)]

    def table(name: str, title: str, cells: dict[tuple[str, str], Cell], remark: str = "") -> Table:
        rows = [
            [Cell(suite.label(method)), *(cells[method, dataset] for dataset in singles)]
            for method in suite.methods
            if any(cells[method, dataset].text for dataset in singles)
        ]
        rows = rows if name == "genes" else strong_down(rows, range(1, len(columns)))
        is_open = name == ("jaccard" if prefix else "accuracy")
        text = note(numbers, remark, datasets=singles)
        return Table(
            prefix + name, f"{title}, by data set", columns, rows, text, folded=not is_open
        )

    places = [(method, dataset) for method in suite.methods for dataset in singles]
    tables = []
    for measure, title in MEASURES.items():
        runs = {(m, d): singles[d].score(m, measure) for m, d in places}
        tests = numbers.compare(
            {
                (m, d): (d, runs[m, d], singles[d].score(reference, measure))
                for m, d in places
                if m != reference
            }
        )
        cells = {place: mean_cell(runs[place], tests.get(place), spread=False) for place in places}
        marks = marks_note(suite.label(reference), tests.values())
        tables.append(table(measure.replace("_", "-"), f"{title} (%)", cells, marks))
    genes = {(m, d): Cell(number(singles[d].genes(m))) for m, d in places}
    overlaps = {(m, d): Cell(number(singles[d].stability(m), 2)) for m, d in places}
    tables += [table("genes", "Genes used", genes), table("jaccard", "Jaccard", overlaps)]
    yield from sorted((one for one in tables if one.rows), key=lambda one: one.folded)


def _trade_off(suite: Suite) -> Iterator[Figure]:
    """One line for all entries of a method, such as FormulaClassifier at several sizes."""
    families: dict[str, list[str]] = {}
    for method in sorted(suite.methods, key=suite.genes):
        if suite.score(method):
            families.setdefault(suite.numbers.methods[method].method, []).append(method)
    series = [
        Series(
            method_label(kind) if len(methods) > 1 else suite.label(methods[0]),
            [suite.score(method).mean for method in methods],
            [max(suite.genes(method), 1) for method in methods],
            [suite.score(method).margin for method in methods],
        )
        for kind, methods in sorted(families.items(), key=lambda family: -len(family[1]))
    ]
    if series:
        caption = note(
            suite.numbers,
            "Accuracy against the number of genes. Means over the data sets, with 95% intervals "
            "over seeds. The top left is best.",
            datasets=suite.datasets,
        )
        yield Figure(
            "size-accuracy", caption, line_chart(series, "Genes used", "Accuracy (%)", True)
        )


def _stability_figure(suite: Suite) -> Iterator[Figure]:
    series = [
        Series(suite.label(m), [runs.mean], [suite.stability(m)], [runs.margin])
        for m in suite.methods
        if (runs := suite.score(m)) and suite.stability(m) >= 0
    ]
    if series:
        caption = note(
            suite.numbers,
            "Accuracy against stability. Means over the data sets, with 95% intervals over seeds. "
            "The top right is best.",
            datasets=suite.datasets,
        )
        svg = scatter_chart(series, "Overlap of the chosen genes (Jaccard)", "Accuracy (%)")
        yield Figure("accuracy-stability", caption, svg)


def _overlap_figure(suite: Suite) -> Iterator[Figure]:
    series = [
        Series(method_label(method), [suite.numbers.stability(d, method) for d in suite.datasets])
        for method in suite.methods
        if suite.stability(method) >= 0
    ]
    if series:
        caption = note(
            suite.numbers, "Stability with every gene standardised.", datasets=suite.datasets
        )
        yield Figure("standardised", caption, dot_chart(suite.datasets, {"": series}, "Jaccard"))


STUDY = Study(build)
