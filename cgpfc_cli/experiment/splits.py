"""Protocols: each yields the samples to train on, and those to test on."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.entries import DatasetEntry, Protocol
from cgpfc_cli.experiment.parts import Samples, Split
from cgpfc_cli.experiment.relabelling import relabelled
from cgpfc_cli.folds import class_sizes, stratified_folds

Division = tuple[Samples, tuple[Samples, ...]]


def splits(cohort: Cohort, entry: DatasetEntry, protocol: Protocol, seed: int) -> Iterator[Split]:
    seed = 0 if protocol.fixed_split else seed
    samples = _all_samples(cohort)
    if entry.shuffle_labels:
        samples = samples._replace(y=relabelled(cohort.y, cohort.groups, cohort.batches, seed))
    for fold, (train, tests) in enumerate(
        PROTOCOLS[protocol.kind](cohort, samples, protocol, seed)
    ):
        yield Split(
            seed, fold, train, tests, len(cohort.classes), entry.keep_top, entry.standardise
        )


def _all_samples(cohort: Cohort) -> Samples:
    return Samples(cohort.checksum, np.arange(len(cohort.y)), cohort.y, cohort.groups)


def _cross_validation(
    cohort: Cohort, samples: Samples, protocol: Protocol, seed: int
) -> Iterator[Division]:
    """The protocol's folds, or fewer if a class could not be in each."""
    n_folds = min(protocol.folds, int(class_sizes(cohort.y, cohort.groups).min()))
    yield from map(samples.divided, stratified_folds(samples.y, n_folds, samples.groups, seed))


def _holdout(cohort: Cohort, samples: Samples, protocol: Protocol, seed: int) -> Iterator[Division]:
    """That share of each class's samples or groups, rounded, but neither none nor all."""
    rng, y = np.random.default_rng(seed), samples.y
    units = samples.rows if samples.groups is None else samples.groups
    names, first = np.unique(units, return_index=True)
    held_out = np.zeros(len(y), dtype=bool)
    for code in np.unique(y[first]):
        members = rng.permutation(names[y[first] == code])
        count = min(max(int(protocol.test_size * len(members) + 0.5), 1), len(members) - 1)
        held_out |= np.isin(units, members[:count])
    yield samples.divided(held_out)


def _by_batch(cohort: Cohort, samples: Samples, protocol: Protocol, seed: int) -> list[Division]:
    """A patient of the held-out batch leaves training. A batch that takes a class with it stays."""
    if cohort.batches is None:
        raise InputError("leave-one-batch-out needs the data set's `batch`.")
    units = samples.rows if samples.groups is None else samples.groups
    divisions: list[Division] = []
    for held_out in (cohort.batches == batch for batch in np.unique(cohort.batches)):
        train = samples.where(~np.isin(units, units[held_out]))
        if len(np.unique(train.y)) == len(cohort.classes):
            divisions.append((train, (samples.where(held_out),)))
    if not divisions:
        raise InputError("No batch can be left out: each holds all the samples of some class.")
    return divisions


def _validation(
    cohort: Cohort, samples: Samples, protocol: Protocol, seed: int
) -> Iterator[Division]:
    yield samples, tuple(map(_all_samples, cohort.validation))


PROTOCOLS: dict[str, Callable[[Cohort, Samples, Protocol, int], Iterable[Division]]] = {
    "cross-validation": _cross_validation,
    "holdout": _holdout,
    "leave-one-batch-out": _by_batch,
    "validation": _validation,
}
