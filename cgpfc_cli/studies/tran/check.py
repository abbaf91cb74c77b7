"""`check.published`: a run against Tables 3 and 4."""

from cgpfc_cli.report.document import counted
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.studies.agreement import (
    PublishedTolerances,
    accuracy_pairs,
    cluster_pairs,
    too_far,
    too_far_on_average,
)
from cgpfc_cli.studies.papers import published, tran_design
from cgpfc_cli.studies.scope import Scope


def against_published(numbers: Numbers) -> tuple[list[str], str]:
    """The cells that miss, and a sentence on what was compared."""
    tolerances = PublishedTolerances.model_validate(numbers.config.check.published or {})
    scope = Scope(numbers, tran_design())
    candidates = {"accuracy": accuracy_pairs(scope, "tran")} | {
        measure: cluster_pairs(scope, measure) for measure in ("n_clusters", "silhouette")
    }
    compared = {
        measure: [
            pair
            for pair in pairs
            if len(pair.ours) >= tolerances.fewest_seeds and scope.is_faithful(*pair[:3])
        ]
        for measure, pairs in candidates.items()
    }
    misses = [line for m, pairs in compared.items() for line in too_far(pairs, m, tolerances)]
    n_compared = sum(map(len, compared.values()))
    n_skipped = sum(map(len, candidates.values())) - n_compared
    remark = f"{counted(n_compared, 'published number')} are within tolerance"
    if not n_compared:
        remark = "Published numbers were not compared"
    if n_skipped or not n_compared:
        skipped = f" ({n_skipped} skipped)" if n_compared else ""
        remark += f"{skipped}: that needs the paper's settings and {tolerances.fewest_seeds} seeds"
    if len(compared["accuracy"]) == len(published("tran-accuracy")):
        misses += too_far_on_average(compared["accuracy"], tolerances)
    elif n_compared:
        remark += ". The mean distance from Table 3 was skipped: it needs the whole table"
    return misses, f"{remark}."
