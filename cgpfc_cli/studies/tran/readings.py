"""The verdicts on Tran et al. under each reading of their text, from the ablation's runs."""

from collections.abc import Iterator

from cgpfc_cli.report.document import Block, Paragraph
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.studies.claims import readings_table
from cgpfc_cli.studies.paper import Reading
from cgpfc_cli.studies.tran import PAPER
from cgpfc_cli.studies.tran.claims import RULES, rulings
from cgpfc_cli.studies.tran.clusters import cluster_pairs, count_rulings

# The ablation's methods that stand for CGPFC and GPFC. The first reading is the one of `tran`.
_READINGS = {
    "Three-level (tran)": ("cgpfc-three-level", "gpfc"),
    "Three-level, same fitness": ("cgpfc-three-level", "gpfc-logistic"),
    "CGPFC continuous": ("cgpfc", "gpfc"),
    "Both continuous, same fitness": ("cgpfc", "gpfc-logistic-standardised"),
}
_LEGEND = (
    "The text gives both methods three-level values. With the same fitness, GPFC has CGPFC's in "
    "place of the one that we infer, so only their terminals differ. Where CGPFC alone is "
    "continuous, as in the estimators' defaults, the values confound the comparison. Full is "
    "always three-level. A gain is in points, with its 95% interval and Wilcoxon p across data "
    "sets; wins/draws/losses by the paper's test follow."
)


def reading_blocks(numbers: Numbers) -> Iterator[Block]:
    of_methods = {
        label: rulings(Reading(PAPER, numbers, {"cgpfc": cgpfc, "gpfc": gpfc}))
        for label, (cgpfc, gpfc) in _READINGS.items()
    }
    title = "The claims about CGPFC, under each reading"
    yield readings_table(numbers, "readings", title, of_methods, _LEGEND)
    continuous = cluster_pairs(numbers, "n_clusters")
    three_level = [
        pair._replace(ours=numbers.fits(pair.dataset, "rfc-three-level", "n_features"))
        for pair in continuous
    ]
    of_clusters = {
        "Continuous (tran)": count_rulings(numbers, continuous),
        "Three-level": count_rulings(numbers, three_level),
    }
    title = "The claims about clusters, under each reading"
    legend = "The text clusters three-level values. This is why we depart from it."
    yield readings_table(numbers, "cluster-readings", title, of_clusters, legend)
    yield Paragraph(RULES)
