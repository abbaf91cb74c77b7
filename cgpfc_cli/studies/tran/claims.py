"""What Tran et al. claim, and whether our results bear it out."""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from cgpfc_cli.report.document import Outcome, Table, Verdict
from cgpfc_cli.report.sections.labels import method_label
from cgpfc_cli.report.sections.notes import note
from cgpfc_cli.report.sections.scores import Tests, against
from cgpfc_cli.report.statistics import Runs
from cgpfc_cli.studies.agreement import cluster_pairs, too_far
from cgpfc_cli.studies.claims import (
    EVERY_CASE_RULE,
    Record,
    accuracy_reproduces,
    in_every_case,
    tolerances_of,
)
from cgpfc_cli.studies.papers import published
from cgpfc_cli.studies.scope import Scope

RULES = (
    "A claim of better accuracy holds if CGPFC wins most comparisons and loses no more than the "
    f"paper reports, and partly if it wins more than it loses. {EVERY_CASE_RULE}"
)
_LEAST_REDUCTION = 84
_COMBINED_RECORD = Record(14, 10, 0)  # section 5.2: 5, 4 and 5 wins, and no loss


class _Contest(NamedTuple):
    """CGPFC against a rival, over the data sets and classifiers."""

    claim: str
    rival: str
    feature_set: str
    published: Record
    ours: Record
    corrected: Record
    gains: list[float]


def tests_of(scope: Scope, reference: str | None, feature_set: str) -> Tests:
    """One family for the combined feature sets, and one for Table 3's."""
    is_combined = feature_set == "combined"
    return against(
        scope.numbers, reference, wanted=lambda arm: (arm.feature_set == "combined") == is_combined
    )


def verdicts(scope: Scope) -> Iterator[Verdict]:
    yield accuracy_reproduces(scope, "tran", "Table 3")
    yield _clusters_reproduce(scope)
    yield from (_wins(scope, contest) for contest in _contests(scope))
    yield _fewer_features(scope)
    yield _smaller_spread(scope)
    yield _reduction(scope)


def record_table(scope: Scope) -> Iterator[Table]:
    rows = [
        [method_label(c.rival), c.feature_set, *map(_short, (c.published, c.ours, c.corrected))]
        for c in _contests(scope)
        if c.gains
    ]
    text = note(
        scope.numbers,
        "Wins / draws / losses over the data sets and classifiers, by the Wilcoxon test. The last "
        "column uses the Nadeau-Bengio test with Holm's correction instead. A blank has too few "
        "seeds to test.",
        scope.caveat("the full reproduction"),
    )
    columns = ["Against", "Feature set", "Paper", "Ours", "Ours, corrected"]
    if rows:
        yield Table("win-draw-loss", "CGPFC's wins, draws and losses", columns, rows, text, 2)


def _short(record: Record) -> str:
    return " / ".join(map(str, record)) if sum(record) else ""


def _contests(scope: Scope) -> Iterator[_Contest]:
    marks = published("tran-accuracy")["mark"]
    for claim, rival, feature_set in [
        ("CGPFC's one constructed feature beats all the original features.", "full", "constructed"),
        ("CGPFC's constructed feature beats GPFC's.", "gpfc", "constructed"),
        ("With the features in its tree added, CGPFC still beats GPFC.", "gpfc", "combined"),
    ]:
        family = tests_of(scope, scope.methods.get("cgpfc"), feature_set)
        arms = [scope.arm(rival, classifier, feature_set) for classifier in scope.classifiers]
        tests = [
            t for (d, arm), t in family.items() if d in scope.datasets.values() and arm in arms
        ]
        in_table3 = Record.of(marks.xs(rival, level="method"), win="-")
        yield _Contest(
            claim,
            rival,
            feature_set,
            _COMBINED_RECORD if feature_set == "combined" else in_table3,
            Record.of((test.sign for test in tests), win="-"),
            Record.of((test.corrected_sign for test in tests), win="-"),
            [-test.difference for test in tests],
        )


def _wins(scope: Scope, contest: _Contest) -> Verdict:
    ours, evidence = contest.ours, ""
    if contest.gains:
        gain = fmean(contest.gains)
        evidence = f"It is {abs(gain):.1f} points {'ahead' if gain >= 0 else 'behind'} on average."
    if sum(ours):
        evidence += (
            f" It {ours}; in the paper it {contest.published}. Under the corrected test, which "
            f"asks whether a gap would hold on new samples, it {contest.corrected}."
        )
    outcome: Outcome = "partly" if ours.wins > ours.losses else "no"
    if 2 * ours.wins > sum(ours) and ours.losses <= contest.published.losses:
        outcome = "yes"
    gaps = scope.gaps("cgpfc", contest.rival, feature_set=contest.feature_set)
    return scope.verdict(contest.claim, outcome, evidence, gaps)


