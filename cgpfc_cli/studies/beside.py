"""Published numbers beside ours, for either paper."""

from collections.abc import Iterator

from cgpfc_cli.report.document import Block, Cell, Figure, Table
from cgpfc_cli.report.figures import Series, scatter_chart
from cgpfc_cli.report.sections.cells import (
    PUBLISHED_COLUMNS,
    PUBLISHED_NOTE,
    grouped,
    published_cells,
)
from cgpfc_cli.report.sections.common import datasets_table
from cgpfc_cli.report.sections.labels import classifier_label, method_label
from cgpfc_cli.report.sections.notes import note
from cgpfc_cli.studies.agreement import Pair, accuracy_pairs
from cgpfc_cli.studies.papers import published
from cgpfc_cli.studies.scope import Scope


def accuracy_beside(scope: Scope, paper: str, tables: str, digits: int = 1) -> Iterator[Block]:
    pairs = accuracy_pairs(scope, paper)
    if not pairs:
        return
    yield _figure(scope, pairs)
    by_cell = {pair[:3]: pair for pair in pairs}
    classifiers = list(dict.fromkeys(pair.classifier for pair in pairs))
    rows = []
    for dataset, method in dict.fromkeys(pair[:2] for pair in pairs):
        row = [Cell(scope.datasets[dataset]), Cell(method_label(scope.methods[method]))]
        for classifier in classifiers:
            pair = by_cell.get((dataset, method, classifier))
            row += pair_cells(pair, digits) if pair else [Cell()] * len(PUBLISHED_COLUMNS)
        rows.append(row)
    columns = [
        "Data set",
        "Method",
        *grouped(map(classifier_label, classifiers), PUBLISHED_COLUMNS),
    ]
    title, text = f"{tables} beside ours: accuracy (%)", beside_note(scope)
    yield Table("published-accuracy", title, columns, rows, text, 2)


def pair_cells(pair: Pair, digits: int = 1) -> list[Cell]:
    return published_cells(pair.published, pair.ours.mean, pair.ours.margin, digits)


def beside_note(scope: Scope, *more: str) -> str:
    return note(scope.numbers, PUBLISHED_NOTE, *more, scope.caveat("the full reproduction"))


def table1(scope: Scope, paper: str) -> Table:
    """Our data sets, with a remark wherever the paper counts otherwise."""
    remarks = [
        f"The paper gives {count:,} {what} for {name}."
        for dataset, name in scope.datasets.items()
        for what, count in published(f"{paper}-datasets").loc[dataset].items()
        if count != scope.numbers.results.datasets[name][what]
    ]
    return datasets_table(scope.numbers, "table1", "Table 1. Data sets", *remarks)


def _figure(scope: Scope, pairs: list[Pair]) -> Figure:
    series = []
    for dataset in dict.fromkeys(pair.dataset for pair in pairs):
        own = [pair for pair in pairs if pair.dataset == dataset]
        means, margins = [p.ours.mean for p in own], [p.ours.margin for p in own]
        series.append(Series(scope.datasets[dataset], means, [p.published for p in own], margins))
    caption = note(
        scope.numbers,
        "Published against reproduced accuracy. One point for each data set, method and "
        "classifier, with the 95% interval of our mean. On the line they agree.",
    )
    svg = scatter_chart(series, "Published accuracy (%)", "Our accuracy (%)", diagonal=True)
    return Figure("published-reproduced", caption, svg)
