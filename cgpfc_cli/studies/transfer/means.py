"""Scores by pair of cohorts, averaged within each task and then over the tasks."""

from typing import NamedTuple

import pandas as pd

from cgpfc_cli.data.registry import benchmarks
from cgpfc_cli.report.numbers import Numbers

AWAY, HOME, SHUFFLED = "away", "home", "shuffled"
MODEL = "formula"
ADAPTED = {"formula-adapted": "adapted", "formula-mixed": "fully adapted"}
SCORES = ("balanced_accuracy", "roc_auc")


class Means(NamedTuple):
    """`cells` has a row for each data set and method, with its means over seeds and folds."""

    cells: pd.DataFrame

    def where(self, **values: str) -> "Means":
        return Means(self.cells[self.cells[list(values)].eq(pd.Series(values)).all(axis=1)])

    def distinct(self, column: str) -> list[str]:
        return self.cells[column].unique().tolist()

    def by_task(self, measure: str) -> pd.Series:
        return self.cells.groupby("task", sort=False)[measure].mean()

    def overall(self, measure: str) -> float:
        """A task of twelve pairs counts as much as one of two."""
        return self.by_task(measure).mean()


def label_of(numbers: Numbers, method: str) -> str:
    if method in ADAPTED:
        return f"{numbers.methods[method].definition.title}, {ADAPTED[method]}"
    return numbers.label(method)


def means_of(numbers: Numbers) -> Means:
    rows = []
    for name, entry in numbers.datasets.items():
        if entry.shuffle_labels and not entry.tested_on:
            continue
        registered = benchmarks().get(entry.source)
        facts = {
            "dataset": name,
            "place": SHUFFLED if entry.shuffle_labels else AWAY if entry.tested_on else HOME,
            # A user's own cohorts are of the task that their suite names.
            "task": (registered and registered.task) or entry.suite or "other",
            "suite": entry.suite or "",
            "training": entry.trained_on or name,
            "test": entry.tested_on or name,
        }
        for method in numbers.methods_on(name):
            scores = {m: numbers.scores(name, numbers.arm(method), m).mean for m in SCORES}
            genes = numbers.features_used(name, method).mean
            rows.append(facts | scores | {"method": label_of(numbers, method), "genes": genes})
    return Means(pd.DataFrame(rows))
