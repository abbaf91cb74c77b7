"""What Batur and Diri claim, and whether our results bear it out."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from cgpfc_cli.report.document import Verdict
from cgpfc_cli.report.sections.labels import method_label
from cgpfc_cli.studies.batur import PAPER, SEQUENTIAL, SET_BASED
from cgpfc_cli.studies.claims import Ruling, accuracy_reproduces, in_every_case
from cgpfc_cli.studies.paper import Reading

_PARALLEL, _SERIAL = ("lfspairs1", "lfspairs2"), ("lfsairs1", "lfsairs2")
_CLAIMED_JACCARD = (0.8, 0.9)


def rulings(reading: Reading) -> Iterator[Ruling]:
    yield _high_jaccard(reading)
    yield _more_stable(reading)
    yield _parallel_most_stable(reading)
    yield _high_accuracy(reading)
    yield accuracy_reproduces(reading, "Tables 2-4")
    yield _smallest(
        reading, "SFS chooses fewer genes than the set-based methods.", "sfs", SET_BASED
    )
    claim = "SGA chooses fewer genes than the immune methods."
    yield _smallest(reading, claim, "sga", _SERIAL + _PARALLEL)
    yield _untestable(
        "SFS and SGA choose fewer genes than BES.",
        "Our BES deletes 50 of 100 genes, so its size is our choice and no result: it is "
        f"{measured(reading, ['bes'], 'size').mean():.1f} on average.",
    )


def measured(reading: Reading, methods: Sequence[str], measure: str = "jaccard") -> np.ndarray:
    """A column of stability.csv, with a row for each data set and a column for each method."""
    stability, name = reading.numbers.stability, reading.name
    return np.array(
        [[stability(name(d), name(m), measure) for m in methods] for d in PAPER.datasets]
    )


def _mean_jaccard(reading: Reading, methods: Sequence[str]) -> str:
    real, shuffled = (measured(reading, methods, m).mean() for m in ("jaccard", "shuffled_jaccard"))
    return f"{real:.2f}" + ("" if math.isnan(shuffled) else f" ({shuffled:.2f} on shuffled labels)")


def _has_one_split(reading: Reading) -> bool:
    return reading.numbers.protocol(reading.name(PAPER.datasets[0])).fixed_split


def _untestable(claim: str, reason: str) -> Ruling:
    return Ruling(Verdict(claim, "undecided", reason, "Cannot be tested"))


def _high_jaccard(reading: Reading) -> Ruling:
    low, high = _CLAIMED_JACCARD
    found, mean = measured(reading, SET_BASED).ravel(), _mean_jaccard(reading, SET_BASED)
    reached = (found.round(2) >= low).tolist()
    evidence = (
        f"Ours run from {found.min():.2f} to {found.max():.2f}, with a mean of {mean}; "
        f"{sum(reached)} of {len(found)} reach {low}."
    )
    if n_identical := np.count_nonzero(found == 1):
        evidence += f" In {n_identical} of those, every run returns the same subset."
    if not _has_one_split(reading):
        evidence += (
            " That is over new splits. We infer that the paper kept to one, so batur-as-published "
            "compares like with like."
        )
    claim = f"The set-based methods reach a Jaccard of {low}-{high}."
    return in_every_case(claim, reached, evidence, mean)


def _more_stable(reading: Reading) -> Ruling:
    claim = "The set-based methods are more stable than SFS and BES."
    if _has_one_split(reading):
        return _untestable(
            claim,
            "Our SFS and BES are deterministic. On one split they score 1 whatever the labels, "
            "and nothing can beat that.",
        )
    wins = {
        rival: measured(reading, SET_BASED) > measured(reading, [rival]) for rival in SEQUENTIAL
    }
    evidence = [
        f"Their mean Jaccard is {_mean_jaccard(reading, SET_BASED)}.",
        *(
            f"They beat {method_label(rival)}, at {_mean_jaccard(reading, [rival])}, in "
            f"{won.sum()} of {won.size} cases."
            for rival, won in wins.items()
        ),
        "Our BES starts from the top genes by F, a choice that the paper leaves open.",
    ]
    return in_every_case(claim, np.ravel(list(wins.values())).tolist(), " ".join(evidence))


def _parallel_most_stable(reading: Reading) -> Ruling:
    others = [*_SERIAL, "sga"]
    parallel, rest = (measured(reading, methods).max(axis=1) for methods in (_PARALLEL, others))
    cases = (parallel > rest).tolist()
    evidence = (
        f"One of them has the highest Jaccard, without a tie, on {sum(cases)} of {len(cases)} data "
        f"sets. Their mean is {_mean_jaccard(reading, _PARALLEL)}, against "
        f"{_mean_jaccard(reading, _SERIAL)} for the serial forms."
    )
    claim = "The parallel forms are the most stable of the set-based methods."
    return in_every_case(claim, cases, evidence)


def _high_accuracy(reading: Reading) -> Ruling:
    pairs = [pair for pair in reading.accuracies() if pair.method in SET_BASED]
    cases = [pair.difference >= 0 for pair in pairs]
    ours, theirs = np.mean([(pair.ours.mean, pair.published) for pair in pairs], axis=0)
    evidence = (
        f"They average {ours:.1f}% here and {theirs:.1f}% in the paper; {sum(cases)} of "
        f"{len(cases)} cells reach the published figure."
    )
    claim = "The set-based methods are at least as accurate as published."
    return in_every_case(claim, cases, evidence, f"{ours:.1f}%")


def _smallest(reading: Reading, claim: str, method: str, others: Sequence[str]) -> Ruling:
    own, rest = measured(reading, [method], "size"), measured(reading, others, "size")
    cases = (own[:, 0] < rest.min(axis=1)).tolist()
    evidence = (
        f"It does on {sum(cases)} of {len(cases)} data sets, with {own.mean():.1f} genes on "
        f"average against {rest.mean():.1f}."
    )
    return in_every_case(claim, cases, evidence)


def as_distance(reading: Reading) -> Verdict:
    """Table 5 beside one minus our Jaccard over new splits."""
    methods = [*SET_BASED, *SEQUENTIAL]
    table5 = PAPER.table("subsets")["jaccard"].unstack().loc[PAPER.datasets, methods]
    ours = measured(reading, methods)
    off = (table5 - (1 - ours)).abs().mean()
    evidence = (
        f"One minus our Jaccard over new splits is {off.mean():.2f} from Table 5 on average, where "
        f"the Jaccard itself is {(table5 - ours).abs().mean().mean():.2f} away. It fits "
        f"{method_label(off.idxmin())} best ({off.min():.2f}) and {method_label(off.idxmax())} "
        f"worst ({off.max():.2f}). If that is what the table holds, its highest figures mark the "
        "least stable methods. But it contradicts the paper's Equation 8, and we thought of it "
        "after seeing the results."
    )
    return Verdict("Table 5 may give a Jaccard distance.", "note", evidence, "Inference")
