"""A saved model, applied to a file of new samples."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cgpfc_cli.analysis.model_file import SavedModel
from cgpfc_cli.data.loading import load_samples
from cgpfc_cli.errors import InputError
from cgpfc_cli.preprocessing.library_size import log_cpm

MOST_READS_LACKING = 0.01  # shifts a log2-CPM by 0.015 at most
MOST_OUT_OF_RANGE = 0.75  # of the cells; new samples on the same scale have about 2 / n
FEWEST_CELLS_JUDGED = 10

logger = logging.getLogger(__name__)


def predict_file(model_path: Path, file: str, options: dict[str, Any], force: bool) -> pd.DataFrame:
    """Each sample's most probable class, and the probability of each class."""
    saved = SavedModel.load(model_path)
    model = saved.model
    data = load_samples(file, list(saved.preprocessing.training_features), **options)
    for note in data.notes:
        logger.info("%s: %s", data.name, note)
    try:
        X = _model_input(saved, data.X, force)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    if incomplete := data.X.index[np.isnan(X).any(axis=1)].tolist():
        logger.info("Training medians stand in for missing values of %s.", _listed(incomplete))
    probabilities = model.predict_proba(X)
    table = pd.DataFrame(probabilities, columns=[f"p_{name}" for name in model.classes])
    table.insert(0, "prediction", [model.classes[best] for best in probabilities.argmax(axis=1)])
    if model.features:
        table.loc[np.isnan(X).all(axis=1)] = np.nan  # nothing to go by
    table.insert(0, "sample", data.X.index)
    return table


def _model_input(saved: SavedModel, table: pd.DataFrame, force: bool) -> np.ndarray:
    features, preprocessing = saved.model.features, saved.preprocessing
    if lacking := [name for name in features if name not in table.columns]:
        raise InputError(f"The model needs genes that this file lacks: {_listed(lacking, 100)}.")
    if preprocessing.normalise == "log-cpm":
        table = _normalised(table, preprocessing.training_features, force)
    X = table[features].to_numpy()
    low, high = np.reshape([preprocessing.ranges[name] for name in features], (-1, 2)).T
    n_cells, n_outside = np.count_nonzero(~np.isnan(X)), np.count_nonzero((low > X) | (high < X))
    if n_cells >= FEWEST_CELLS_JUDGED and n_outside > MOST_OUT_OF_RANGE * n_cells and not force:
        raise InputError(
            f"{n_outside / n_cells:.0%} of the model's genes' values lie outside their range in "
            "training, so they seem to be on another scale (logged, normalised, or from another "
            "platform). Prepare them as the training file was, or pass --force."
        )
    return X


def _normalised(table: pd.DataFrame, shares: dict[str, float | None], force: bool) -> pd.DataFrame:
    """Log-CPM over the genes of training, so that extra genes change no sample's total."""
    lacking = [name for name in shares if name not in table.columns]
    if (share := sum(shares[name] or 0 for name in lacking)) > MOST_READS_LACKING:
        raise InputError(
            f"The model takes counts per million, so it needs each sample's total. This file lacks "
            f"genes that held {share:.0%} of the reads in training: {_listed(lacking)}."
        )
    if lacking:
        logger.info("Totals leave out %s, with %.2g%% of the reads.", _listed(lacking), 100 * share)
    counts = table[[name for name in shares if name in table.columns]]
    values = counts.to_numpy()
    seems_logged = np.nanmax(values) < 30 and np.any(values % 1 > 0)
    if np.any(values < 0) or (seems_logged and not force):
        raise InputError("The model takes raw counts, and these values seem to be logged already.")
    return pd.DataFrame(log_cpm(values), counts.index, counts.columns)


def _listed(names: Sequence[str], most: int = 10) -> str:
    more = f" and {len(names) - most:,} more" if names[most:] else ""
    return ", ".join(map(repr, names[:most])) + more
