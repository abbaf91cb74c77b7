"""Batur and Diri's tables, from our results."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

from cgpfc_cli.report.completeness import Arm
from cgpfc_cli.report.document import Block, Cell, Document, Heading, Paragraph, Table, number
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import grouped, highest_strong, mean_cell
from cgpfc_cli.report.sections.common import fitness_figure, stability_figure
from cgpfc_cli.report.sections.comparisons import comparison_blocks
from cgpfc_cli.report.sections.cost import convergence_figures
from cgpfc_cli.report.sections.labels import classifier_label, method_label
from cgpfc_cli.report.sections.notes import marks_note, note, shuffles_note, tests_guide, unsound
from cgpfc_cli.report.sections.ranks import rank_blocks
from cgpfc_cli.report.sections.scores import (
    Tests,
    against,
    classifiers_of,
    reference_of,
    tests_table,
)
from cgpfc_cli.report.statistics import margin
from cgpfc_cli.report.study import Study
from cgpfc_cli.studies.batur import PAPER, SEQUENTIAL
from cgpfc_cli.studies.batur.claims import as_distance, rulings
from cgpfc_cli.studies.beside import (
    PUBLISHED_COLUMNS,
    PUBLISHED_NOTE,
    accuracy_beside,
    published_cells,
    table1,
)
from cgpfc_cli.studies.claims import EVERY_CASE_RULE, refereed
from cgpfc_cli.studies.paper import Reading

_READING = (
    "The set-based methods are the four forms of LFSAIRS, and SGA: they start from the gene sets "
    "that the paper calls feature groups. Here they search the union of those sets. The report of "
    "batur-readings gives each verdict for a search within one set too."
)
_DIFFERENCES = (
    "The protocol. Read literally, the paper makes one split, and cross-validates each classifier "
    "inside the small test part. The experiment batur-as-published does that. The experiment batur "
    "draws a new split for each run, and trains the classifiers on its training part.",
    "What stability is over. On one split, Jaccard measures whether a search repeats itself. Over "
    "new splits it measures whether the genes survive a change of samples, which is much harder. "
    "We infer that the paper measured the first.",
    "Our choices. The paper does not say how LFSAIRS mutates a subset, where BES starts, or which "
    "5,000 genes its lung data has. docs/batur.md gives our reading and the evidence for it.",
)
_STABILITIES = (
    ("table5", "jaccard", "Table 5. Stability (Jaccard)", "The mean overlap of two runs' subsets."),
    (
        "shuffled",
        "shuffled_jaccard",
        "Table 5 on shuffled labels",
        "The overlap that a method reaches with nothing to find, from a few runs.",
    ),
    ("nogueira", "nogueira", "Stability (Nogueira)", "Corrected for chance: random subsets get 0."),
)


def build(numbers: Numbers) -> Document:
    is_literal = bool(unsound(numbers, numbers.datasets))
    name = "batur-as-published" if is_literal else "batur"
    title = f"Batur and Diri: {'the protocol as published' if is_literal else 'what reproduces'}"
    reading = Reading(PAPER, numbers)
    return refereed(numbers, name, title, _verdicts(reading, is_literal), _blocks(reading))


def _verdicts(reading: Reading, is_literal: bool) -> Iterator[Block]:
    flag = " (Unsound protocol.)" if is_literal else ""
    for verdict, _ in rulings(reading):
        yield replace(verdict, evidence=verdict.evidence + flag)
    if not is_literal:
        yield as_distance(reading)
    yield from map(Paragraph, (_READING, EVERY_CASE_RULE))


def _blocks(reading: Reading) -> Iterator[Block]:
    numbers = reading.numbers
    reference = reference_of(numbers)
    labels = {name: method_label(name) for name in numbers.methods}
    tests = against(numbers, reference)
    yield Heading("Across the data sets")
    yield from comparison_blocks(numbers, tests, reference)
    yield from rank_blocks(numbers)
    yield from tests_guide()
    yield Heading("Accuracy")
    yield from _accuracy_tables(numbers, tests, reference)
    yield from tests_table(numbers, tests, reference)
    yield Heading("Stability and size")
    yield from _subset_tables(numbers, reference)
    yield from stability_figure(numbers, labels, list(numbers.datasets))
    yield Heading("Published beside ours")
    yield from accuracy_beside(reading, "Tables 2-4")
    yield from _subsets_beside(numbers)
    yield Heading("Why they differ")
    yield from map(Paragraph, _DIFFERENCES)
    yield Heading("Convergence and overfitting")
    yield from convergence_figures(numbers)
    yield from fitness_figure(numbers, labels)
    yield Heading("Data")
    yield table1(reading)


def _accuracy_tables(numbers: Numbers, tests: Tests, reference: str) -> Iterator[Table]:
    kinds = {entry.name: entry.classifier for entry in numbers.config.classifiers}
    order = classifiers_of(numbers)
    columns: dict[int, dict[Arm, tuple[str, str]]] = {2: {}, 3: {}, 4: {}}
    arms = [
        a for arms in numbers.arms.values() for a in arms if a.feature_set == arms[0].feature_set
    ]
    for arm in arms:
        if numbers.methods[arm.method].method in SEQUENTIAL:
            columns[4][arm] = method_label(arm.method), classifier_label(arm.classifier)
    for arm in sorted(arms, key=lambda arm: order.index(arm.classifier)):
        if arm not in columns[4]:
            table = 2 if kinds.get(arm.classifier) in ("knn", "svm") else 3
            columns[table][arm] = classifier_label(arm.classifier), method_label(arm.method)
    text = note(numbers, "Means over seeds.", marks_note(method_label(reference), tests.values()))
    for table, titles in columns.items():
        rows = [
            [Cell(dataset)]
            + [
                mean_cell(numbers.scores(dataset, arm), tests.get((dataset, arm)), spread=False)
                for arm in titles
            ]
            for dataset in numbers.datasets
        ]
        headings = " and ".join(dict.fromkeys(heading for heading, _ in titles.values()))
        title = f"Table {table}. Accuracy {'of' if table == 4 else 'with'} {headings} (%)"
        if titles:
            yield Table(f"table{table}", title, ["Data set", *titles.values()], rows, text)


def _subset_tables(numbers: Numbers, reference: str) -> Iterator[Table]:
    chosen = set(numbers.results.stability.method)
    methods = [method for method in numbers.methods if method in chosen]
    columns = ["Data set", *map(method_label, methods)]
    if not methods:
        return
    for name, measure, title, meaning in _STABILITIES:
        found = {d: [numbers.stability(d, m, measure) for m in methods] for d in numbers.datasets}
        rows = [
            [Cell(dataset), *highest_strong([Cell(number(value, 2)) for value in values])]
            for dataset, values in found.items()
        ]
        unmarked = "Bold is the highest. All runs together give one figure, so there are no marks."
        if name == "table5" or any(cell.text for row in rows for cell in row[1:]):
            yield Table(name, title, columns, rows, note(numbers, meaning, unmarked))
    sizes = {(d, m): numbers.fits(d, m, "n_features") for d in numbers.datasets for m in methods}
    tests = numbers.compare(
        {
            (d, m): (d, runs, numbers.fits(d, reference, "n_features"))
            for (d, m), runs in sizes.items()
            if m != reference
        }
    )
    rows = [
        [Cell(d), *(mean_cell(sizes[d, m], tests.get((d, m))) for m in methods)]
        for d in numbers.datasets
    ]
    marks = marks_note(method_label(reference), tests.values(), "larger", "smaller")
    text = note(numbers, "Mean and standard deviation over seeds.", marks)
    yield Table("table6", "Table 6. Genes selected", columns, rows, text)


def _subsets_beside(numbers: Numbers) -> Iterator[Table]:
    rows = [
        [
            Cell(dataset),
            Cell(method_label(method)),
            *_jaccard_cells(numbers, dataset, method, paper),
            *published_cells(paper["size"], size.mean, size.margin),
        ]
        for (dataset, method), paper in PAPER.table("subsets").iterrows()
        if (size := numbers.fits(dataset, method, "n_features"))
    ]
    columns = [
        "Data set",
        "Method",
        *grouped(["Jaccard"], [*PUBLISHED_COLUMNS, "Shuffled labels"]),
        *grouped(["Genes"], PUBLISHED_COLUMNS),
    ]
    text = note(
        numbers,
        PUBLISHED_NOTE,
        "Jaccard's interval is a jackknife over the seeds' subsets.",
        "Beside it is the Jaccard of a few runs on shuffled labels.",
        shuffles_note(numbers.results.stability.shuffled_jaccard),
    )
    if rows:
        yield Table("published-subsets", "Tables 5 and 6 beside ours", columns, rows, text, 2)


def _jaccard_cells(
    numbers: Numbers, dataset: str, method: str, paper: Mapping[str, float]
) -> list[Cell]:
    # The folds of one seed are not independent, so only a holdout has this interval.
    is_holdout = numbers.protocol(dataset).kind == "holdout"
    error = numbers.stability(dataset, method, "jaccard_se") if is_holdout else math.nan
    ours, shuffled = (
        numbers.stability(dataset, method, m) for m in ("jaccard", "shuffled_jaccard")
    )
    cells = published_cells(paper["jaccard"], ours, margin(error, numbers.seeds(dataset)), 2)
    return [*cells, Cell(number(shuffled, 2))]


STUDY = Study(build)
