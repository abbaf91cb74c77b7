"""A saved model, scored on labelled samples that it was not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from cgpfc_cli.analysis.model_file import SavedModel
from cgpfc_cli.analysis.prediction import apply_model, gene_effects, in_training, read_samples
from cgpfc_cli.analysis.validation_terms import Terms, check_cohort
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.fingerprints import Fingerprints
from cgpfc_cli.data.subjects import with_subjects
from cgpfc_cli.experiment.intervals import (
    Estimate,
    auc,
    balanced_accuracy,
    intervals,
    predictive_value,
    proportion,
)
from cgpfc_cli.files import read_csv

SCORED, DECLINED, IN_TRAINING, NO_CLASS = "scored", "declined", "in training", "no class"


@dataclass(frozen=True)
class Validation:
    """`samples` has a row for each of the cohort's. The arrays are of the scored ones."""

    name: str
    classes: list[str]
    positive: str | None
    terms: Terms
    samples: pd.DataFrame
    effects: dict[str, pd.DataFrame]  # by class, as `gene_effects` gives them
    overlap_checked: bool
    notes: list[str]

    def count(self, status: str) -> int:
        return int((self.samples["status"] == status).sum())

    @cached_property
    def scored(self) -> pd.DataFrame:
        return self.samples[self.samples["status"] == SCORED]

    @cached_property
    def y(self) -> np.ndarray:
        return pd.Index(self.classes).get_indexer(self.scored["class"])

    @cached_property
    def predicted(self) -> np.ndarray:
        return pd.Index(self.classes).get_indexer(self.scored["prediction"])

    @cached_property
    def patients(self) -> np.ndarray:
        return self.scored["patient"].factorize()[0]

    @cached_property
    def probabilities(self) -> np.ndarray:
        return self.scored[[f"p_{name}" for name in self.classes]].to_numpy(float)

    @property
    def shown_classes(self) -> list[str]:
        """Those to set against the rest: of two classes, one says it all."""
        return [self.positive] if self.positive and len(self.classes) == 2 else self.classes

    @property
    def prevalence(self) -> float:
        """Of the positive class: the user's, or else its share of the scored samples."""
        return self.terms.prevalence or (self.scored["class"] == self.positive).mean()

    @cached_property
    def main_effects(self) -> pd.DataFrame:
        """A row a gene: the `class` that it marked best, and its AUC in `training` and `here`."""
        rows = pd.concat(self.effects[c].assign(**{"class": c}) for c in self.shown_classes)
        marked = (rows["training"].fillna(rows["here"]) - 0.5).abs().fillna(0).to_numpy()
        best = rows.iloc[np.argsort(-marked, kind="stable")]
        best = best[~best.index.duplicated()]
        return best.sort_values(["class", "training", "here"], ascending=[True, False, False])

    @property
    def confusion(self) -> pd.DataFrame:
        """True classes by predicted ones, and a last column of the declined samples."""
        tried = self._tried
        counts = np.zeros((len(self.classes), len(self.classes) + 1), dtype=int)
        codes = (pd.Index(self.classes).get_indexer(tried[c]) for c in ("class", "prediction"))
        np.add.at(counts, tuple(codes), 1)  # no prediction has the code -1
        return pd.DataFrame(counts, self.classes, [*self.classes, DECLINED])

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        overall = intervals(self.y, self.predicted, self.probabilities, self.patients)
        found = {name: overall[name] for name in ("roc_auc", "balanced_accuracy", "accuracy")}
        tried = self._tried
        found["balanced_accuracy_with_declined"] = balanced_accuracy(
            tried["class"].factorize()[0],
            (tried["class"] == tried["prediction"]).to_numpy(),
            tried["patient"].factorize()[0],
        )
        if self.positive:
            code, own = self.classes.index(self.positive), self.against_the_rest(self.positive)
            has, called, share = self.y == code, self.predicted == code, self.prevalence
            found |= {
                "sensitivity": own["sensitivity"],
                "specificity": own["specificity"],
                "positive_predictive_value": predictive_value(has, called, self.patients, share),
                "negative_predictive_value": predictive_value(
                    ~has, ~called, self.patients, 1 - share
                ),
            }
        return found

    def against_the_rest(self, name: str) -> dict[str, Estimate]:
        code = self.classes.index(name)
        has, called = self.y == code, self.predicted == code
        return {
            "roc_auc": auc(has, self.probabilities[:, code], self.patients),
            "sensitivity": proportion(called[has], self.patients[has]),
            "specificity": proportion(~called[~has], self.patients[~has]),
        }

    @property
    def _tried(self) -> pd.DataFrame:
        return self.samples[self.samples["status"].isin([SCORED, DECLINED])]


