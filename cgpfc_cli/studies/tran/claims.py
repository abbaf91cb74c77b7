"""What Tran et al. claim of CGPFC, and whether our results bear it out."""

from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import NamedTuple, Self

from cgpfc_cli.report.document import Verdict
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import difference_cell, p_text
from cgpfc_cli.report.sections.comparisons import effect_text, effects
from cgpfc_cli.report.sections.scores import Tests, against
from cgpfc_cli.report.statistics import ALPHA, Comparison, Runs
from cgpfc_cli.studies.claims import EVERY_CASE_RULE, Ruling, accuracy_reproduces, in_every_case
from cgpfc_cli.studies.paper import Reading
from cgpfc_cli.studies.tran import PAPER

RULES = (
    "A claim of better accuracy holds if it passes the paper's own test (CGPFC wins most "
    "comparisons, and loses no more than the paper reports) and its gain is significant across "
    "data sets. It holds on these data if only the first is true, and partly if CGPFC is ahead "
    f"on average and wins more often than it loses. {EVERY_CASE_RULE}"
)


class Record(NamedTuple):
    wins: int
    draws: int
    losses: int

    @classmethod
    def of(cls, signs: Iterable[str], order: str = "+=-") -> Self:
        """`order` has the signs of a win, a draw and a loss."""
        return cls(*map(list(signs).count, order))

    def __str__(self) -> str:
        return f"wins {self.wins}, draws {self.draws} and loses {self.losses}"


def published_record(rival: str, feature_set: str) -> Record:
    if feature_set == "combined":
        return Record(14, 10, 0)  # section 5.2: 5, 4 and 5 wins, and no loss
    return Record.of(PAPER.table("accuracy")["mark"].xs(rival, level="method"), "-=+")


def tests_of(numbers: Numbers, reference: str | None, feature_set: str) -> Tests:
    """One family for the combined feature sets, and one for Table 3's."""
    is_combined = feature_set == "combined"
    return against(
        numbers, reference, wanted=lambda arm: (arm.feature_set == "combined") == is_combined
    )


def reversed_test(test: Comparison) -> Comparison:
    return test._replace(difference=-test.difference)


def rulings(reading: Reading) -> Iterator[Ruling]:
    yield accuracy_reproduces(reading, "Table 3")
    for claim, rival, feature_set in [
        ("CGPFC's one constructed feature beats all the original features.", "full", "full"),
        ("CGPFC's constructed feature beats GPFC's.", "gpfc", "constructed"),
        ("With the features in its tree added, CGPFC still beats GPFC.", "gpfc", "combined"),
    ]:
        yield _beats(reading, claim, rival, feature_set)
    yield _fewer_features(reading)
    yield _smaller_spread(reading)


def _beats(reading: Reading, claim: str, rival: str, feature_set: str) -> Ruling:
    numbers, row = reading.numbers, (reading.name(rival), feature_set)
    family = against(numbers, reading.name("cgpfc"), wanted=lambda arm: arm[:2] == row)
    tests = {
        (dataset, arm): reversed_test(test)
        for (dataset, arm), test in family.items()
        if (dataset, rival, arm.classifier) in PAPER.table("accuracy").index
    }
    gain = effects(numbers, tests)[row]
    ours, paper = Record.of(t.sign for t in tests.values()), published_record(rival, feature_set)
    evidence = (
        f"Across data sets its gain is {effect_text(gain)}. By the paper's test, over seeds, it "
        f"{ours}; in the paper it {paper}."
    )
    if 2 * ours.wins <= sum(ours) or ours.losses > paper.losses:
        is_ahead = ours.wins > ours.losses and gain.difference > 0
        verdict = Verdict(claim, "partly" if is_ahead else "no", evidence)
    elif gain.p < ALPHA and gain.difference > 0:
        verdict = Verdict(claim, "yes", evidence)
    else:
        verdict = Verdict(claim, "partly", evidence, "Holds on these data")
    figure = f"{difference_cell(gain.difference, gain.margin)}, p = {p_text(gain.p)}"
    return Ruling(verdict, f"{figure}, {'/'.join(map(str, ours))}")


def _sizes(reading: Reading) -> list[tuple[Runs, Runs]]:
    """The features in CGPFC's and GPFC's trees, on each data set."""
    fits, ours, rival = reading.numbers.fits, reading.name("cgpfc"), reading.name("gpfc")
    return [(fits(d, ours, "n_features"), fits(d, rival, "n_features")) for d in PAPER.datasets]


def _fewer_features(reading: Reading) -> Ruling:
    sizes = [(ours.mean, rival.mean) for ours, rival in _sizes(reading)]
    cases = [ours < rival for ours, rival in sizes]
    ours, rivals = map(fmean, zip(*sizes, strict=True))
    evidence = (
        f"It does on {sum(cases)} of {len(cases)} data sets, with {ours:.1f} features against "
        f"{rivals:.1f} on average. It uses under half as many on "
        f"{sum(2 * a < b for a, b in sizes)}; the paper reports that on 4."
    )
    return in_every_case("CGPFC always uses fewer features than GPFC.", cases, evidence)


def _smaller_spread(reading: Reading) -> Ruling:
    accuracies = [
        (reading.scores(d, "cgpfc", c, "combined"), reading.scores(d, "gpfc", c, "combined"))
        for d, c in PAPER.table("accuracy").xs("cgpfc", level="method").index
    ]
    by_size, by_accuracy = (
        [ours.deviation < rival.deviation for ours, rival in pairs]
        for pairs in (_sizes(reading), accuracies)
    )
    evidence = (
        f"Its deviation over seeds is smaller in {sum(by_accuracy)} of {len(by_accuracy)} "
        f"accuracies and {sum(by_size)} of {len(by_size)} sizes. Our seeds also draw the folds, "
        "which adds spread to both methods."
    )
    claim = "CGPFC's error bars in Figures 2-5 are always smaller than GPFC's."
    return in_every_case(claim, by_size + by_accuracy, evidence)
