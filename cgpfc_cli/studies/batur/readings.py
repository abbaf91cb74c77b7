"""Batur and Diri's search under two readings, each under both protocols."""

from collections.abc import Iterator

from cgpfc_cli.report.document import Block, Document, Heading, Paragraph, Table, number
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import grouped
from cgpfc_cli.report.sections.common import datasets_table
from cgpfc_cli.report.sections.labels import method_label
from cgpfc_cli.report.sections.notes import OVER_CLASSIFIERS, note
from cgpfc_cli.report.sections.scores import over_classifiers, scores_table
from cgpfc_cli.report.study import Study
from cgpfc_cli.studies.batur import PAPER, SET_BASED
from cgpfc_cli.studies.batur.claims import rulings
from cgpfc_cli.studies.claims import EVERY_CASE_RULE, readings_table, refereed
from cgpfc_cli.studies.paper import Reading

# What the config adds to the paper's names of methods, and of data sets.
_SEARCHES = {"Union": "", "Local": "-local"}
_PROTOCOLS = {"new splits": "", "one split": "-one-split"}
_LEGEND = (
    "Union searches all the gene sets together, by leave-one-out accuracy. Local keeps to one set, "
    "and LFSAIRS then judges by one cell. New splits is the protocol of batur, and one split that "
    "of batur-as-published."
)


def build(numbers: Numbers) -> Document:
    title = "Batur and Diri: two readings of the search"
    return refereed(numbers, "batur-readings", title, _verdicts(numbers), _blocks(numbers))


def _reading(numbers: Numbers, search: str, protocol: str) -> Reading:
    methods = {method: method + _SEARCHES[search] for method in SET_BASED}
    datasets = {dataset: dataset + _PROTOCOLS[protocol] for dataset in PAPER.datasets}
    return Reading(PAPER, numbers, methods | datasets)


def _verdicts(numbers: Numbers) -> Iterator[Block]:
    found = {
        f"{search}, {protocol}": rulings(_reading(numbers, search, protocol))
        for protocol in _PROTOCOLS
        for search in _SEARCHES
    }
    yield readings_table(numbers, "readings", "The claims, under each reading", found, _LEGEND)
    yield Paragraph(EVERY_CASE_RULE)


def _blocks(numbers: Numbers) -> Iterator[Block]:
    yield Heading("Both readings beside the paper")
    for protocol in _PROTOCOLS:
        yield from _beside(numbers, protocol)
    yield Heading("Data and details")
    yield scores_table(numbers, folded=True)
    yield datasets_table(numbers, "datasets", "Data sets")


def _beside(numbers: Numbers, protocol: str) -> Iterator[Table]:
    readings = [_reading(numbers, search, protocol) for search in _SEARCHES]
    accuracy = PAPER.table("accuracy")["mean"].groupby(["dataset", "method"]).mean()
    rows = []
    for (dataset, method), paper in PAPER.table("subsets").iterrows():
        places = [(reading.name(dataset), reading.name(method)) for reading in readings]
        if method in SET_BASED and any(numbers.fits(*place, "n_features") for place in places):
            jaccard, shuffled, size = (
                [numbers.stability(*place, measure) for place in places]
                for measure in ("jaccard", "shuffled_jaccard", "size")
            )
            scores = [over_classifiers(numbers, *place).mean for place in places]
            row = [dataset, method_label(method)]
            row += [number(value, 2) for value in (paper["jaccard"], *jaccard, *shuffled)]
            row += map(number, (paper["size"], *size, accuracy[dataset, method], *scores))
            rows.append(row)
    columns = [
        *["Data set", "Method"],
        *grouped(["Jaccard"], ["Paper", *_SEARCHES]),
        *grouped(["Shuffled labels"], list(_SEARCHES)),
        *grouped(["Genes", "Accuracy (%)"], ["Paper", *_SEARCHES]),
    ]
    if rows:
        shown = dict.fromkeys(readings[0].name(row[0]) for row in rows)
        text = note(numbers, _LEGEND, OVER_CLASSIFIERS, datasets=shown)
        yield Table(protocol.replace(" ", "-"), f"On {protocol}", columns, rows, text, 2)


STUDY = Study(build)
