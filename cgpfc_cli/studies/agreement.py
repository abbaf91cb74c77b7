"""Our means beside the published ones."""

from typing import NamedTuple

from cgpfc_cli.experiment.section import Section
from cgpfc_cli.report.completeness import threshold_of
from cgpfc_cli.report.statistics import Runs
from cgpfc_cli.studies.papers import published
from cgpfc_cli.studies.scope import Scope


class Pair(NamedTuple):
    """A published cell, by the paper's names, and our runs of it."""

    dataset: str
    method: str
    classifier: str
    published: float
    ours: Runs

    @property
    def difference(self) -> float:
        return self.ours.mean - self.published

    @property
    def cell(self) -> str:
        return " / ".join(filter(None, self[:3]))


def accuracy_pairs(scope: Scope, paper: str) -> list[Pair]:
    """Each published accuracy that ran, in percent."""
    return [
        Pair(dataset, method, classifier, mean, ours)
        for (dataset, method, classifier), mean in published(f"{paper}-accuracy")["mean"].items()
        if (ours := scope.scores(dataset, method, classifier))
    ]


def cluster_pairs(scope: Scope, measure: str) -> list[Pair]:
    """A measure of CGPFC's clusters, with its value in Tran et al.'s Table 4 or else NaN."""
    method = scope.numbers.methods.get(scope.methods.get("cgpfc", ""))
    threshold = threshold_of(method) if method else None
    return [
        Pair(dataset, "cgpfc", "", value, ours)
        for dataset, value in published("tran-clusters").reindex(columns=[measure])[measure].items()
        if (ours := scope.numbers.clusters(scope.datasets.get(dataset, ""), threshold, measure))
    ]


def mean_distance(pairs: list[Pair]) -> float:
    return sum(abs(pair.difference) for pair in pairs) / len(pairs)


class PublishedTolerances(Section):
    accuracy: float = 0.08
    mean_accuracy: float = 0.025
    clusters: float = 0.1
    silhouette: float = 0.1
    fewest_seeds: int = 10


def too_far(pairs: list[Pair], measure: str, tolerances: PublishedTolerances) -> list[str]:
    """A line for each pair outside its tolerance."""
    lines = []
    for pair in pairs:
        limit = {
            "accuracy": 100 * tolerances.accuracy,
            "n_clusters": tolerances.clusters * pair.published,
            "silhouette": tolerances.silhouette,
        }[measure]
        if not abs(pair.difference) <= limit:
            lines.append(
                f"{pair.cell} / {measure}: {pair.ours.mean:.5g}, published {pair.published:g} "
                f"(tolerance {limit:.3g})"
            )
    return lines


def too_far_on_average(pairs: list[Pair], tolerances: PublishedTolerances) -> list[str]:
    distance, limit = mean_distance(pairs), 100 * tolerances.mean_accuracy
    line = f"accuracy: {distance:.2f} points from the published on average (tolerance {limit:g})"
    return [] if distance <= limit else [line]
