"""What each of CGPFC's three changes to GPFC contributes, and how much the threshold matters."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cgpfc_cli.report.across import Effect
from cgpfc_cli.report.document import (
    Block,
    Cell,
    Document,
    Figure,
    Heading,
    Paragraph,
    Table,
    Verdict,
)
from cgpfc_cli.report.figures import Series, dot_chart
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import difference_cell, mean_cell, points_text, strong_down
from cgpfc_cli.report.sections.common import datasets_table, fitness_figure
from cgpfc_cli.report.sections.comparisons import effect_text
from cgpfc_cli.report.sections.labels import method_label
from cgpfc_cli.report.sections.notes import OVER_CLASSIFIERS, marks_note, note, tests_guide
from cgpfc_cli.report.sections.scores import over_classifiers, scores_table
from cgpfc_cli.report.sections.sweeps import sweep_blocks
from cgpfc_cli.report.statistics import ALPHA, Comparison, Runs, pooled
from cgpfc_cli.report.study import Study
from cgpfc_cli.studies.claims import refereed
from cgpfc_cli.studies.tran import sweep
from cgpfc_cli.studies.tran.claims import Record
from cgpfc_cli.studies.tran.readings import reading_blocks

_MEAN, _ALL = "Mean", "All three"
_RULE = (
    "A change holds if its gain is significant across data sets. It holds on these data if its "
    "mean gain is significant over seeds and it wins on most data sets, and partly if only the "
    "first of those is true."
)
# The 2 x 2 x 2 design, by its names in the config. CGPFC's defaults are first and GPFC's last.
_CORNERS = (
    *("cgpfc", "cgpfc-three-level", "cgpfc-sign", "cgpfc-sign-three-level"),
    *("gpfc-logistic-standardised", "gpfc-logistic", "gpfc-standardised", "gpfc"),
)


class _Factor(NamedTuple):
    label: str
    setting: str
    claim: str
    changed: tuple[int, ...]  # the corners that have CGPFC's setting

    @property
    def halves(self) -> tuple[list[str], list[str]]:
        """The corners with the change and without it, in matching order."""
        changed = [_CORNERS[at] for at in self.changed]
        return changed, [corner for corner in _CORNERS if corner not in changed]


_FACTORS = (
    _Factor("Clustering", "terminals", "Clustering improves accuracy.", (0, 1, 2, 3)),
    _Factor("Fitness", "fitness", "The logistic fitness improves accuracy.", (0, 1, 4, 5)),
    _Factor("Values", "values", "Leaving the values continuous improves accuracy.", (0, 2, 4, 6)),
)
_Gains = dict[tuple[str | None, str], Comparison]  # by data set (None for their mean) and change


def build(numbers: Numbers) -> Document:
    title, gains = "From GPFC to CGPFC, one change at a time", _gains(numbers)
    return refereed(
        numbers, "tran-ablation", title, _verdicts(numbers, gains), _blocks(numbers, gains)
    )


def _verdicts(numbers: Numbers, gains: _Gains) -> Iterator[Block]:
    yield from (_verdict(numbers, factor, gains) for factor in _FACTORS)
    yield sweep.sensitivity(numbers)
    yield Paragraph(f"{_RULE} {sweep.RULE}")
    yield Heading("The paper's claims under each reading")
    yield from reading_blocks(numbers)


def _blocks(numbers: Numbers, gains: _Gains) -> Iterator[Block]:
    corners = [corner for corner in _CORNERS if corner in numbers.methods]
    yield Heading("What each change contributes")
    yield from _gain_blocks(numbers, gains)
    yield from tests_guide()
    yield Heading("The eight combinations")
    yield from _corners_table(numbers, corners)
    yield from fitness_figure(numbers, {corner: method_label(corner) for corner in corners})
    yield Heading("The redundancy threshold")
    yield from sweep_blocks(numbers)
    yield Heading("Data and details")
    yield scores_table(numbers, folded=True)
    yield datasets_table(numbers, "datasets", "Data sets")


def _accuracy(numbers: Numbers, dataset: str | None, corners: list[str]) -> Runs:
    """The mean of these corners. No data set stands for the mean of them all."""
    names = list(numbers.datasets) if dataset is None else [dataset]
    return pooled([over_classifiers(numbers, name, corner) for name in names for corner in corners])


def _gains(numbers: Numbers) -> _Gains:
    """The means over the data sets are a family of tests of their own."""
    contrasts = {f.label: f.halves for f in _FACTORS} | {_ALL: (["cgpfc"], ["gpfc"])}
    gains: _Gains = {}
    for family in (list(numbers.datasets), [None]):
        gains |= numbers.compare(
            {
                (dataset, label): (
                    dataset or next(iter(numbers.datasets)),
                    _accuracy(numbers, dataset, changed),
                    _accuracy(numbers, dataset, unchanged),
                )
                for dataset in family
                for label, (changed, unchanged) in contrasts.items()
            }
        )
    return gains


def _verdict(numbers: Numbers, factor: _Factor, gains: _Gains) -> Verdict:
    overall, tests = gains[None, factor.label], [gains[d, factor.label] for d in numbers.datasets]
    across = Effect.of(np.array([test.difference for test in tests]))
    record = Record.of(test.sign for test in tests)
    alone = [
        _accuracy(numbers, None, [changed]).mean - _accuracy(numbers, None, [unchanged]).mean
        for changed, unchanged in zip(*factor.halves, strict=True)
    ]
    evidence = (
        f"Across data sets its gain is {effect_text(across)}. On these data it is "
        f"{points_text(overall.difference, overall.margin, '95% interval over seeds')}, of the "
        f"{gains[None, _ALL].difference:+z.1f} from GPFC's defaults to CGPFC's, and between "
        f"{min(alone):+z.1f} and {max(alone):+z.1f} as the other two settings vary. It {record}."
    )
    if across.p < ALPHA and across.difference > 0:
        return Verdict(factor.claim, "yes", evidence)
    if overall.sign == "+":
        wording = "Holds on these data" if 2 * record.wins > len(tests) else ""
        return Verdict(factor.claim, "partly", evidence, wording)
    # No significant effect is not the same as no effect.
    return Verdict(factor.claim, "no", evidence, "Not shown" if overall.sign == "=" else "")


def _gain_blocks(numbers: Numbers, gains: _Gains) -> Iterator[Block]:
    datasets = list(dict.fromkeys(dataset for dataset, _ in gains))
    labels = list(dict.fromkeys(label for _, label in gains))
    absent = Comparison(np.nan, np.nan, np.nan)
    columns = {label: [gains.get((d, label), absent) for d in datasets] for label in labels}
    names = [dataset or _MEAN for dataset in datasets]
    rows = [
        [
            Cell(name),
            *(difference_cell(g.difference, g.margin)._replace(mark=g.mark) for g in found),
        ]
        for name, *found in zip(names, *columns.values(), strict=True)
    ]
    text = note(
        numbers,
        "The mean of the four combinations with a change, minus the four without, and its 95% "
        "interval over seeds. Clustering also drops irrelevant features and sets the population "
        "size, as in the paper.",
        OVER_CLASSIFIERS,
        marks_note("without the change", [test for (d, _), test in gains.items() if d]),
    )
    if rows:
        title = "Effect of each change on accuracy (points)"
        yield Table("effects", title, ["Data set", *labels], rows, text)
    series = {
        label: [Series(label, [g.difference for g in found], errors=[g.margin for g in found])]
        for label, found in columns.items()
        if label != _ALL
    }
    if series:
        caption = note(numbers, "The effect of each change, with its 95% interval over seeds.")
        yield Figure("effects", caption, dot_chart(names, series, "Gain (points)", zero=True))


def _corners_table(numbers: Numbers, corners: list[str]) -> Iterator[Table]:
    accuracy = {
        (d, c): _accuracy(numbers, d, [c]) for d in [*numbers.datasets, None] for c in corners
    }
    tests = numbers.compare(
        {
            (d, c): (d, runs, _accuracy(numbers, d, ["cgpfc"]))
            for (d, c), runs in accuracy.items()
            if d and c != "cgpfc"
        }
    )
    rows = [
        [
            *(Cell(str(numbers.methods[c].settings.get(f.setting, ""))) for f in _FACTORS),
            *(mean_cell(accuracy[d, c], tests.get((d, c)), spread=False) for d in numbers.datasets),
            mean_cell(accuracy[None, c], spread=False),
        ]
        for c in corners
    ]
    columns = [*(factor.setting.capitalize() for factor in _FACTORS), *numbers.datasets, _MEAN]
    text = note(
        numbers,
        "The first row has CGPFC's defaults, and the last GPFC's. In tran, CGPFC is the second.",
        OVER_CLASSIFIERS,
        marks_note("the first row", tests.values()),
    )
    if rows:
        rows = strong_down(rows, range(len(_FACTORS), len(columns)))
        yield Table("combinations", "Accuracy of each combination (%)", columns, rows, text, 3)


STUDY = Study(build)
