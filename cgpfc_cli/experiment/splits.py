"""How a protocol divides the samples."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.config import DatasetEntry, Protocol
from cgpfc_cli.experiment.relabelling import relabelled
from cgpfc_cli.folds import class_sizes, stratified_folds


class Split(NamedTuple):
    """All that decides what a method sees, apart from the matrix."""

    seed: int  # of the split itself, which a fixed split does not take from the run
    fold: int
    held_out: np.ndarray  # a mask
    y: np.ndarray
    groups: np.ndarray | None
    keep_top: int | None
    standardise: bool


def n_folds(cohort: Cohort, protocol: Protocol) -> int:
    """The protocol's folds, or fewer if a class could not be in each."""
    if protocol.kind == "holdout":
        return 1
    return min(protocol.folds, int(class_sizes(cohort.y, cohort.groups).min()))


def splits(cohort: Cohort, entry: DatasetEntry, protocol: Protocol, seed: int) -> Iterator[Split]:
    seed = 0 if protocol.fixed_split else seed
    rng, groups = np.random.default_rng(seed), cohort.groups
    y = relabelled(cohort.y, groups, None, seed) if entry.shuffle_labels else cohort.y
    if protocol.kind == "holdout":
        masks = [_holdout(y, groups, protocol.test_size, rng)]
    else:
        masks = stratified_folds(y, n_folds(cohort, protocol), groups, seed)
    for fold, held_out in enumerate(masks):
        yield Split(seed, fold, held_out, y, groups, entry.keep_top, entry.standardise)


def _holdout(
    y: np.ndarray, groups: np.ndarray | None, share: float, rng: np.random.Generator
) -> np.ndarray:
    """That share of each class's samples or groups, rounded, but neither none nor all."""
    units = np.arange(len(y)) if groups is None else groups
    names, first = np.unique(units, return_index=True)
    held_out = np.zeros(len(y), dtype=bool)
    for code in np.unique(y[first]):
        members = rng.permutation(names[y[first] == code])
        count = min(max(int(share * len(members) + 0.5), 1), len(members) - 1)
        held_out |= np.isin(units, members[:count])
    return held_out
