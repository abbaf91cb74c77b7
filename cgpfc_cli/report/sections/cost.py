"""How the searches converge, and what each method costs."""

from collections.abc import Iterator, Mapping

import numpy as np

from cgpfc_cli.report.document import Block, Figure, Table, number
from cgpfc_cli.report.figures import COLOURS, MOST_FACETS, Series, curve_chart, scatter_chart
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.notes import OVER_CLASSIFIERS, note, only_first
from cgpfc_cli.report.sections.scores import over_classifiers

_SHORTEST_TIME = 1e-4  # seconds; a clock may read 0, which a logarithmic axis has no place for


def convergence_figures(numbers: Numbers) -> Iterator[Figure]:
    """The best fitness, and the size of the best, by generation."""
    table = numbers.results.convergence.replace([np.inf, -np.inf], np.nan)
    table = table[table.dataset.isin(numbers.datasets)]
    if not table.generation.any():
        return
    methods, more_methods = only_first(list(table.method.unique()), len(COLOURS), "method")
    datasets, more_datasets = only_first(list(table.dataset.unique()), MOST_FACETS, "data set")
    fitness: dict[str, list[Series]] = {dataset: [] for dataset in datasets}
    sizes: dict[str, list[Series]] = {dataset: [] for dataset in datasets}
    for dataset in datasets:
        for method in methods:
            own = table[(table.dataset == dataset) & (table.method == method)]
            label, band = numbers.label(method), (own.low, own.high)
            fitness[dataset].append(Series(label, own.best_fitness, own.generation, band=band))
            sizes[dataset].append(Series(label, own["size"], own.generation))
    for name, title, facets, meaning in (
        (
            "convergence",
            "Best fitness",
            fitness,
            "A band spans the quartiles. Each search has its own fitness, so compare the shapes.",
        ),
        ("convergence-size", "Size of the best", sizes, "Size counts nodes, or else features."),
    ):
        lead = f"{title} by generation, averaged over the fits; one that stopped keeps its last."
        caption = note(numbers, lead, meaning, more_methods, more_datasets, datasets=datasets)
        yield Figure(name, caption, curve_chart(facets, "Generation or iteration", title))


def evaluation_blocks(numbers: Numbers) -> Iterator[Block]:
    counts = {
        (dataset, method): runs.mean
        for dataset in numbers.datasets
        for method in numbers.methods
        if (runs := numbers.fits(dataset, method, "n_evaluations"))
    }
    if not counts:
        return
    meaning = "An evaluation is one fitness, and costs more in some searches than in others."
    caption = "Accuracy against cost, with one point for each search and data set."
    caption = note(numbers, caption, meaning, OVER_CLASSIFIERS)
    yield _against_cost(numbers, "evaluations", caption, counts, "Evaluations a fit")
    rows = [[dataset, numbers.label(m), number(n, 0)] for (dataset, m), n in counts.items()]
    text = note(numbers, "Means over the fits.", meaning)
    columns = ["Data set", "Method", "Evaluations"]
    yield Table("evaluations", "Evaluations a fit", columns, rows, text, 2, folded=True)


def times_figure(numbers: Numbers) -> Iterator[Figure]:
    """Times differ between runs, so no report may embed this."""
    times = numbers.results.times
    if len(times):
        # Medians, since a worker's first fit also loads the compiled code.
        medians = times.groupby(["dataset", "method", "work"], sort=False).cpu_seconds.median()
        seconds = medians.groupby(["dataset", "method"], sort=False).sum().clip(_SHORTEST_TIME)
        x_label = "Median CPU seconds a fit, with any work that methods share"
        yield _against_cost(numbers, "times", "", seconds.to_dict(), x_label)


def _against_cost(
    numbers: Numbers, name: str, caption: str, costs: Mapping[tuple[str, str], float], x_label: str
) -> Figure:
    series = []
    for method in numbers.methods:
        if datasets := [dataset for dataset in numbers.datasets if (dataset, method) in costs]:
            scores = [over_classifiers(numbers, dataset, method).mean for dataset in datasets]
            series.append(
                Series(numbers.label(method), scores, [costs[d, method] for d in datasets])
            )
    return Figure(name, caption, scatter_chart(series, x_label, "Accuracy (%)", log_x=True))
