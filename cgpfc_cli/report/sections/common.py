"""Parts that several layouts share. Each yields nothing where it has nothing to show."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from cgpfc_cli.errors import InputError
from cgpfc_cli.formula.syntax import parse_for_display
from cgpfc_cli.formula.tree import Formula
from cgpfc_cli.report.document import (
    Block,
    Code,
    Document,
    Figure,
    Heading,
    Notice,
    Paragraph,
    Table,
    listed,
    number,
)
from cgpfc_cli.report.figures import Series, scatter_chart
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cost import times_figure
from cgpfc_cli.report.sections.notes import note, shuffles_note, unsound
from cgpfc_cli.report.sections.scores import over_classifiers
from cgpfc_cli.report.statistics import pooled
from cgpfc_cli.report.tree import formula_tree

JACCARDS = ("jaccard", "shuffled_jaccard")
_READABLE_NODES, _DRAWABLE_NODES = 21, 41


def assemble(numbers: Numbers, title: str, blocks: Iterable[Block], caveat: str = "") -> Document:
    """Warnings, the blocks without their empty sections, and the versions."""
    if not caveat and numbers.results.filtered:
        caveat = "This is a filtered run: it covers only part of its config."
    warnings = [Notice(caveat)] if caveat else []
    if flaws := unsound(numbers, numbers.datasets):
        warnings.append(Notice(f"{flaws} Such scores say nothing of new samples."))
    versions = ", ".join(f"{name} {version}" for name, version in numbers.results.versions.items())
    times = "CPU times are in times.csv and figures/times.svg. " * bool(len(numbers.results.times))
    ending = f"config.yaml holds every setting. {times}Computed with {versions}."
    body = [*blocks, Paragraph(ending)]
    kept = [
        block
        for block, following in zip(body, [*body[1:], None], strict=True)
        if not (isinstance(block, Heading) and isinstance(following, Heading))
    ]
    subtitle = " ".join(numbers.config.description.split())
    return Document(title, subtitle, [*warnings, *kept], list(times_figure(numbers)))


def datasets_table(numbers: Numbers, name: str, title: str, *more: str) -> Table:
    rows, remarks = [], list(more)
    for dataset, entry in numbers.datasets.items():
        facts, tested = numbers.results.datasets[dataset], numbers.tested(dataset)
        shares = [f"{count / tested['samples']:.0%}" for count in tested["classes"].values()]
        trained = f"{facts['samples']} to " if entry.tested_on else ""
        sizes = [facts["features"], f"{trained}{tested['samples']}", len(shares)]
        rows.append([dataset, *map(str, sizes), " / ".join(shares)])
        steps = {
            "counts are taken as log counts per million": facts["log_cpm"],
            f"each training part keeps its top {entry.keep_top} features by F": entry.keep_top,
            "the labels are shuffled": entry.shuffle_labels,
        }
        if taken := [step for step, is_taken in steps.items() if is_taken]:
            remarks.append(f"In {dataset}, {listed(taken)}.")
    if any(entry.tested_on for entry in numbers.datasets.values()):
        remarks.append("A pair has the features that its cohorts share, and the second's classes.")
    columns = ["Data set", "Features", "Samples", "Classes", "Class distribution"]
    return Table(name, title, columns, rows, note(numbers, *remarks))


def example_formulas(
    numbers: Numbers, method: str | None, name: str = "formula"
) -> Iterator[Block]:
    """One model of the first seed: the one with the largest formula that is still readable."""
    examples = numbers.results.examples
    examples = examples[(examples.method == method) & examples.dataset.isin(numbers.sources)]
    models = [
        (row, formulas)
        for row in examples.itertuples()
        if row.formula and (formulas := _parsed(row.formula))
    ]
    if not models:
        return
    row, formulas, drawn = max(
        ((row, formulas, formula) for row, formulas in models for formula in formulas),
        key=lambda found: found[2].size if found[2].size <= _READABLE_NODES else -found[2].size,
    )
    sizes = pooled([r for d in numbers.datasets if (r := numbers.fits(d, method, "n_nodes"))])
    origin = f"{numbers.label(row.method)} on {row.dataset} (seed {row.seed}, fold {row.fold})"
    is_weighted = numbers.methods[row.method].definition.kind == "classifier"
    yield Paragraph(
        f"{'The formulas' if formulas[1:] else 'The formula'} of {origin}, over scaled features, "
        "chosen for a readable size. Over all runs, a model's largest formula averages "
        f"{number(sizes.mean)} nodes. examples.csv has every model of the first seed."
        + (
            " The classifier also gives each formula a weight, not shown here."
            if is_weighted
            else ""
        )
    )
    yield Code("\n".join(map(str, formulas)))
    if drawn.size <= _DRAWABLE_NODES:
        caption = (
            f"A formula of {origin} as a tree. Division by zero gives 0, and if(a, b, c) is b "
            "where a is positive, else c."
        )
        yield Figure(name, caption, formula_tree(drawn))


def _parsed(text: str) -> list[Formula]:
    try:
        return parse_for_display(text)
    except InputError:  # past the parser's limits, so no example to read anyway
        return []


def stability_figure(
    numbers: Numbers, methods: Mapping[str, str], datasets: Sequence[str]
) -> Iterator[Figure]:
    """`methods` gives each name's label."""
    series = []
    for method, label in methods.items():
        shown = [d for d in datasets if not math.isnan(numbers.stability(d, method))]
        accuracy = [over_classifiers(numbers, d, method).mean for d in shown]
        if shown:
            real, shuffled = ([numbers.stability(d, method, m) for d in shown] for m in JACCARDS)
            series.append(Series(label, accuracy, real, controls=shuffled))
    if series:
        caption = note(
            numbers,
            "Accuracy against stability. One point for each method and data set; accuracy is the "
            "mean over the classifiers. The top right is best. A hollow point is the overlap on "
            "shuffled labels, and only the line from it is owed to the classes.",
            shuffles_note(x for one in series for x in one.controls),
            datasets=datasets,
        )
        chart = scatter_chart(series, "Overlap of the chosen features (Jaccard)", "Accuracy (%)")
        yield Figure("accuracy-stability", caption, chart)


def fitness_figure(numbers: Numbers, methods: Mapping[str, str]) -> Iterator[Figure]:
    series = []
    for method, label in methods.items():
        kind = numbers.methods[method].definition.kind
        measure = "balanced_accuracy" if kind == "constructor" else "accuracy"
        # A user's own fitness may be on any scale.
        shown = [d for d in numbers.datasets if 0 <= numbers.fits(d, method, "fitness").mean <= 100]
        if shown and kind != "classifier":  # whose fitness is no accuracy
            train = [numbers.fits(d, method, "fitness").mean for d in shown]
            test = [over_classifiers(numbers, d, method, measure).mean for d in shown]
            series.append(Series(label, test, train))
    if series:
        caption = note(
            numbers,
            "Training fitness against the score on held-out samples. That is balanced accuracy for "
            "a formula and accuracy for a subset, averaged over the classifiers. One point for "
            "each method and data set. Where the fitness is that measure too, the drop below the "
            "line is overfitting.",
        )
        chart = scatter_chart(series, "Training fitness (%)", "Test score (%)", diagonal=True)
        yield Figure("train-test", caption, chart)
