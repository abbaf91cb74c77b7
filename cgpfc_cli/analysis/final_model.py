"""The model that an analysis hands over, fitted on all samples, and its files."""

from typing import Any

import pandas as pd

from cgpfc_cli.analysis.model_file import SavedModel
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.methods.formula_classifier.classifier import FormulaClassifier


def final_model(data: Dataset, cohort: Cohort, settings: dict[str, Any]) -> SavedModel:
    X = pd.DataFrame(cohort.X, data.X.index, data.X.columns, copy=False)
    model = FormulaClassifier(**settings, random_state=0).fit(X, data.y, cohort.groups).model_
    counts = data.X.to_numpy() if cohort.is_log_cpm else None
    return SavedModel.of(model, cohort.X, cohort.features, counts, cohort.y)


def model_files(saved: SavedModel) -> dict[str, str]:
    return {
        "model.json": saved.to_json(),
        "model.py": saved.to_python(),
        "model.tex": saved.model.to_latex() + "\n",
    }
