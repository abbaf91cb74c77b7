"""A config's splits, for methods that run outside it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from cgpfc_cli.experiment.config_file import load_config
from cgpfc_cli.experiment.experiment import load_cohorts
from cgpfc_cli.experiment.parts import Parts
from cgpfc_cli.experiment.splits import splits


class Fold(NamedTuple):
    """The values are those that a config's methods receive."""

    dataset: str  # these three are its key in scores.csv
    seed: int
    fold: int
    train: np.ndarray  # positions among the data set's samples
    test: np.ndarray
    X_train: pd.DataFrame
    y_train: np.ndarray
    X_test: pd.DataFrame
    y_test: np.ndarray
    groups: np.ndarray | None  # of the training samples
    random_state: int  # what its methods and classifiers are seeded with


def load_splits(
    config: str | Path, dataset: str | None = None, seeds: int | range | None = None
) -> Iterator[Fold]:
    """Every fold of a YAML file or built-in config, or of one data set and some seeds."""
    asked = load_config(config).narrowed(seeds, [dataset] if dataset else ())
    cohorts = load_cohorts(asked)
    for entry in asked.datasets:
        cohort, at = cohorts[entry.name], entry.test_position
        classes, names = np.array(cohort.classes), pd.Index(cohort.features)
        matrices = {one.checksum: one.X for one in (cohort, *cohort.validation)}
        for seed in asked.seed_range(entry):
            for split in splits(cohort, entry, asked.protocol_of(entry), seed):
                parts, train, test = Parts(matrices, split), split.train, split.tests[at]
                yield Fold(
                    *(entry.name, seed, split.fold, train.rows, test.rows),
                    X_train=pd.DataFrame(parts.train, columns=names[parts.features]),
                    y_train=classes[train.y],
                    X_test=pd.DataFrame(parts.tests[at], columns=names[parts.features]),
                    y_test=classes[test.y],
                    groups=train.groups,
                    random_state=split.random_state(seed),
                )
