"""One split: which samples train and test, and their values as methods receive them."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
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

    @property
    def alters_values(self) -> bool:
        """Besides filling gaps."""
        return bool(self.keep_top or self.standardise)

    def random_state(self, seed: int) -> int:
        """The same for every method, so that a method's name and company change nothing."""
        return _mixed(seed, self.fold)


@lru_cache(maxsize=16)
def _mixed(*numbers: int) -> int:
    return int(np.random.SeedSequence(numbers).generate_state(1)[0])


class _Prepared(NamedTuple):
    features: np.ndarray
    train: np.ndarray
    tests: list[np.ndarray]


class Parts:
    """Imputation, `keep_top` and `standardise` are all fitted here, on the training part."""

    def __init__(self, matrices: Matrices, split: Split) -> None:
        self.matrices, self.split = matrices, split
        self._measured = [
            np.asarray(matrices[samples.matrix])[samples.rows]
            for samples in (split.train, *split.tests)
        ]
        self.latest: dict[str, tuple[Any, Any]] = {}  # what the next step may well need again

    @property
    def train(self) -> np.ndarray:
        return self._prepared.train

    @property
    def tests(self) -> list[np.ndarray]:
        return self._prepared.tests

    @property
    def features(self) -> np.ndarray:
        """The data set's column behind each here."""
        n_columns = self._measured[0].shape[1]
        return self._prepared.features if self.split.keep_top else np.arange(n_columns)

    def take(self, features: list[int], test: int) -> tuple[np.ndarray, np.ndarray]:
        """Both parts, for these columns of the data set."""
        columns = np.searchsorted(self.features, features)
        return self.train.take(columns, axis=1), self.tests[test].take(columns, axis=1)

    def unfilled(self, test: int | None) -> np.ndarray:
        """A test part, or else the training part, with its missing cells left missing."""
        measured = self._measured[0 if test is None else test + 1]
        if not self.split.alters_values:
            return measured
        values = self.train if test is None else self.tests[test]
        return np.where(np.isnan(measured.take(self.features, axis=1)), np.nan, values)

    def derived(self, function: PerSample) -> np.ndarray | None:
        """`function` of the training part, if the matrices hold it already."""
        whole = self.matrices.get(derived_key(self.split.train.matrix, function))
        return None if whole is None or self.split.alters_values else whole[self.split.train.rows]

    @cached_property
    def _prepared(self) -> _Prepared:
        """Not made for a task whose methods all treat gaps their own way."""
        (train, *tests), split = self._measured, self.split
        features = np.arange(train.shape[1])

        def add(step: Step) -> None:
            nonlocal train, tests
            train, *tests = (apply_steps([step], values) for values in (train, *tests))

        if any(not is_surely_finite(values) for values in self._measured):
            add(Step.fit("fill-medians", train))
        if split.keep_top:
            features = np.sort(top_by_f(train, split.train.y, split.keep_top))
            add(Step("columns", {"columns": features}))
        if split.standardise:
            add(Step.fit("standardise", train))
        return _Prepared(features, train, tests)
