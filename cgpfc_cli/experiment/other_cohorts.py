"""Lining up the cohorts of a `validation` key with the one that trains."""

import logging
from dataclasses import replace

import numpy as np

from cgpfc_cli.data.fingerprints import Fingerprints
from cgpfc_cli.data.names import match_names
from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.cohort import Cohort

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
    known = Fingerprints.of(training.X)
    lined_up = [
        _lined_up(f"{name} to {other}", training, cohort, known)
        for other, cohort in zip(others, cut, strict=True)
    ]
    return replace(training, validation=tuple(lined_up))


def _lined_up(name: str, training: Cohort, other: Cohort, known: Fingerprints) -> Cohort:
    codes = {label.casefold(): code for code, label in enumerate(training.classes)}
    codes |= {label: code for code, label in enumerate(training.classes)}
    found = [codes.get(label, codes.get(label.casefold())) for label in other.classes]
    if None in found:
        raise InputError(
            f"{name}: the class {other.classes[found.index(None)]!r} is not among those of "
            f"training ({', '.join(training.classes)}). Name the classes alike."
        )
    is_new = ~known.recognise(other.X)
    if not is_new.any():
        raise InputError(f"{name}: every sample is also in training.")
    if not is_new.all():
        logger.info("%s: left out %d samples that are also in training.", name, (~is_new).sum())
    groups = None if other.groups is None else other.groups[is_new]
    y = np.array(found)[other.y[is_new]]
    return Cohort(other.X[is_new], y, groups, training.classes, training.features, other.steps)