def validate(
    saved: SavedModel, cohort: Dataset, terms: Terms, folder: Path | None = None
) -> Validation:
    """`folder` is the model's, where a model without fingerprints may have left a trace."""
    classes = list(saved.model.classes)
    y, positive = check_cohort(classes, cohort, terms)
    chosen = [f"The classes were taken from {y.name!r}."] if cohort.y is None else []
    ids, cohort = cohort.X.index, with_subjects(replace(cohort, y=y))
    patients = ids.to_series() if cohort.groups is None else cohort.groups
    seen = in_training(saved, cohort)
    if seen is None and folder:
        seen = _in_training_file(saved, cohort, folder)
    status = pd.Series(np.where(y == "", NO_CLASS, SCORED), ids, object)
    if seen is not None:
        status[patients.isin(patients[seen])] = IN_TRAINING
    new = (status == SCORED).to_numpy()

    table = pd.DataFrame(columns=["prediction", *(f"p_{name}" for name in classes), "reason"])
    notes, effects = [*chosen, *(note for note in cohort.notes if note != cohort.label_advice)], {}
    if new.any():
        tried = replace(cohort, X=cohort.X[new], y=y[new], groups=None, fields=pd.DataFrame())
        # The labels show a shift that the model cannot notice.
        table, model_notes = apply_model(saved, tried, terms.adaptation, same_scale=True)
        table, notes = table.set_index("sample"), notes + model_notes
        status[table.index[table["prediction"].isna()]] = DECLINED
        if positive and terms.threshold is not None:
            table["prediction"] = _at_threshold(table, classes, positive, terms.threshold)
        effects = gene_effects(saved, tried)
    facts = {"patient": patients, "class": y, "status": status}
    samples = pd.DataFrame(facts).join(table).rename_axis("sample").reset_index()
    is_checked = seen is not None
    return Validation(cohort.name, classes, positive, terms, samples, effects, is_checked, notes)


def _at_threshold(
    table: pd.DataFrame, classes: Sequence[str], positive: str, threshold: float
) -> pd.Series:
    """The positive class from the threshold up, and below it the likeliest of the others."""
    judged, others = table.dropna(subset="prediction"), [c for c in classes if c != positive]
    likeliest = judged[[f"p_{name}" for name in others]].set_axis(others, axis=1).idxmax(axis=1)
    return likeliest.where(judged[f"p_{positive}"] < threshold, positive)


def _in_training_file(saved: SavedModel, cohort: Dataset, folder: Path) -> np.ndarray | None:
    """A model of format 1 remembers no samples, but its analysis names them and their file."""
    try:
        source = yaml.safe_load((folder / "config.yaml").read_bytes())["datasets"][0]["source"]
        ids = read_csv(folder / "predictions.csv", ["sample"])["sample"]
        file = folder / source
        training = read_samples(saved, str(file) if file.exists() else source, {}).X.loc[ids]
    except (OSError, ValueError, LookupError, TypeError, yaml.YAMLError):
        return None
    if not set(saved.model.features) <= set(training.columns):
        return None
    fingerprints = Fingerprints.of(training.to_numpy())
    return fingerprints.recognise(cohort.X.reindex(columns=training.columns).to_numpy())
