"""`check.published`: a run against Tables 3 and 4."""

from cgpfc_cli.errors import InputError, suggestion
from cgpfc_cli.report.document import counted
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.studies.claims import (
    MOST_POINTS_OFF,
    MOST_POINTS_OFF_ON_AVERAGE,
    departures,
    mean_distance,
)
from cgpfc_cli.studies.paper import Reading
from cgpfc_cli.studies.tran import PAPER
from cgpfc_cli.studies.tran.clusters import MOST_SHARE_OFF, MOST_SILHOUETTE_OFF, cluster_pairs

# The keys of `check.published`: the most that our means may differ from the paper's.
LIMITS = {
    "accuracy": MOST_POINTS_OFF / 100,
    "mean_accuracy": MOST_POINTS_OFF_ON_AVERAGE / 100,  # on average over Table 3
    "clusters": MOST_SHARE_OFF,  # as a share of the published count
    "silhouette": MOST_SILHOUETTE_OFF,
    "fewest_seeds": 10,  # fewer are too noisy to compare
}


def against_published(numbers: Numbers) -> tuple[list[str], str]:
    """The cells that miss, and a sentence on what was compared."""
    limits = LIMITS | (numbers.config.check.published or {})
    if unknown := [key for key in limits if key not in LIMITS]:
        advice = suggestion(unknown[0], LIMITS)
        raise InputError(f"check.published: Unknown key {unknown[0]!r}. {advice}")
    accuracies = Reading(PAPER, numbers).accuracies()
    candidates = [
        *((pair, "accuracy", 100 * limits["accuracy"]) for pair in accuracies),
        *(
            (p, "n_clusters", limits["clusters"] * p.published)
            for p in cluster_pairs(numbers, "n_clusters")
        ),
        *((p, "silhouette", limits["silhouette"]) for p in cluster_pairs(numbers, "silhouette")),
    ]
    differing = set(departures(numbers.config, "tran"))
    compared = [
        (pair, measure, limit)
        for pair, measure, limit in candidates
        if len(pair.ours) >= limits["fewest_seeds"] and not differing & {"protocol", *pair[:3]}
    ]
    needs = f"that needs the paper's settings and {limits['fewest_seeds']:g} seeds"
    if not compared:
        return [], f"Published numbers were not compared: {needs}."
    misses = [
        f"{pair.cell} / {measure}: {pair.ours.mean:.5g}, published {pair.published:g} "
        f"(tolerance {limit:.3g})"
        for pair, measure, limit in compared
        if abs(pair.difference) > limit
    ]
    remark = f"{counted(len(compared), 'published number')} are within tolerance"
    if n_skipped := len(candidates) - len(compared):
        remark += f" ({n_skipped} skipped): {needs}"
    if sum(measure == "accuracy" for _, measure, _ in compared) < len(PAPER.table("accuracy")):
        remark += ". The mean distance from Table 3 was skipped: it needs the whole table"
    elif (distance := mean_distance(accuracies)) > (limit := 100 * limits["mean_accuracy"]):
        misses.append(
            f"accuracy: {distance:.2f} points from the published on average (tolerance {limit:g})"
        )
    return misses, f"{remark}."
