"""Each method against a reference, across the data sets: record, effect size and test."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from cgpfc_cli.experiment.measures import MEASURES
from cgpfc_cli.report.across import Effect
from cgpfc_cli.report.document import Block, Cell, Figure, Table, counted, number
from cgpfc_cli.report.figures import Series, dot_chart
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import difference_cell, interval_cell, p_text, points_text
from cgpfc_cli.report.sections.labels import classifier_label
from cgpfc_cli.report.sections.notes import note, sources_note
from cgpfc_cli.report.sections.scores import Tests, reference_text, row_labels
from cgpfc_cli.report.statistics import FEWEST_SEEDS, holm

_COLUMNS = [
    "Win / draw / loss",
    *(
        ("Across data sets", title)
        for title in ("Ahead on", "Difference", "Cohen's d", "Wilcoxon p", "Holm p")
    ),
]


def effects(numbers: Numbers, tests: Tests) -> dict[tuple[str, ...], Effect]:
    """For each method and feature set, on its mean difference over the classifiers."""
    return {row: _effect(numbers, own) for row, own in _by_row(numbers, tests, 2).items()}


def effect_text(effect: Effect) -> str:
    """As in "+1.5 points (95% interval 0.2 to 2.8), ahead on 7 of 8 data sets, ..."."""
    test = "too few to test" if math.isnan(effect.p) else f"Wilcoxon p = {p_text(effect.p)}"
    record = f"ahead on {effect.ahead} of {counted(effect.n, 'data set')}"
    return f"{points_text(effect.difference, effect.margin)}, {record}, {test}"


def comparison_blocks(
    numbers: Numbers,
    tests: Tests,
    reference: str | None,
    measure: str = "accuracy",
    name: str = "comparison",
) -> Iterator[Block]:
    """A table and a figure of the methods, and a folded table with a row for each classifier."""
    by_method, by_classifier = _by_row(numbers, tests, 2), _by_row(numbers, tests, 3)
    if not (reference and by_method):
        return
    title = f"{MEASURES[measure].title} against {numbers.label(reference)}"
    meaning = f"Points above {reference_text(numbers, reference)}."
    yield _table(numbers, by_method, name, title, meaning)
    shown = {row: effect for row, effect in effects(numbers, tests).items() if effect.n > 1}
    if shown:
        labels, found = [row_labels(numbers)[row[0], row[1]] for row in shown], shown.values()
        series = Series("", [e.difference for e in found], errors=[e.margin for e in found])
        caption = note(numbers, f"{title}, with 95% intervals across data sets.", meaning)
        chart = dot_chart(labels, {"": [series]}, f"{title} (points)", zero=True)
        yield Figure(name, caption, chart)
    if len(by_classifier) > len(by_method):
        title = f"{title}, for each classifier"
        yield _table(numbers, by_classifier, f"{name}-by-classifier", title, meaning)


def _by_row(numbers: Numbers, tests: Tests, n_keys: int) -> dict[tuple[str, ...], Tests]:
    """The tests on true labels, by the first parts of their arm."""
    rows: dict[tuple[str, ...], Tests] = defaultdict(dict)
    for (dataset, arm), test in tests.items():
        if dataset in numbers.sources:
            rows[arm[:n_keys]][dataset, arm] = test
    return rows


def _effect(numbers: Numbers, tests: Tests) -> Effect:
    by_source = defaultdict(list)
    for (dataset, _), test in tests.items():
        by_source[numbers.sources[dataset]].append(test.difference)
    return Effect.of(np.array([np.mean(found) for found in by_source.values()]))


def _table(
    numbers: Numbers, tests: dict[tuple[str, ...], Tests], name: str, title: str, meaning: str
) -> Table:
    found = {row: _effect(numbers, own) for row, own in tests.items()}
    labels, rows = row_labels(numbers), []
    for (row, effect), adjusted in zip(
        found.items(), holm([effect.p for effect in found.values()]), strict=True
    ):
        signs = [test.sign for test in tests[row].values()]
        record = " / ".join(str(signs.count(sign)) for sign in "+=-")
        cells: list[str | Cell] = [
            labels[row[0], row[1]],
            *map(classifier_label, row[2:]),
            record if set(signs) != {"?"} else "",
            f"{effect.ahead} of {effect.n}",
            difference_cell(effect.difference, effect.margin),
            interval_cell(number(effect.cohens_d, 2, signed=True), *effect.d_interval, 2),
            p_text(effect.p),
            p_text(adjusted),
        ]
        rows.append(cells)
    heads = ["Method", "Classifier"][: len(rows[0]) - len(_COLUMNS)]
    text = note(
        numbers,
        meaning,
        "Win / draw / loss counts the marks (+, = and -) of each data set and classifier. Across "
        "data sets, each gives one difference: Cohen's d is their mean over their standard "
        "deviation, and brackets hold 95% intervals. Holm p allows for the number of rows. "
        f"Marks need {FEWEST_SEEDS} seeds, intervals 2 data sets and p {FEWEST_SEEDS} data sets.",
        sources_note(numbers),
    )
    table = Table(name, title, [*heads, *_COLUMNS], rows, text, len(heads), folded=len(heads) > 1)
    return table.without_blank_columns()
