"""Tran et al.'s Table 4, and what they claim of their clusters."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from cgpfc_cli.report.completeness import threshold_of
from cgpfc_cli.report.document import Cell, Table, Verdict, number
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import grouped
from cgpfc_cli.report.sections.notes import note
from cgpfc_cli.report.statistics import Runs
from cgpfc_cli.studies.beside import PUBLISHED_COLUMNS, PUBLISHED_NOTE, pair_cells
from cgpfc_cli.studies.claims import Ruling, in_every_case
from cgpfc_cli.studies.paper import Pair
from cgpfc_cli.studies.tran import PAPER

MOST_SHARE_OFF, MOST_SILHOUETTE_OFF = 0.1, 0.1  # for clusters that reproduce
THRESHOLD = 0.9
_LEAST_REDUCTION = 84


def cluster_pairs(numbers: Numbers, measure: str) -> list[Pair]:
    """A column of Table 4, beside the run's clusters at the paper's threshold."""
    return [
        Pair(dataset, "cgpfc", "", value, ours)
        for dataset, value in PAPER.table("clusters")[measure].items()
        if (ours := numbers.clusters(dataset, THRESHOLD, measure))
    ]


def cluster_verdicts(numbers: Numbers) -> Iterator[Verdict]:
    counts, reduction = count_rulings(numbers, cluster_pairs(numbers, "n_clusters"))
    yield counts.verdict
    distances = [abs(pair.difference) for pair in cluster_pairs(numbers, "silhouette")]
    yield in_every_case(
        "The silhouettes of Table 4 reproduce.",
        [distance <= MOST_SILHOUETTE_OFF for distance in distances],
        f"They are within {max(distances):.2f}. The limit is {MOST_SILHOUETTE_OFF}.",
    ).verdict
    by_relevance = fmean(
        _reduction(numbers, dataset, numbers.clusters(dataset, THRESHOLD, "n_relevant")).mean
        for dataset in PAPER.datasets
    )
    cause = f" Dropping irrelevant ones alone removes {by_relevance:.1f}%."
    yield replace(reduction.verdict, evidence=reduction.verdict.evidence + cause)
    yield _guarantee(numbers)


def count_rulings(numbers: Numbers, counts: list[Pair]) -> Iterator[Ruling]:
    """The claims that rest on the number of clusters alone."""
    off = [abs(pair.difference) / pair.published for pair in counts]
    yield in_every_case(
        "The cluster counts of Table 4 reproduce.",
        [share <= MOST_SHARE_OFF for share in off],
        f"They are within {max(off):.1%}. The limit is {MOST_SHARE_OFF:.0%}.",
        f"{min(off):.0%} to {max(off):.0%} off",
    )
    removed = [_reduction(numbers, pair.dataset, pair.ours).mean for pair in counts]
    span = f"{min(removed):.1f}% to {max(removed):.1f}%"
    yield in_every_case(
        f"Clustering removes at least {_LEAST_REDUCTION}% of the features of every data set.",
        [share >= _LEAST_REDUCTION for share in removed],
        f"It removes {span}, and {fmean(removed):.1f}% on average.",
        span,
    )


def _guarantee(numbers: Numbers) -> Verdict:
    found = {d: numbers.clusters(d, THRESHOLD, "loose_pairs") for d in PAPER.datasets}
    loose = {dataset: runs.mean for dataset, runs in found.items() if runs.mean > 0}
    claim = "Clustering guarantees a correlation above the threshold within a cluster."
    if not any(found.values()):
        return Verdict(claim, "undecided", "These results lack the measure: cgpfc run tran")
    if not loose:
        return Verdict(claim, "yes", f"No pair in a cluster is at or below {THRESHOLD}.")
    evidence = (
        "A feature is compared with its cluster's seed alone. Pairs within a cluster are at or "
        f"below {THRESHOLD} on {len(loose)} of {len(found)} data sets: "
        f"{', '.join(f'{share:.0%} on {dataset}' for dataset, share in loose.items())}."
    )
    return Verdict(claim, "no", evidence)  # one exception refutes a guarantee


def _reduction(numbers: Numbers, dataset: str, kept: Runs) -> Runs:
    return Runs(100 * (1 - kept.values / numbers.results.datasets[dataset]["features"]))


def table4(numbers: Numbers) -> Iterator[Table]:
    thresholds = sorted({t for m in numbers.methods.values() if (t := threshold_of(m)) is not None})
    rows = []
    for dataset in numbers.datasets:
        for threshold in thresholds:
            measures = ("n_relevant", "n_clusters", "loose_pairs", "silhouette", "usual_silhouette")
            relevant, counts, loose, *silhouettes = (
                numbers.clusters(dataset, threshold, measure) for measure in measures
            )
            if counts:
                label = dataset if len(thresholds) == 1 else f"{dataset}, threshold {threshold:g}"
                sizes = [relevant, counts, _reduction(numbers, dataset, counts)]
                row = [label, str(numbers.results.datasets[dataset]["features"])]
                row += [number(runs.mean) for runs in sizes]
                row += [number(runs.mean, 2) for runs in silhouettes]
                rows.append([*row, number(100 * loose.mean)])
    columns = [
        *["Data set", "Features", "Relevant", "Clusters", "Reduction (%)"],
        *grouped(["Silhouette"], ["Eq. 5-7", "Usual"]),
        "Loose pairs (%)",
    ]
    text = note(
        numbers,
        "Means over the training folds. Relevant features are those that the first step keeps. The "
        "paper's silhouette scores a cluster of one feature 1, and the usual one scores it 0. A "
        "loose pair shares a cluster, with a correlation at or below the threshold.",
    )
    if rows:
        yield Table("table4", "Table 4. Cluster analysis", columns, rows, text)


def table4_beside(numbers: Numbers) -> Iterator[Table]:
    silhouettes = {pair.dataset: pair for pair in cluster_pairs(numbers, "silhouette")}
    rows = []
    for counts in cluster_pairs(numbers, "n_clusters"):
        dataset = counts.dataset
        claimed = 100 * PAPER.table("clusters").at[dataset, "reduction"]
        reduced = counts._replace(published=claimed, ours=_reduction(numbers, dataset, counts.ours))
        silhouette = pair_cells(silhouettes.get(dataset), 3)
        rows.append([Cell(dataset), *pair_cells(counts), *pair_cells(reduced), *silhouette])
    columns = ["Data set", *grouped(["Clusters", "Reduction (%)", "Silhouette"], PUBLISHED_COLUMNS)]
    if rows:
        text = note(numbers, PUBLISHED_NOTE)
        yield Table("published-clusters", "Table 4 beside ours", columns, rows, text)
