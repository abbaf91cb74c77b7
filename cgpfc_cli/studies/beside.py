"""Published numbers beside ours, for either paper."""

from collections.abc import Iterator

from cgpfc_cli.report.document import Block, Cell, Figure, Table, number
from cgpfc_cli.report.figures import Series, scatter_chart
from cgpfc_cli.report.sections.cells import difference_cell, grouped
from cgpfc_cli.report.sections.common import datasets_table
from cgpfc_cli.report.sections.labels import classifier_label, method_label
from cgpfc_cli.report.sections.notes import note
from cgpfc_cli.studies.paper import Pair, Reading

PUBLISHED_COLUMNS = ("Paper", "Ours", "Difference")
PUBLISHED_NOTE = (
    "Difference: ours minus the paper's, with the 95% interval of our mean over seeds. It leaves "
    "out the paper's own uncertainty, such as the luck of its split."
)


def accuracy_beside(reading: Reading, tables: str, digits: int = 1) -> Iterator[Block]:
    pairs = reading.accuracies()
    if not pairs:
        return
    yield _figure(reading, pairs)
    by_cell = {pair[:3]: pair for pair in pairs}
    classifiers = list(dict.fromkeys(pair.classifier for pair in pairs))
    rows = []
    for dataset, method in dict.fromkeys(pair[:2] for pair in pairs):
        row = [Cell(dataset), Cell(method_label(method))]
        for classifier in classifiers:
            row += pair_cells(by_cell.get((dataset, method, classifier)), digits)
        rows.append(row)
    scores = grouped(map(classifier_label, classifiers), PUBLISHED_COLUMNS)
    title, text = f"{tables} beside ours: accuracy (%)", note(reading.numbers, PUBLISHED_NOTE)
    yield Table("published-accuracy", title, ["Data set", "Method", *scores], rows, text, 2)


def published_cells(published: float, ours: float, margin: float, digits: int = 1) -> list[Cell]:
    """Under PUBLISHED_COLUMNS."""
    shown = [Cell(number(value, digits)) for value in (published, ours)]
    return [*shown, difference_cell(ours - published, margin, digits)]


def pair_cells(pair: Pair | None, digits: int = 1) -> list[Cell]:
    if pair is None:
        return [Cell()] * len(PUBLISHED_COLUMNS)
    return published_cells(pair.published, pair.ours.mean, pair.ours.margin, digits)


def table1(reading: Reading) -> Table:
    """Our data sets, with a remark wherever the paper counts otherwise."""
    ours = reading.numbers.results.datasets
    remarks = [
        f"The paper gives {count:,} {what} for {dataset}."
        for dataset, counts in reading.paper.table("datasets").iterrows()
        for what, count in counts.items()
        if dataset in ours and count != ours[dataset][what]
    ]
    return datasets_table(reading.numbers, "table1", "Table 1. Data sets", *remarks)


def _figure(reading: Reading, pairs: list[Pair]) -> Figure:
    series = []
    for dataset in dict.fromkeys(pair.dataset for pair in pairs):
        own = [pair for pair in pairs if pair.dataset == dataset]
        means, margins = [p.ours.mean for p in own], [p.ours.margin for p in own]
        series.append(Series(dataset, means, [p.published for p in own], margins))
    caption = note(
        reading.numbers,
        "Published against reproduced accuracy. One point for each data set, method and "
        "classifier, with the 95% interval of our mean. On the line they agree.",
    )
    chart = scatter_chart(series, "Published accuracy (%)", "Our accuracy (%)", diagonal=True)
    return Figure("published-reproduced", caption, chart)
