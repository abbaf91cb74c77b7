"""One split: which samples train and test, and their values as methods receive them."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from cgpfc_cli.matrices import is_surely_finite
from cgpfc_cli.preprocessing.steps import Step, apply_steps
from cgpfc_cli.relevance.anova import top_by_f

Matrices = Mapping[str, np.ndarray]  # by their cohorts' checksums, or by `derived_key`
PerSample = Callable[[np.ndarray], np.ndarray]  # treats each row alone


def derived_key(matrix: str, function: PerSample) -> str:
    return f"{matrix}/{function.__module__}.{function.__qualname__}"


class Samples(NamedTuple):
    matrix: str
    rows: np.ndarray
    y: np.ndarray
    groups: np.ndarray | None

    def where(self, mask: np.ndarray) -> Self:
        groups = None if self.groups is None else self.groups[mask]
        return self._replace(rows=self.rows[mask], y=self.y[mask], groups=groups)

    def divided(self, held_out: np.ndarray) -> tuple[Self, tuple[Self]]:
        return self.where(~held_out), (self.where(held_out),)


class Split(NamedTuple):
    """All that decides what a method sees, apart from the matrices."""

    seed: int  # of the split itself, which a fixed split does not take from the run
    fold: int
    train: Samples
    tests: tuple[Samples, ...]  # one, or one for each validation cohort
    n_classes: int
    keep_top: int | None
    standardise: bool

    @property
    def held_out(self) -> np.ndarray:
        """The rows of the first test."""
        return self.tests[0].rows

    @property
    def matrices(self) -> set[str]:
        return {samples.matrix for samples in (self.train, *self.tests)}

    def random_state(self, seed: int) -> int:
        """The same for every method, so that a method's name and company change nothing."""
        return int(np.random.SeedSequence([seed, self.fold]).generate_state(1)[0])


class Parts:
    """Imputation, `keep_top` and `standardise` are all fitted here, on the training part."""

    def __init__(self, matrices: Matrices, split: Split) -> None:
        self.matrices, self.split = matrices, split
        self.train, *tests = (
            np.asarray(matrices[samples.matrix])[samples.rows]
            for samples in (split.train, *split.tests)
        )
        self.steps: list[Step] = []
        self.features = np.arange(self.train.shape[1])  # the data set's column behind each here
        self._gaps = [_gaps(values) for values in (self.train, *tests)]
        if any(gaps is not None for gaps in self._gaps):
            self._add(Step.fit("fill-medians", self.train))
        if split.keep_top:
            self.features = np.sort(top_by_f(self.train, split.train.y, split.keep_top))
            self._add(Step("columns", {"columns": self.features}))
        if split.standardise:
            self._add(Step.fit("standardise", self.train))
        self.tests = [apply_steps(self.steps, values) for values in tests]
        self.latest: dict[str, tuple[Any, Any]] = {}  # what the next step may well need again

    def take(self, features: list[int], test: int) -> tuple[np.ndarray, np.ndarray]:
        """Both parts, for these columns of the data set."""
        columns = np.searchsorted(self.features, features)
        return self.train.take(columns, axis=1), self.tests[test].take(columns, axis=1)

    def unfilled(self, test: int | None) -> np.ndarray:
        """A test part, or else the training part, with its missing cells missing again."""
        values = self.train if test is None else self.tests[test]
        gaps = self._gaps[0 if test is None else test + 1]
        return values if gaps is None else np.where(gaps[:, self.features], np.nan, values)

    def derived(self, function: PerSample) -> np.ndarray | None:
        """`function` of the training part, if the matrices hold it already."""
        whole = self.matrices.get(derived_key(self.split.train.matrix, function))
        return None if whole is None or self.steps else whole[self.split.train.rows]

    def _add(self, step: Step) -> None:
        self.steps.append(step)
        self.train = apply_steps([step], self.train)


def _gaps(values: np.ndarray) -> np.ndarray | None:
    """A mask of the missing cells, if there are any."""
    return None if is_surely_finite(values) or not (gaps := np.isnan(values)).any() else gaps
