"""A config's data set, loaded and in the form that tasks take."""

import hashlib
import logging
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from cgpfc_cli.data.batches import batch_codes
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.loading import load_dataset
from cgpfc_cli.data.ordering import in_value_order
from cgpfc_cli.data.shared_genes import on_genes_of
from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.entries import Source
from cgpfc_cli.folds import class_sizes
from cgpfc_cli.preprocessing.steps import Step, apply_steps

logger = logging.getLogger(__name__)


def read(entry: Source) -> Dataset:
    data = load_dataset(entry.source, **entry.read_options)
    if entry.genes_of:
        data = on_genes_of(data, read(entry.genes_of))
    for note in data.notes:
        logger.info("%s: %s", entry.name, note)
    return in_value_order(data) if entry.sort_samples else data


@dataclass(frozen=True, eq=False)
class Cohort:
    X: np.ndarray  # after `steps`
    y: np.ndarray  # positions in `classes`
    groups: np.ndarray | None  # codes
    classes: list[str]
    features: list[str]
    steps: tuple[Step, ...] = ()  # each treats a sample alone, so they may come before the split
    batches: np.ndarray | None = None  # codes
    validation: tuple["Cohort", ...] = ()  # with the same features and classes

    @classmethod
    def of(cls, data: Dataset, entry: Source) -> Self:
        if data.y is None:
            raise InputError(f"{entry.source}: {data.label_advice}")
        X, names = data.X.to_numpy(), []
        if data.missing_is_low or data.missing_is_high:
            names.append("fill-low" if data.missing_is_low else "fill-high")
        if entry.normalise == "log-cpm" or (entry.normalise == "auto" and data.is_counts):
            if np.any(X < 0):
                raise InputError(f"{entry.source} has negative values, so log-CPM does not apply.")
            names.append("log-cpm")
        steps = tuple(Step.fit(name, X) for name in names)
        X = np.ascontiguousarray(apply_steps(steps, np.ascontiguousarray(X)))
        classes, y = np.unique(data.y.to_numpy(str), return_inverse=True)
        groups = None if data.groups is None else data.groups.factorize()[0]
        batches = batch_codes(data, entry.batch_fields) if entry.batch_fields else None
        return cls(X, y, groups, classes.tolist(), data.X.columns.tolist(), steps, batches)

    @property
    def is_log_cpm(self) -> bool:
        return any(step.name == "log-cpm" for step in self.steps)

    @cached_property
    def checksum(self) -> str:
        """Of the values, labels and groups."""
        groups = self.groups is None or self.groups.tolist()
        digest = hashlib.sha256(repr((self.X.shape, self.y.tolist(), groups)).encode())
        digest.update(self.X.data)
        return digest.hexdigest()

    def require_learnable(self, source: str) -> None:
        classes, groups = self.classes, self.groups
        if len(classes) < 2:
            raise InputError(f"{source} has only one class, {classes[0]!r}. Is --label right?")
        sizes = zip(classes, class_sizes(self.y, groups), strict=True)
        if not (lone := [name for name, size in sizes if size < 2]):
            return
        named = f"{', '.join(map(repr, lone[:5]))}{' and others' if lone[5:] else ''}"
        if groups is None:
            raise InputError(
                f"{source}: only one sample has the class {named}, so it cannot be both learnt "
                "and tested. Merge or remove such classes, or choose another --label."
            )
        raise InputError(
            f"{source}: only one group has the class {named}. A model could score by recognising "
            "that one patient or cell line, so no test can show that it knows the class. Add "
            "subjects, merge or remove such classes, or choose another --label or --groups."
        )