def _clusters_reproduce(scope: Scope) -> Verdict:
    counts, silhouettes = cluster_pairs(scope, "n_clusters"), cluster_pairs(scope, "silhouette")
    tolerances, evidence = tolerances_of(scope), ""
    if counts and silhouettes:
        evidence = (
            f"Cluster counts are within {max(abs(p.difference) / p.published for p in counts):.1%} "
            f"of the published ones, and silhouettes within "
            f"{max(abs(p.difference) for p in silhouettes):.2f}. The limits are "
            f"{tolerances.clusters:.0%} and {tolerances.silhouette:g}."
        )
    cases = [not too_far([pair], "n_clusters", tolerances) for pair in counts]
    cases += [not too_far([pair], "silhouette", tolerances) for pair in silhouettes]
    claim = "The clusters of Table 4 reproduce."
    return scope.verdict(claim, in_every_case(cases), evidence, scope.gaps("cgpfc"))


def _sizes(scope: Scope) -> list[tuple[Runs, Runs]]:
    """The features in CGPFC's and GPFC's trees, on each data set that ran both."""
    found = [
        [scope.numbers.fits(dataset, scope.methods.get(m), "n_features") for m in ("cgpfc", "gpfc")]
        for dataset in scope.datasets.values()
    ]
    return [(ours, rival) for ours, rival in found if ours and rival]


def _fewer_features(scope: Scope) -> Verdict:
    sizes, evidence = [(ours.mean, rival.mean) for ours, rival in _sizes(scope)], ""
    cases = [ours < rival for ours, rival in sizes]
    if sizes:
        ours, rivals = map(fmean, zip(*sizes, strict=True))
        evidence = (
            f"It does on {sum(cases)} of {len(cases)} data sets, with {ours:.1f} features against "
            f"{rivals:.1f} on average. It uses under half as many on "
            f"{sum(2 * a < b for a, b in sizes)}; the paper reports that on 4."
        )
    claim = "CGPFC always uses fewer features than GPFC."
    return scope.verdict(claim, in_every_case(cases), evidence, scope.gaps("cgpfc", "gpfc"))


def _smaller_spread(scope: Scope) -> Verdict:
    accuracies = [
        (scope.scores(d, "cgpfc", c, "combined"), scope.scores(d, "gpfc", c, "combined"))
        for d in scope.datasets
        for c in scope.classifiers
    ]
    by_size, by_accuracy = (
        [a.deviation < b.deviation for a, b in pairs if min(len(a), len(b)) > 1]
        for pairs in (_sizes(scope), accuracies)
    )
    evidence = (
        f"Its deviation over seeds is smaller in {sum(by_accuracy)} of {len(by_accuracy)} "
        f"accuracies and {sum(by_size)} of {len(by_size)} sizes. Our seeds also draw the folds, "
        "which adds spread to both methods."
    )
    return scope.verdict(
        "CGPFC's error bars in Figures 2-5 are always smaller than GPFC's.",
        in_every_case(by_size + by_accuracy),
        evidence if by_size else "",
        scope.gaps("cgpfc", "gpfc", feature_set="combined"),
    )


def _reduction(scope: Scope) -> Verdict:
    numbers, evidence = scope.numbers, ""
    shares, by_relevance = {}, []
    for clusters, relevant in zip(
        *(cluster_pairs(scope, m) for m in ("n_clusters", "n_relevant")), strict=True
    ):
        name = scope.datasets[clusters.dataset]
        n_features = numbers.results.datasets[name]["features"]
        shares[name] = 100 * (1 - clusters.ours.mean / n_features)
        by_relevance.append(100 * (1 - relevant.ours.mean / n_features))
    if shares:
        least = min(shares, key=shares.__getitem__)
        evidence = (
            f"It removes between {shares[least]:.1f}% ({least}) and {max(shares.values()):.1f}%. "
            f"Of the mean, {fmean(shares.values()):.1f}%, dropping irrelevant ones accounts for "
            f"{fmean(by_relevance):.1f} points, and merging correlated ones for the rest."
        )
    return scope.verdict(
        f"Clustering removes at least {_LEAST_REDUCTION}% of the features of every data set.",
        in_every_case([share >= _LEAST_REDUCTION for share in shares.values()]),
        evidence,
        scope.gaps("cgpfc"),
    )
