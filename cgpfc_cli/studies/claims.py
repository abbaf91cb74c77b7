"""How results become verdicts, and which runs get any."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.config_file import load_config
from cgpfc_cli.report.document import Block, Document, Heading, Outcome, Table, Verdict, listed
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.common import assemble
from cgpfc_cli.report.sections.notes import note
from cgpfc_cli.studies.paper import Pair, Reading

EVERY_CASE_RULE = (
    "A claim about every case holds if it is true of all, and partly if it is true of most."
)
MOST_POINTS_OFF, MOST_POINTS_OFF_ON_AVERAGE = 8, 2.5  # for accuracies that reproduce


class Ruling(NamedTuple):
    verdict: Verdict
    figure: str = ""  # the gist of the evidence, short enough for a table

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.verdict.label, self.figure]))


def departures(run: Config, name: str) -> list[str]:
    """What the built-in config has, and the run lacks or has otherwise. A run may add entries."""
    built_in = load_config(name)
    keys = ("seeds", "first_seed", "protocol", "feature_sets")
    return [key for key in keys if getattr(run, key) != getattr(built_in, key)] + [
        entry.name
        for key in ("datasets", "methods", "classifiers")
        for entry in getattr(built_in, key)
        if entry not in getattr(run, key)
    ]


def refereed(
    numbers: Numbers, name: str, title: str, verdicts: Iterator[Block], rest: Iterable[Block]
) -> Document:
    """A report. `verdicts` is started only for a whole and unchanged run of the config `name`."""
    caveat = ""
    if differing := departures(numbers.config, name):
        caveat = f"This is not the full experiment {name}: it differs in {listed(differing)}."
        advice = f"Only the whole experiment, unchanged, can decide: cgpfc run {name}"
        verdicts = iter([Verdict("The paper's claims.", "undecided", advice)])
    return assemble(numbers, title, [Heading("Verdicts"), *verdicts, *rest], caveat)


def readings_table(
    numbers: Numbers, name: str, title: str, readings: Mapping[str, Iterable[Ruling]], legend: str
) -> Table:
    """A row for each claim, and a column for each reading."""
    rows = [
        [rulings[0].verdict.claim, *map(str, rulings)]
        for rulings in zip(*readings.values(), strict=True)
    ]
    columns = ["Claim", *readings]
    return Table(name, title, columns, rows, note(numbers, legend), len(columns))


def in_every_case(claim: str, cases: Sequence[bool], evidence: str, figure: str = "") -> Ruling:
    outcome: Outcome = "yes" if all(cases) else "partly" if 2 * sum(cases) > len(cases) else "no"
    return Ruling(Verdict(claim, outcome, evidence), figure or f"{sum(cases)} of {len(cases)}")


def mean_distance(pairs: Iterable[Pair]) -> float:
    return fmean(abs(pair.difference) for pair in pairs)


def accuracy_reproduces(reading: Reading, tables: str) -> Ruling:
    pairs = reading.accuracies()
    distance, worst = mean_distance(pairs), max(pairs, key=lambda pair: abs(pair.difference))
    evidence = (
        f"Our {len(pairs)} means are {distance:.1f} points from the published ones on average, and "
        f"{abs(worst.difference):.1f} at most ({worst.cell}). The limits are "
        f"{MOST_POINTS_OFF_ON_AVERAGE} and {MOST_POINTS_OFF}."
    )
    outcome: Outcome = "partly" if abs(worst.difference) > MOST_POINTS_OFF else "yes"
    outcome = "no" if distance > MOST_POINTS_OFF_ON_AVERAGE else outcome
    verdict = Verdict(f"The accuracies of {tables} reproduce.", outcome, evidence)
    return Ruling(verdict, f"{distance:.1f} points off")
