"""The numbers that a check expects: for each cell, one value for each seed.

A stability has no value for one seed, so its nth value is that of the first n seeds together.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.measures import MEASURES
from cgpfc_cli.files import csv_text, read_csv, write_file
from cgpfc_cli.report.completeness import SCHEMAS, threshold_of
from cgpfc_cli.report.numbers import SCALES, Numbers
from cgpfc_cli.report.statistics import Runs, pooled

STABILITY = ("jaccard", "nogueira", "size")
_DECIMALS = 4


class Key(NamedTuple):
    """Parts that do not apply are empty."""

    dataset: str
    method: str
    feature_set: str
    classifier: str
    measure: str

    def __str__(self) -> str:
        return " / ".join(filter(None, self))


Values = dict[Key, np.ndarray]


def measured(numbers: Numbers) -> Values:
    """Every cell of a run. Stability is left out unless the seeds start at 0."""
    values = {
        key: runs.by_seed / SCALES.get(key.measure, 1)
        for dataset in numbers.datasets
        for method in numbers.methods_on(dataset)
        for key, runs in _cells(numbers, dataset, method)
        if runs
    }
    if not numbers.config.first_seed:
        values.update(_stabilities(numbers))
    return {key: by_seed.round(_DECIMALS) for key, by_seed in values.items()}


def _cells(numbers: Numbers, dataset: str, method: str) -> Iterator[tuple[Key, Runs]]:
    arms = numbers.arms[method]
    for arm in arms:
        for measure in MEASURES:
            yield Key(dataset, *arm, measure), numbers.scores(dataset, arm, measure)
    for feature_set in dict.fromkeys(arm.feature_set for arm in arms):
        sizes = [
            numbers.scores(dataset, a, "n_features") for a in arms if a.feature_set == feature_set
        ]
        yield Key(dataset, method, feature_set, "", "n_features"), pooled(sizes)
    for measure in SCHEMAS["fits"].measures:
        yield Key(dataset, method, "", "", measure), numbers.fits(dataset, method, measure)
    for measure in SCHEMAS["clusters"].measures:
        runs = numbers.clusters(dataset, threshold_of(numbers.methods[method]), measure)
        yield Key(dataset, method, "", "", measure), runs


def _stabilities(numbers: Numbers) -> Iterator[tuple[Key, np.ndarray]]:
    """A folder of format 1 has only the last value of each."""
    by_seed = dict(list(numbers.results.stability_by_seed.groupby(["dataset", "method"])))
    for row in numbers.results.stability.itertuples():
        for measure in STABILITY:
            values = np.full(numbers.seeds(row.dataset), np.nan)
            if (row.dataset, row.method) in by_seed:
                values[:] = by_seed[row.dataset, row.method][measure]
            values[-1] = getattr(row, measure)
            yield Key(row.dataset, row.method, "", "", measure), values


def read_expected(path: Path) -> Values:
    try:
        table = read_csv(path, [*Key._fields, "by_seed"])
        rows = table[[*Key._fields, "by_seed"]].itertuples(index=False)
        values = {Key(*key): np.array(text.split(), dtype=float) for *key, text in rows}
    except FileNotFoundError:
        raise RunError(f"{path} does not exist. `cgpfc run CONFIG --accept` writes it.") from None
    except (OSError, ValueError, KeyError) as error:
        raise RunError(f"{path} is damaged ({error}). Restore it, or delete it.") from error
    if len(values) < len(table):
        raise RunError(f"{path} lists a cell twice. Restore it, or delete it.")
    return values


def write_expected(path: Path, values: Values) -> None:
    rows = [[*key, " ".join(f"{v:.12g}" for v in by_seed)] for key, by_seed in values.items()]
    write_file(path, csv_text(pd.DataFrame(rows, columns=[*Key._fields, "by_seed"])))
