"""A config's data set, loaded and in the form that tasks take."""

import hashlib
import logging
from dataclasses import dataclass
from typing import Self

import numpy as np

from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.config import DatasetEntry
from cgpfc_cli.folds import class_sizes
from cgpfc_cli.preprocessing.library_size import log_cpm

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Cohort:
    X: np.ndarray
    y: np.ndarray  # positions in `classes`
    groups: np.ndarray | None  # codes
    classes: list[str]
    features: list[str]
    is_log_cpm: bool
    checksum: str  # of X, y and groups

    @classmethod
    def of(cls, data: Dataset, entry: DatasetEntry) -> Self:
        if data.y is None:
            raise InputError(f"{entry.source}: {data.label_advice}")
        X = np.ascontiguousarray(data.X.to_numpy())
        is_log_cpm = entry.normalise == "log-cpm" or (entry.normalise == "auto" and data.is_counts)
        if is_log_cpm:
            if np.any(X < 0):
                raise InputError(f"{entry.source} has negative values, so log-CPM does not apply.")
            # Each sample alone decides its own values, so this may come before the split.
            X = np.ascontiguousarray(log_cpm(X))
            logger.info("%s: counts are taken as log-CPM (see `normalise`).", entry.name)
        classes, y = np.unique(data.y.to_numpy(str), return_inverse=True)
        groups = None if data.groups is None else data.groups.factorize()[0]
        _check_classes(entry.source, classes.tolist(), y, groups)
        digest = hashlib.sha256(
            repr((X.shape, y.tolist(), groups is None or groups.tolist())).encode()
        )
        digest.update(X.data)
        features = data.X.columns.tolist()
        return cls(X, y, groups, classes.tolist(), features, is_log_cpm, digest.hexdigest())


def _check_classes(
    source: str, classes: list[str], y: np.ndarray, groups: np.ndarray | None
) -> None:
    if len(classes) < 2:
        raise InputError(f"{source} has only one class, {classes[0]!r}. Is --label right?")
    lone = [name for name, size in zip(classes, class_sizes(y, groups), strict=True) if size < 2]
    if lone:
        raise InputError(
            f"{source}: only one {'sample' if groups is None else 'group'} has the class "
            f"{', '.join(map(repr, lone[:5]))}{' and others' if lone[5:] else ''}, so it cannot be "
            "both learnt and tested. Merge or remove such classes, or choose another --label"
            f"{'' if groups is None else ' or --groups'}."
        )
