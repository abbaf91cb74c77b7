"""A saved model, applied to a file of new samples."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cgpfc_cli.analysis.model_file import SavedModel, class_aucs
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.loading import load_samples
from cgpfc_cli.errors import InputError
from cgpfc_cli.preprocessing.library_size import log_cpm

MOST_READS_LACKING = 0.01  # shifts a log2-CPM by 0.015 at most
MOST_OUT_OF_RANGE = 0.75  # of the cells; new samples on the same scale have about 2 / n
FEWEST_CELLS_JUDGED = 10

logger = logging.getLogger(__name__)


class Predictions(NamedTuple):
    """`table` has a row for each sample: `sample`, `prediction`, `p_<class>`... and `reason`.

    A sample that cannot be judged has NaN in all but `sample` and `reason`; the others' reason
    is empty. `notes` are sentences on the file as a whole, such as what lacking genes cost.
    """

    table: pd.DataFrame
    notes: list[str]


def read_samples(saved: SavedModel, file: str, options: dict[str, Any]) -> Dataset:
    """New samples, with their genes spelt as the model's. `options` are `load_dataset`'s."""
    return load_samples(file, list(saved.preprocessing.training_features), **options)


def apply_model(
    saved: SavedModel, data: Dataset, adapt: bool = False, force: bool = False
) -> Predictions:
    """Judge each sample of `data`. Raises `InputError` if the model cannot apply to its genes."""
    model = saved.model
    X = _model_input(saved, data.X, force)
    notes = ["This model cannot adapt."] if adapt else []
    if incomplete := data.X.index[np.isnan(X).any(axis=1)].tolist():
        notes.append(f"Training medians stand in for missing values of {_listed(incomplete)}.")
    probabilities = model.predict_proba(X)
    table = pd.DataFrame(probabilities, columns=[f"p_{name}" for name in model.classes])
    table.insert(0, "prediction", [model.classes[best] for best in probabilities.argmax(axis=1)])
    blank = np.isnan(X).all(axis=1) & bool(model.features)
    table.loc[blank] = np.nan
    table.insert(0, "sample", data.X.index)
    table["reason"] = np.where(blank, "None of the model's genes has a value.", "")
    return Predictions(table, notes)


def in_training(saved: SavedModel, data: Dataset) -> np.ndarray | None:
    """A mask of the samples that the model was trained on; None if the model cannot tell."""
    if saved.preprocessing.fingerprints is None:
        return None
    X = data.X.reindex(columns=list(saved.preprocessing.training_features)).to_numpy()
    return saved.preprocessing.fingerprints.recognise(X)


def gene_effects(saved: SavedModel, data: Dataset, positive: str) -> pd.DataFrame:
    """For each gene of the panel, its AUC for class `positive`: in `training`, and `here`.

    Above 0.5, the gene is higher in that class. NaN where `data` lacks the gene, or the model
    holds no effects. `data.y` must spell the classes as the model does.
    """
    assert data.y is not None
    genes, effects = saved.model.features, saved.preprocessing.effects
    values = data.X.reindex(columns=genes).to_numpy()
    y, code = (data.y == positive).to_numpy(int), saved.model.classes.index(positive)
    columns = {
        "training": [effects[gene][code] if effects else np.nan for gene in genes],
        "here": [class_aucs(column, y, 2)[1] for column in values.T],
    }
    return pd.DataFrame(columns, pd.Index(genes, name="gene"))


def predict_file(model_path: Path, file: str, options: dict[str, Any], force: bool) -> pd.DataFrame:
    saved = SavedModel.load(model_path)
    data = read_samples(saved, file, options)
    for note in data.notes:
        logger.info("%s: %s", data.name, note)
    try:
        table, notes = apply_model(saved, data, force=force)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    for note in notes:
        logger.info("%s", note)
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
