"""All methods ranked across the data sets, with a critical-difference diagram."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure as Canvas

from cgpfc_cli.experiment.measures import MEASURES
from cgpfc_cli.methods.catalogue import OWN
from cgpfc_cli.report.across import Ranking
from cgpfc_cli.report.completeness import Arm
from cgpfc_cli.report.document import Block, Figure, Table, listed, number
from cgpfc_cli.report.figures import COLOURS, INK, SOFT, Drawing, short
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import p_text
from cgpfc_cli.report.sections.labels import classifier_label
from cgpfc_cli.report.sections.notes import note, sources_note
from cgpfc_cli.report.sections.scores import row_labels
from cgpfc_cli.report.statistics import ALPHA

_FEWEST_METHODS, _FEWEST_DATASETS = 3, 2
_AXIS, _LINE, _CHARACTER = 3.8, 0.21, 0.075  # inches


class League(NamedTuple):
    """Methods with their feature sets, best first."""

    labels: list[str]
    scores: np.ndarray  # a row for each data set
    ranking: Ranking
    remark: str  # on what was averaged and what left out

    @property
    def tests_text(self) -> str:
        (n, k), ranking = self.scores.shape, self.ranking
        return (
            f"Friedman's test of {k} methods on {n} data sets gives chi-squared "
            f"{ranking.statistic:.2f}, p = {p_text(ranking.p)}. Nemenyi's critical difference at "
            f"{ALPHA} is {ranking.critical_difference:.2f} ranks."
        )


def league(
    numbers: Numbers, measure: str = "accuracy", methods: Collection[str] | None = None
) -> League | None:
    """Of the methods that have the measure on every data set, if there are enough of both."""
    asked = [method for method in numbers.methods if methods is None or method in methods]
    arms = [
        arm
        for method in asked
        for arm in numbers.arms[method]
        if all(numbers.scores(dataset, arm, measure) for dataset in numbers.sources)
    ]
    rows = _comparable(arms)
    if len(rows) < _FEWEST_METHODS or len(set(numbers.sources.values())) < _FEWEST_DATASETS:
        return None
    by_source = defaultdict(list)
    for dataset, source in numbers.sources.items():
        means = [[numbers.scores(dataset, a, measure).mean for a in own] for own in rows.values()]
        by_source[source].append([np.mean(by_classifier) for by_classifier in means])
    scores = np.array([np.mean(entries, axis=0) for entries in by_source.values()])
    ranking, labels = Ranking.of(scores), [row_labels(numbers)[row] for row in rows]
    order = np.argsort(ranking.mean_ranks, kind="stable")
    ranking = ranking._replace(mean_ranks=ranking.mean_ranks[order])
    remark = _remark(numbers, asked, [arm for own in rows.values() for arm in own])
    return League([labels[at] for at in order], scores[:, order], ranking, remark)


def _comparable(arms: list[Arm]) -> dict[tuple[str, str], list[Arm]]:
    """By method and feature set. Where some classifiers score them all, the others are dropped."""
    rows = defaultdict(list)
    for arm in arms:
        rows[arm.method, arm.feature_set].append(arm)
    scored = [{arm.classifier for arm in own} for own in rows.values() if own[0].classifier != OWN]
    shared = set.intersection(*scored) if scored else set()
    return {row: [a for a in own if a.classifier in shared] or own for row, own in rows.items()}


def _remark(numbers: Numbers, asked: list[str], arms: list[Arm]) -> str:
    used = list(dict.fromkeys(classifier_label(a.classifier) for a in arms if a.classifier != OWN))
    absent = [numbers.label(m) for m in asked if all(arm.method != m for arm in arms)]
    remarks = [
        f"A score is the mean over the method's classifiers ({listed(used)})." if used[1:] else "",
        f"Left out for want of a score on every data set: {listed(absent)}." if absent else "",
        sources_note(numbers),
    ]
    return " ".join(filter(None, remarks))


def rank_blocks(
    numbers: Numbers,
    measure: str = "accuracy",
    methods: Collection[str] | None = None,
    name: str = "ranks",
) -> Iterator[Block]:
    if not (found := league(numbers, measure, methods)):
        return
    title = f"{MEASURES[measure].title}: mean rank across data sets"
    caption = note(
        numbers,
        f"{title}. Rank 1 is best, and a bar joins methods that the tests cannot tell apart.",
        found.tests_text,
        found.remark,
    )
    yield Figure(name, caption, critical_difference_diagram(found.labels, found.ranking))
    rows = [
        [label, number(rank, 2), number(scores.mean())]
        for label, rank, scores in zip(
            found.labels, found.ranking.mean_ranks, found.scores.T, strict=True
        )
    ]
    text = note(numbers, found.tests_text, found.remark)
    yield Table(name, title, ["Method", "Mean rank", "Mean score (%)"], rows, text, folded=True)


def critical_difference_diagram(labels: list[str], ranking: Ranking) -> Drawing:
    """The methods, given best first, hang from an axis of ranks. y counts lines of text."""
    k, bars, distance = len(labels), ranking.alike(), ranking.critical_difference
    names = [f"{short(n)} ({r:.2f})" for n, r in zip(labels, ranking.mean_ranks, strict=True)]
    first_line, n_left = 1 + 0.4 * len(bars), (k + 1) // 2
    top, bottom = -3, first_line + n_left
    side = 0.35 + _CHARACTER * max(map(len, names))
    inch = (k - 1) / _AXIS  # in ranks
    overhang = max(0, 1 + distance - k - side * inch) + 0.1 * inch  # few data sets, a long CD

    def draw(canvas: Canvas) -> None:
        canvas.set_layout_engine("none")
        axes = canvas.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        axes.set(xlim=(1 - side * inch, k + side * inch + overhang), ylim=(bottom, top))
        ticks = range(1, k + 1)
        axes.plot(ticks, [0] * k, color=INK, lw=1, marker=2, markersize=4)
        for tick in ticks[:: 1 + k // 16]:
            axes.text(tick, -0.45, str(tick), ha="center")
        axes.plot([1, 1 + distance], [-1.7, -1.7], color=INK, lw=1, marker="|")
        axes.text(1 + distance / 2, -2, f"CD = {distance:.2f}", ha="center")
        for at, (text, rank) in enumerate(zip(names, ranking.mean_ranks, strict=True)):
            is_left = at < n_left
            y = first_line + (at if is_left else k - 1 - at)
            end, outward = (1, -inch) if is_left else (k, inch)
            axes.plot([rank, rank, end + 0.15 * outward], [0, y, y], color=SOFT, lw=0.8)
            axes.text(end + 0.2 * outward, y, text, ha="right" if is_left else "left", va="center")
        for at, (first, last) in enumerate(bars):
            span = [first - 0.03 * inch, last + 0.03 * inch]
            axes.plot(span, [0.6 + 0.4 * at] * 2, color=COLOURS[0], lw=3)

    return Drawing(draw, _AXIS + 2 * side + overhang / inch, (bottom - top) * _LINE)
