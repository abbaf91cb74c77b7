"""Scores against the settings of a `grid`, and the settings that `tune` chose."""

from collections import defaultdict
from collections.abc import Iterator

from cgpfc_cli.experiment.entries import MethodEntry, value_text
from cgpfc_cli.experiment.measures import MEASURES
from cgpfc_cli.report.document import Block, Cell, Figure, Table, number
from cgpfc_cli.report.figures import MOST_FACETS, Series, curve_chart
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import mean_cell
from cgpfc_cli.report.sections.notes import note, only_first
from cgpfc_cli.report.sections.scores import over_classifiers
from cgpfc_cli.report.statistics import Runs

_LOGARITHMIC_RATIO, _MOST_CHOICES = 20, 6


def sweep_blocks(numbers: Numbers, measure: str = "accuracy") -> Iterator[Block]:
    """A figure and a table for each method with a `grid`."""
    families = defaultdict(list)
    for method in numbers.methods.values():
        if method.grid_of and any(method.name in numbers.methods_on(d) for d in numbers.datasets):
            families[method.grid_of].append(method)
    for at, members in enumerate((m for m in families.values() if len(m) > 1), 1):
        grid = _Grid(numbers, members, measure)
        name = "sweep" if at == 1 else f"sweep-{at}"
        yield grid.figure(name)
        yield grid.table(name)


class _Grid:
    """The setting with the most values is the axis. Each combination of the others is a line."""

    def __init__(self, numbers: Numbers, members: list[MethodEntry], measure: str) -> None:
        points = [{key: m.settings[key] for key in m.grid or {}} for m in members]
        self.numbers, self.measure = numbers, measure
        self.setting = max(points[0], key=lambda key: len({value_text(p[key]) for p in points}))
        self.values = {value_text(point[self.setting]): point[self.setting] for point in points}
        self.is_numeric = all(type(value) in (int, float) for value in self.values.values())
        if self.is_numeric:
            self.values = dict(sorted(self.values.items(), key=lambda pair: pair[1]))
        self.lines: dict[str, dict[str, str]] = defaultdict(dict)  # the method at each value
        for member, point in zip(members, points, strict=True):
            line = ", ".join(f"{k}={value_text(v)}" for k, v in point.items() if k != self.setting)
            self.lines[line][value_text(point[self.setting])] = member.name
        self.datasets = [d for d in numbers.datasets if members[0].name in numbers.methods_on(d)]
        family = numbers.label(members[0].name, family=True)
        self.title = f"{MEASURES[measure].title} of {family} against {self.setting}"

    def runs(self, dataset: str, line: str) -> list[Runs]:
        methods = map(self.lines[line].get, self.values)
        return [over_classifiers(self.numbers, dataset, m, self.measure) for m in methods]

    def figure(self, name: str) -> Figure:
        x = list(self.values.values() if self.is_numeric else range(len(self.values)))

        def series(label: str, runs: list[Runs]) -> Series:
            return Series(label, [r.mean for r in runs], x, [r.margin for r in runs])

        if "" in self.lines:
            facets, remark = {"": [series(d, self.runs(d, "")) for d in self.datasets]}, ""
        else:
            shown, remark = only_first(self.datasets, MOST_FACETS, "data set")
            facets = {d: [series(k, self.runs(d, k)) for k in self.lines] for d in shown}
        chart = curve_chart(
            facets,
            self.setting,
            f"{MEASURES[self.measure].title} (%)",
            log_x=0 < x[0] <= x[-1] / _LOGARITHMIC_RATIO,
            ticks=() if self.is_numeric else list(self.values),
        )
        caption = self._note(f"{self.title}, with 95% intervals over seeds.", remark)
        return Figure(name, caption, chart)

    def table(self, name: str) -> Table:
        cells = {
            ", ".join(filter(None, [dataset, line])): list(map(mean_cell, self.runs(dataset, line)))
            for dataset in self.datasets
            for line in self.lines
        }
        columns = ["Data set", *((self.setting, value) for value in self.values)]
        rows = [[Cell(label), *row] for label, row in cells.items()]
        if len(self.values) > len(cells):  # the longer side runs down the page
            columns = [self.setting, *cells]
            rows = [list(row) for row in zip(map(Cell, self.values), *cells.values(), strict=True)]
        text = self._note("Mean and standard deviation over seeds.")
        return Table(name, f"{self.title} (%)", columns, rows, text)

    def _note(self, *sentences: str) -> str:
        warning = (
            "A score is the mean over the classifiers. The highest flatters its setting, since the "
            "held-out samples would have chosen it; tuning gives a fair score."
        )
        return note(self.numbers, *sentences, warning, datasets=self.datasets)


def tuning_table(numbers: Numbers) -> Iterator[Table]:
    tuning, rows = numbers.results.tuning, []
    for key, chosen in tuning.groupby(["dataset", "method", "setting"], sort=False):
        dataset, method, setting = key
        shares = chosen.value.value_counts(normalize=True)
        texts = [f"{value_text(value)} ({share:.0%})" for value, share in shares.items()]
        listing = ", ".join(texts[:_MOST_CHOICES] + ["..."] * (len(texts) > _MOST_CHOICES))
        inner = number(100 * chosen.inner_score.mean())
        rows.append([dataset, numbers.label(method), setting, listing, inner])
    text = note(
        numbers,
        "The share of training parts that chose each value, by inner cross-validation; tuning.csv "
        "has every choice. The inner score is the winner's balanced accuracy there, so it is "
        "optimistic. Held-out samples had no part in the choice.",
    )
    columns = ["Data set", "Method", "Setting", "Values chosen", "Inner score (%)"]
    if rows:
        yield Table("tuning", "What tuning chose", columns, rows, text, 4)
