"""The model that an analysis hands over, fitted on all samples, and its files."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cgpfc_cli.analysis.model_file import SavedModel
from cgpfc_cli.analysis.prediction import class_aucs
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.fingerprints import Fingerprints
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.methods.formula_classifier.classifier import FormulaClassifier
from cgpfc_cli.methods.formula_classifier.model import FormulaModel


def final_model(data: Dataset, cohort: Cohort, settings: dict[str, Any]) -> SavedModel:
    X = pd.DataFrame(cohort.X, data.X.index, data.X.columns, copy=False)
    fitted = FormulaClassifier(**settings, random_state=0).fit(X, data.y, cohort.groups).model_
    measured = data.X.to_numpy()
    model = _from_measurements(fitted, cohort, measured)
    inputs = model.judge(measured).reading.inputs
    effects = {
        name: np.nan_to_num(class_aucs(values, cohort.y, len(model.classes)), nan=0.5).tolist()
        for name, values in zip(model.features, inputs.T, strict=True)
    }
    return SavedModel(model, effects, Fingerprints.of(measured))


def model_files(saved: SavedModel) -> dict[str, str]:
    return {
        "model.json": saved.to_json(),
        "model.py": saved.to_python(),
        "model.tex": saved.model.to_latex() + "\n",
    }


def _from_measurements(model: FormulaModel, cohort: Cohort, measured: np.ndarray) -> FormulaModel:
    """The model, with the steps that made the cohort's values put before its own."""
    training, steps = model.reference, cohort.steps
    if cohort.is_log_cpm and training.ranges:
        reads = np.nansum(measured, axis=0)
        shares = [float(f"{share:.3g}") for share in reads / (reads.sum() or 1)]
        training = training._replace(ranges=training.ranges._replace(reads=shares))
    elif cohort.is_log_cpm:
        # Log-CPM changes no rank, and without it new samples need not be counts.
        steps = tuple(step for step in steps if step.name != "log-cpm")
        training = training._replace(ranks=training.ranks and training.ranks._replace(quantiles=[]))
    return replace(model, training=training, steps=(*steps, *model.steps))
