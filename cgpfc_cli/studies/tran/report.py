"""Tran et al.'s tables and figures, from our results."""

from collections.abc import Iterator

from cgpfc_cli.report.document import Block, Cell, Document, Heading, Paragraph, Table, number
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import grouped, mean_cell, strong_down
from cgpfc_cli.report.sections.common import example_formulas, fitness_figure, stability_figure
from cgpfc_cli.report.sections.comparisons import comparison_blocks
from cgpfc_cli.report.sections.cost import convergence_figures
from cgpfc_cli.report.sections.labels import classifier_label, method_label
from cgpfc_cli.report.sections.notes import marks_note, note, tests_guide
from cgpfc_cli.report.sections.scores import against, classifiers_of, tests_table
from cgpfc_cli.report.study import Study
from cgpfc_cli.studies.beside import PUBLISHED_COLUMNS, accuracy_beside, table1
from cgpfc_cli.studies.claims import refereed
from cgpfc_cli.studies.paper import Reading
from cgpfc_cli.studies.tran import PAPER
from cgpfc_cli.studies.tran.check import against_published
from cgpfc_cli.studies.tran.claims import RULES, rulings, tests_of
from cgpfc_cli.studies.tran.clusters import cluster_verdicts, table4, table4_beside
from cgpfc_cli.studies.tran.figures import combined_blocks

_READING = (
    "These verdicts are under one reading: every method evolves or scores on three-level values, "
    "as the text says; only clustering sees continuous ones; and GPFC has the fitness that we "
    "infer. The report of tran-ablation gives them under each other reading."
)
_DIFFERENCES = (
    "The folds. The paper gives one figure for Full, so we infer that it used one split, which we "
    "cannot recover. In the experiment tran each seed draws its own. The deviation of Full in "
    "Table 3 shows how far the split alone moves a score.",
    "The software. Our decision tree is an entropy tree without pruning, where the paper probably "
    "used C4.5. GPFC comes from another paper, and its population and fitness are inferred.",
    "The reading. The text discretises all values to three levels, but only clusters of continuous "
    "values give its Table 4. docs/tran.md gives each departure and its evidence.",
)


def build(numbers: Numbers) -> Document:
    reading, title = Reading(PAPER, numbers), "Tran, Xue and Zhang: what reproduces"
    return refereed(numbers, "tran", title, _verdicts(reading), _blocks(reading))


def _verdicts(reading: Reading) -> Iterator[Block]:
    yield from (ruling.verdict for ruling in rulings(reading))
    yield from cluster_verdicts(reading.numbers)
    yield from map(Paragraph, (_READING, RULES))


def _blocks(reading: Reading) -> Iterator[Block]:
    numbers = reading.numbers
    reference = numbers.config.report.reference or ("cgpfc" if "cgpfc" in numbers.methods else None)
    labels = {name: method_label(name) for name in numbers.methods}
    yield Heading("Across the data sets")
    yield from comparison_blocks(numbers, against(numbers, reference), reference)
    yield from tests_guide()
    yield Heading("The constructed feature")
    yield from _table3(numbers, reference)
    yield from tests_table(numbers, tests_of(numbers, reference, "constructed"), reference)
    yield Heading("Published beside ours")
    yield from accuracy_beside(reading, "Table 3", digits=2)
    yield from _spread_beside(reading)
    yield Heading("Why they differ")
    yield from map(Paragraph, _DIFFERENCES)
    yield Heading("Constructed and selected features")
    yield from combined_blocks(numbers)
    yield Heading("Clusters")
    yield from table4(numbers)
    yield from table4_beside(numbers)
    yield Heading("A formula")
    yield from example_formulas(numbers, reference or "gpfc")
    yield Heading("Convergence, overfitting and stability")
    yield from convergence_figures(numbers)
    yield from fitness_figure(numbers, labels)
    yield from stability_figure(numbers, labels, list(numbers.datasets))
    yield Heading("Data")
    yield table1(reading)


def _table3(numbers: Numbers, reference: str | None) -> Iterator[Table]:
    tests, classifiers = tests_of(numbers, reference, "constructed"), classifiers_of(numbers)
    rows = []
    for dataset in numbers.datasets:
        block = []
        for method in numbers.methods_on(dataset):
            first = numbers.arm(method, "constructed")
            if first is None or first.feature_set == "combined":
                continue
            size = round(numbers.scores(dataset, first, "n_features").mean, 1)
            row = [Cell(dataset), Cell(method_label(method)), Cell(f"{size:g}")]
            for arm in (first._replace(classifier=classifier) for classifier in classifiers):
                runs = numbers.scores(dataset, arm)
                row += [Cell(number(runs.best, 2)), mean_cell(runs, tests.get((dataset, arm)), 2)]
            block.append(row)
        rows += strong_down(block, range(4, 3 + 2 * len(classifiers), 2))
    text = note(
        numbers,
        "#F: features given to the classifier. Best, mean and standard deviation are over seeds; "
        "bold is the highest mean.",
        marks_note(method_label(reference or ""), tests.values()),
    )
    scores = grouped(map(classifier_label, classifiers), ["Best", "Mean"])
    if rows:
        title = "Table 3. Test accuracy of the constructed feature (%)"
        yield Table("table3", title, ["Data set", "Method", "#F", *scores], rows, text, 2)


def _spread_beside(reading: Reading) -> Iterator[Table]:
    numbers, rows = reading.numbers, []
    tests = {
        (dataset, arm.method, arm.classifier): test
        for (dataset, arm), test in tests_of(numbers, "cgpfc", "constructed").items()
    }
    for pair in reading.accuracies():
        paper, test = PAPER.table("accuracy").loc[pair[:3]], tests.get(pair[:3])
        best = [paper["best"], pair.ours.best, pair.ours.best - paper["best"]]
        spread = [paper["deviation"], pair.ours.deviation]
        marks = [paper["mark"], test.mark if test else ""] if pair.method != "cgpfc" else ["", ""]
        labels = [pair.dataset, method_label(pair.method), classifier_label(pair.classifier)]
        rows.append([*labels, *(number(value, 2) for value in best + spread), *marks])
    columns = [
        *["Data set", "Method", "Classifier"],
        *grouped(["Best"], PUBLISHED_COLUMNS),
        *grouped(["Deviation", "Mark"], PUBLISHED_COLUMNS[:2]),
    ]
    text = note(
        numbers,
        "The paper has one figure for Full, where our seeds draw different folds.",
        marks_note("CGPFC", tests.values()),
    )
    if rows:
        title = "Table 3 beside ours: best runs, deviations and marks"
        yield Table("published-spread", title, columns, rows, text, 3, folded=True)


STUDY = Study(build, against_published)
