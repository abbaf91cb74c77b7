"""The report of any experiment."""

from collections.abc import Iterator

from cgpfc_cli.experiment.measures import MEASURES
from cgpfc_cli.report.completeness import Arm
from cgpfc_cli.report.document import Block, Document, Figure, Heading, Table, number
from cgpfc_cli.report.figures import MOST_FACETS, Series, dot_chart
from cgpfc_cli.report.numbers import RANDOM_SPLITS, Numbers
from cgpfc_cli.report.sections.cohorts import validation_table
from cgpfc_cli.report.sections.common import (
    JACCARDS,
    assemble,
    datasets_table,
    example_formulas,
    fitness_figure,
    stability_figure,
)
from cgpfc_cli.report.sections.comparisons import comparison_blocks
from cgpfc_cli.report.sections.cost import convergence_figures, evaluation_blocks
from cgpfc_cli.report.sections.findings import findings
from cgpfc_cli.report.sections.labels import classifier_label
from cgpfc_cli.report.sections.notes import note, only_first, shuffles_note, tests_guide
from cgpfc_cli.report.sections.ranks import rank_blocks
from cgpfc_cli.report.sections.scores import (
    against,
    classifiers_of,
    reference_of,
    row_labels,
    scores_table,
    tests_table,
)
from cgpfc_cli.report.sections.sweeps import sweep_blocks, tuning_table
from cgpfc_cli.report.study import Study

_SAME_SPLITS = "Where seeds share their splits, the repeats raise every overlap."


def build(numbers: Numbers) -> Document:
    return assemble(numbers, numbers.config.name, _blocks(numbers))


def _blocks(numbers: Numbers) -> Iterator[Block]:
    """Scores within a data set and in another cohort answer two questions, and are never pooled."""
    pairs = [name for name, entry in numbers.datasets.items() if entry.tested_on]
    within = numbers.only(name for name in numbers.datasets if name not in pairs)
    between, reference = numbers.only(pairs), reference_of(numbers)
    main = within if within.datasets else between
    methods = {name: numbers.label(name) for name in numbers.methods}
    yield Heading("Findings")
    yield from findings(within, reference, "data sets")
    yield from findings(between, reference, "other cohorts")
    if within.datasets:
        yield from _within(within, reference)
    if pairs:
        yield Heading("Other cohorts")
        yield from validation_table(between)
        tests = against(between, reference)
        yield from comparison_blocks(between, tests, reference, name="validation-comparison")
        yield from rank_blocks(between, name="validation-ranks")
    yield Heading("Settings")
    yield from sweep_blocks(main)
    yield from tuning_table(numbers)
    yield Heading("Size and stability")
    yield from _stability_table(within)
    yield from stability_figure(within, methods, list(within.datasets))
    yield Heading("Formulas")
    builders = [m for m in methods if "constructed" in numbers.methods[m].definition.feature_sets]
    if builders:
        yield from example_formulas(main, reference if reference in builders else builders[-1])
    yield Heading("Overfitting")
    yield from fitness_figure(main, methods)
    yield Heading("Convergence and cost")
    yield from convergence_figures(main)
    yield from evaluation_blocks(main)
    yield Heading("Data")
    yield datasets_table(numbers, "datasets", "Data sets")


def _within(numbers: Numbers, reference: str) -> Iterator[Block]:
    first, *others = (m for m in MEASURES if numbers.results.scores[m].notna().any())
    yield Heading(MEASURES[first].title)
    yield scores_table(numbers, first)
    yield _accuracy_figure(numbers)
    yield from (scores_table(numbers, measure, folded=True) for measure in others)
    if tests := against(numbers, reference):
        yield Heading("Comparisons")
        yield from comparison_blocks(numbers, tests, reference)
        yield from rank_blocks(numbers)
        yield from tests_table(numbers, tests, reference)
        yield from tests_guide()


def _accuracy_figure(numbers: Numbers) -> Figure:
    labels = row_labels(numbers)
    shown, remark = only_first(list(numbers.datasets), MOST_FACETS, "data set")
    facets: dict[str, list[Series]] = {dataset: [] for dataset in shown}
    for dataset, series in facets.items():
        for classifier in classifiers_of(numbers):
            runs = [numbers.scores(dataset, Arm(*row, classifier)) for row in labels]
            means, errors = [r.mean for r in runs], [r.deviation for r in runs]
            series.append(Series(classifier_label(classifier), means, errors=errors))
    lead = "Accuracy, with one standard deviation over seeds."
    caption = note(numbers, lead, remark, datasets=shown)
    return Figure("accuracy", caption, dot_chart(list(labels.values()), facets, "Accuracy (%)"))


def _stability_table(numbers: Numbers) -> Iterator[Table]:
    cells = [
        (d, m)
        for d in numbers.datasets
        for m in numbers.methods
        if numbers.fits(d, m, "n_features")
    ]
    rows = [
        [
            dataset,
            numbers.label(method),
            *(number(numbers.fits(dataset, method, m).mean) for m in ("n_features", "n_nodes")),
            *(number(numbers.stability(dataset, method, m), 2) for m in (*JACCARDS, "nogueira")),
        ]
        for dataset, method in cells
    ]
    if not rows:
        return
    protocols = map(numbers.protocol, numbers.datasets)
    text = note(
        numbers,
        "Means over all splits. Jaccard is the overlap of two splits' features, from 0 to 1; "
        "Nogueira's measure corrects for chance. Both need at least two splits. Shuffled is "
        "Jaccard on shuffled labels: the overlap that a method has whatever the classes.",
        _SAME_SPLITS
        if any(p.fixed_split or p.kind not in RANDOM_SPLITS for p in protocols)
        else "",
        shuffles_note(numbers.stability(*cell, JACCARDS[1]) for cell in cells),
    )
    sizes, overlaps = ["Features used", "Nodes in formula"], ["Jaccard", "Shuffled", "Nogueira"]
    columns = ["Data set", "Method", *sizes, *overlaps]
    yield Table("stability", "Features used, and how well they repeat", columns, rows, text, 2)


STUDY = Study(build)
