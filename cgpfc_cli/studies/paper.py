"""A paper's published tables, and a run's numbers under the paper's names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.statistics import Runs


@cache
def _read(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path)
    return table.set_index([key for key in ("dataset", "method", "classifier") if key in table])


class Paper(NamedTuple):
    folder: Path  # of its tables, as transcribed

    def table(self, name: str) -> pd.DataFrame:
        """Indexed by data set, and by method and classifier where it has them."""
        return _read(self.folder / f"{name}.csv")

    @property
    def datasets(self) -> list[str]:
        return list(self.table("datasets").index)


class Pair(NamedTuple):
    """A published cell, by the paper's names, and our runs of it."""

    dataset: str
    method: str
    classifier: str
    published: float
    ours: Runs

    @property
    def difference(self) -> float:
        return self.ours.mean - self.published

    @property
    def cell(self) -> str:
        return " / ".join(filter(None, self[:3]))


@dataclass(frozen=True)
class Reading:
    """The entries of a run that stand for the paper's data sets and methods."""

    paper: Paper
    numbers: Numbers
    renamed: Mapping[str, str] = field(default_factory=dict)  # the others have the paper's names

    def name(self, in_paper: str) -> str:
        return self.renamed.get(in_paper, in_paper)

    def scores(
        self, dataset: str, method: str, classifier: str, feature_set: str = "constructed"
    ) -> Runs:
        """Accuracy. A method with no choice of feature sets has its own."""
        arm = self.numbers.arm(self.name(method), feature_set)
        return self.numbers.scores(self.name(dataset), arm and arm._replace(classifier=classifier))

    def accuracies(self) -> list[Pair]:
        """Each published accuracy that ran, in percent."""
        return [
            Pair(dataset, method, classifier, mean, ours)
            for (dataset, method, classifier), mean in self.paper.table("accuracy")["mean"].items()
            if (ours := self.scores(dataset, method, classifier))
        ]
