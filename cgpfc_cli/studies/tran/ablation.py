"""What each of CGPFC's three changes to GPFC contributes, and how much the threshold matters."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from cgpfc_cli.experiment.config import MethodEntry
from cgpfc_cli.report.document import (
    Block,
    Cell,
    Document,
    Figure,
    Heading,
    Outcome,
    Paragraph,
    Table,
    Verdict,
)
from cgpfc_cli.report.figures import Series, dot_chart
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import difference_cell, mean_cell, strong_down
from cgpfc_cli.report.sections.common import assemble, datasets_table, fitness_figure
from cgpfc_cli.report.sections.labels import method_label
from cgpfc_cli.report.sections.notes import OVER_CLASSIFIERS, marks_note, note
from cgpfc_cli.report.sections.scores import over_classifiers, scores_table
from cgpfc_cli.report.statistics import Comparison, Runs, pooled
from cgpfc_cli.report.study import Study
from cgpfc_cli.studies.claims import Record
from cgpfc_cli.studies.papers import tran_design
from cgpfc_cli.studies.scope import Scope
from cgpfc_cli.studies.tran.sweep import Sweep

_MEAN = "Mean"
_RULE = (
    "A change holds if its effect over all data sets is significant and it wins on most of them, "
    "and partly if only the first is true (Wilcoxon tests)."
)


class _Factor(NamedTuple):
    label: str
    setting: str
    levels: tuple[str, str]  # CGPFC's, then GPFC's
    claim: str


_FACTORS = (
    _Factor("Clustering", "terminals", ("representatives", "all"), "Clustering improves accuracy."),
    _Factor("Fitness", "fitness", ("logistic", "sign"), "The logistic fitness improves accuracy."),
    _Factor(
        "Values",
        "values",
        ("standardised", "three-level"),
        "Leaving the values undiscretised improves accuracy.",
    ),
)
# Each corner of the 2 x 2 x 2 design, by its name there. CGPFC is the first and GPFC the last.
_CORNERS = {"/".join(levels): levels for levels in product(*(f.levels for f in _FACTORS))}
_CGPFC, *_, _GPFC = _CORNERS


class _Effect(NamedTuple):
    gain: Runs
    test: Comparison


def build(numbers: Numbers) -> Document:
    settings = [factor.setting for factor in _FACTORS]
    methods = [
        {"name": name, "method": "cgpfc", "settings": dict(zip(settings, levels, strict=True))}
        for name, levels in _CORNERS.items()
    ]
    scope = Scope(numbers, tran_design(methods), _corner)
    caveat = scope.caveat("the full ablation")
    return assemble(numbers, "From GPFC to CGPFC, one change at a time", _blocks(scope), caveat)


def _corner(method: MethodEntry) -> tuple[object, ...]:
    return tuple(method.settings.get(factor.setting) for factor in _FACTORS)


def _blocks(scope: Scope) -> Iterator[Block]:
    numbers, sweep = scope.numbers, Sweep(scope, _CGPFC)
    effects = _effects(scope)
    yield Heading("Verdicts")
    yield from (_verdict(scope, factor, effects) for factor in _FACTORS)
    yield sweep.verdict()
    yield Paragraph(f"{_RULE} {Sweep.RULE}")
    yield Heading("What each change contributes")
    yield from _effects_blocks(scope, effects)
    yield Heading("The eight combinations")
    yield from _corners_table(scope)
    yield from fitness_figure(
        numbers, {name: method_label(name) for name in scope.methods.values()}
    )
    yield Heading("The redundancy threshold")
    yield from sweep.blocks()
    yield Heading("Data and details")
    yield scores_table(numbers, folded=True)
    yield datasets_table(numbers, "datasets", "Data sets")


def _accuracy(scope: Scope, dataset: str | None, corners: list[str]) -> Runs:
    """The mean of these corners. No data set stands for the mean of them all."""
    numbers = scope.numbers
    return pooled(
        [
            over_classifiers(numbers, name, scope.methods.get(corner))
            for name in (numbers.datasets if dataset is None else [dataset])
            for corner in corners
        ]
    )


def _contrasts() -> dict[str, tuple[list[str], list[str]]]:
    """The corners with and without each change."""
    halves = {
        factor.label: (
            [name for name, levels in _CORNERS.items() if levels[at] == factor.levels[0]],
            [name for name, levels in _CORNERS.items() if levels[at] == factor.levels[1]],
        )
        for at, factor in enumerate(_FACTORS)
    }
    return halves | {"All three": ([_CGPFC], [_GPFC])}


def _effects(scope: Scope) -> dict[tuple[str | None, str], _Effect]:
    """By data set and contrast. The means over the data sets are a family of their own."""
    numbers, effects = scope.numbers, {}
    for family in (list(numbers.datasets), [None]):
        pairs = {
            (dataset, label): (
                dataset or next(iter(numbers.datasets)),
                _accuracy(scope, dataset, changed),
                _accuracy(scope, dataset, unchanged),
            )
            for dataset in family
            for label, (changed, unchanged) in _contrasts().items()
        }
        for key, test in numbers.compare(pairs).items():
            effects[key] = _Effect(Runs(pairs[key][1].values - pairs[key][2].values), test)
    return effects


def _verdict(
    scope: Scope, factor: _Factor, effects: dict[tuple[str | None, str], _Effect]
) -> Verdict:
    outcome: Outcome = "no"
    evidence = ""
    if overall := effects.get((None, factor.label)):
        tests = [effects[dataset, factor.label].test for dataset in scope.numbers.datasets]
        record = Record.of(test.sign for test in tests)
        gains = [
            _accuracy(scope, None, [changed]).mean - _accuracy(scope, None, [unchanged]).mean
            for changed, unchanged in zip(*_contrasts()[factor.label], strict=True)
        ]
        evidence = (
            f"Its effect is {difference_cell(overall.gain.mean, overall.gain.margin)} points, of "
            f"the {effects[None, 'All three'].gain.mean:+z.1f} from GPFC to CGPFC, and between "
            f"{min(gains):+z.1f} and {max(gains):+z.1f} as the other two settings vary."
        )
        if sum(record):
            corrected = "" if overall.test.corrected_sign in "+-" else "not "
            evidence += (
                f" Over the data sets it {record}. The overall effect is {corrected}significant "
                "under the corrected test."
            )
        if overall.test.sign == "+":
            outcome = "yes" if 2 * record.wins > len(tests) else "partly"
    verdict = scope.verdict(factor.claim, outcome, evidence, scope.gaps())
    # No significant effect is not the same as no effect.
    is_level = overall is not None and overall.test.sign == "="
    return (
        replace(verdict, wording="Not shown") if is_level and verdict.outcome == "no" else verdict
    )


def _effects_blocks(
    scope: Scope, effects: dict[tuple[str | None, str], _Effect]
) -> Iterator[Block]:
    datasets = list(dict.fromkeys(dataset for dataset, _ in effects))
    labels = list(dict.fromkeys(label for _, label in effects))
    if not effects:
        return
    rows = []
    for dataset in datasets:
        found = [effects.get((dataset, label)) for label in labels]
        cells = [
            difference_cell(e.gain.mean, e.gain.margin)._replace(mark=e.test.mark) if e else Cell()
            for e in found
        ]
        rows.append([Cell(dataset or _MEAN), *cells])
    text = note(
        scope.numbers,
        "The mean of the four combinations with a change, minus the four without, and its 95% "
        "interval over seeds. Clustering also drops irrelevant features and sets the population "
        "size, as in the paper.",
        OVER_CLASSIFIERS,
        marks_note("without the change", [e.test for (d, _), e in effects.items() if d]),
    )
    title = "Effect of each change on accuracy (points)"
    yield Table("effects", title, ["Data set", *labels], rows, text)
    panels = {}
    for label in (factor.label for factor in _FACTORS if factor.label in labels):
        gains = [effects[d, label].gain if (d, label) in effects else Runs() for d in datasets]
        panels[label] = [Series(label, [g.mean for g in gains], errors=[g.margin for g in gains])]
    if panels:
        svg = dot_chart([d or _MEAN for d in datasets], panels, "Gain (points)", zero=True)
        caption = note(
            scope.numbers, "The effect of each change, with its 95% interval over seeds."
        )
        yield Figure("effects", caption, svg)


def _corners_table(scope: Scope) -> Iterator[Table]:
    numbers, corners = scope.numbers, [corner for corner in _CORNERS if corner in scope.methods]
    accuracy = {
        (d, c): _accuracy(scope, d, [c]) for d in [*numbers.datasets, None] for c in corners
    }
    tests = numbers.compare(
        {
            (d, c): (d, runs, _accuracy(scope, d, [_CGPFC]))
            for (d, c), runs in accuracy.items()
            if d and c != _CGPFC
        }
    )
    rows = [
        [
            *map(Cell, _CORNERS[c]),
            *(mean_cell(accuracy[d, c], tests.get((d, c)), spread=False) for d in numbers.datasets),
            mean_cell(accuracy[None, c], spread=False),
        ]
        for c in corners
    ]
    columns = [*(factor.setting.capitalize() for factor in _FACTORS), *numbers.datasets, _MEAN]
    text = note(
        numbers,
        "CGPFC is representatives, logistic and standardised; GPFC is all, sign and three-level.",
        OVER_CLASSIFIERS,
        marks_note("CGPFC", tests.values()),
    )
    if rows:
        rows = strong_down(rows, range(len(_FACTORS), len(columns)))
        yield Table("combinations", "Accuracy of each combination (%)", columns, rows, text, 3)


STUDY = Study(build)
