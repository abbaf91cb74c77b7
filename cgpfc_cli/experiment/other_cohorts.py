"""Lining up the cohorts of a `validation` key with the one that trains."""

import logging
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from cgpfc_cli.data.names import match_names
from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.cohort import Cohort

COMPARED_FEATURES = (50, 2000)  # with fewer, different samples can have the same ranks
SAME_SAMPLE = 0.1  # of the usual distance from a training sample to the nearest other one

logger = logging.getLogger(__name__)


def with_validation(name: str, training: Cohort, others: dict[str, Cohort]) -> Cohort:
    """`training` and the others, on the features that all of them have."""
    names = sorted(training.features)  # so that cohorts which validate each other share matrices
    places = [match_names(names, cohort.features) for cohort in (training, *others.values())]
    shared = [at for at in range(len(names)) if all(at in columns for columns in places)]
    features = [names[at] for at in shared]
    if not features:
        raise InputError(
            f"{name} and {', '.join(others)} have no feature in common. If they name probes, give "
            "each a `gene_map`."
        )
    training, *cut = (
        replace(cohort, X=cohort.X.take([columns[at] for at in shared], axis=1), features=features)
        for cohort, columns in zip((training, *others.values()), places, strict=True)
    )
    lined_up = [_lined_up(f"{name} to {n}", training, c) for n, c in zip(others, cut, strict=True)]
    return replace(training, validation=tuple(lined_up))


def _lined_up(name: str, training: Cohort, other: Cohort) -> Cohort:
    codes = {label.casefold(): code for code, label in enumerate(training.classes)}
    codes |= {label: code for code, label in enumerate(training.classes)}
    found = [codes.get(label, codes.get(label.casefold())) for label in other.classes]
    if None in found:
        raise InputError(
            f"{name}: the class {other.classes[found.index(None)]!r} is not among those of "
            f"training ({', '.join(training.classes)}). Name the classes alike."
        )
    is_new = ~_seen_in_training(other.X, training.X)
    if not is_new.any():
        raise InputError(f"{name}: every sample is also in training.")
    if not is_new.all():
        logger.info("%s: left out %d samples that are also in training.", name, (~is_new).sum())
    groups = None if other.groups is None else other.groups[is_new]
    y = np.array(found)[other.y[is_new]]
    return Cohort(other.X[is_new], y, groups, training.classes, training.features, other.steps)


def _seen_in_training(X: np.ndarray, training: np.ndarray) -> np.ndarray:
    """By ranks within a sample, which survive a change of scale."""
    fewest, most = COMPARED_FEATURES
    new, old = (np.nan_to_num(x[:, :: X.shape[1] // most + 1]) for x in (X, training))
    if X.shape[1] < fewest:  # exact copies, unless the training shows that samples repeat by chance
        is_telling = len(np.unique(old, axis=0)) > 0.9 * len(old)
        return is_telling & (cdist(new, old).min(axis=1) == 0)
    new, old = rankdata(new, axis=1), rankdata(old, axis=1)
    usual = np.median(np.partition(cdist(old, old), 1)[:, 1])
    return cdist(new, old).min(axis=1) <= SAME_SAMPLE * usual
