"""A saved model, applied to new samples."""

import logging
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cgpfc_cli.analysis.model_file import SavedModel
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.loading import load_samples
from cgpfc_cli.errors import InputError
from cgpfc_cli.methods.formula_classifier.judging import FEWEST_RESCALED, Adapt, Judgement, quoted
from cgpfc_cli.methods.formula_classifier.model import FormulaModel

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
    return load_samples(file, saved.model.reference.genes, **options)


def apply_model(
    saved: SavedModel,
    data: Dataset,
    adapt: Adapt = False,
    force: bool = False,
    same_scale: bool = False,
) -> Predictions:
    """Judge each sample of `data`. Raises `InputError` if the model cannot apply to its genes."""
    model = saved.model
    judgement = model.judge(data.X, adapt, force, same_scale)
    table = pd.DataFrame(judgement.trusted, columns=[f"p_{name}" for name in model.classes])
    best = pd.Series([model.classes[code] for code in judgement.probabilities.argmax(axis=1)])
    table.insert(0, "prediction", best.where(table.notna().all(axis=1)))
    table.insert(0, "sample", data.X.index)
    table["reason"] = judgement.reasons
    notes = [*_gene_notes(model, data, judgement), *_sample_notes(judgement, adapt)]
    return Predictions(table, notes)


def predict_file(
    model_path: Path,
    file: str,
    options: dict[str, Any],
    adapt: Adapt,
    force: bool,
    same_scale: bool,
) -> pd.DataFrame:
    saved = SavedModel.load(model_path)
    data = read_samples(saved, file, options)
    for note in data.notes:
        logger.info("%s: %s", data.name, note)
    try:
        table, notes = apply_model(saved, data, adapt, force, same_scale)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    for note in notes:
        logger.info("%s", note)
    if table["prediction"].isna().all():
        may_adapt = len(table) >= FEWEST_RESCALED and not adapt and saved.model.reference.ranges
        advice = " If only their scale differs, try --adapt." if may_adapt else ""
        logger.warning("No sample could be judged.%s", advice)
    return table


def in_training(saved: SavedModel, data: Dataset) -> np.ndarray | None:
    """A mask of the samples that the model was trained on; None if the model cannot tell."""
    if saved.fingerprints is None:
        return None
    X = data.X.reindex(columns=saved.model.reference.genes).to_numpy()
    return saved.fingerprints.recognise(X)


def gene_effects(saved: SavedModel, data: Dataset) -> dict[str, pd.DataFrame]:
    """For each class, the AUC of each panel gene's input: in `training`, and `here`.

    Above 0.5, the gene is higher in that class. NaN where `data` lacks the gene, or the model
    holds no effects. `data.y` must spell the classes as the model does.
    """
    genes, classes = pd.Index(saved.model.features, name="gene"), saved.model.classes
    inputs = saved.model.judge(data.X, force=True).reading.inputs
    y = pd.Index(classes).get_indexer(data.y)
    here = pd.DataFrame(
        [class_aucs(values, y, len(classes)) for values in inputs.T], genes, classes
    )
    training = pd.DataFrame(saved.effects, classes, genes, float).T
    return {
        name: pd.DataFrame({"training": training[name], "here": here[name]}) for name in classes
    }


def class_aucs(values: np.ndarray, y: np.ndarray, n_classes: int) -> list[float]:
    """For each class, how often its values are above the others'; NaN if unknown."""
    present = ~np.isnan(values)
    ranks, y = pd.Series(values[present]).rank().to_numpy(), y[present]
    sizes = np.bincount(y, minlength=n_classes)
    wins = np.bincount(y, ranks, n_classes) - sizes * (sizes + 1) / 2
    with np.errstate(invalid="ignore"):
        return (wins / (sizes * (len(y) - sizes))).round(3).tolist()


def _gene_notes(model: FormulaModel, data: Dataset, judgement: Judgement) -> Iterator[str]:
    has = pd.Index(model.features).isin(data.X.columns)
    if not has.all():
        lacking = [name for name, found in zip(model.features, has, strict=True) if not found]
        held = float(model.new_judge().held(has))
        yield (
            f"The file lacks {len(lacking)} of the model's {len(has)} genes, with {1 - held:.0%} "
            f"of its weight: {quoted(lacking, 20)}. They count for no class.{_cost(model, held)}"
        )
    genes = pd.Index(model.reference.genes)
    if model.reference.ranks and (n_shared := genes.isin(data.X.columns).sum()) < len(genes):
        yield f"Ranks are taken among the {n_shared:,} of training's {len(genes):,} genes here."
    is_incomplete = np.isnan(judgement.reading.inputs[:, has]).any(axis=1)
    if incomplete := data.X.index[is_incomplete].tolist():
        yield f"Missing values of the model's genes count for no class, in {quoted(incomplete)}."


def _cost(model: FormulaModel, held: float) -> str:
    """Independent genes keep the root of their share of the separation; correlated ones more."""
    sizes = [size for size in model.accuracies if size <= len(model.features)]
    if len(model.classes) > 2 or not sizes:
        return f" The classes are up to {1 - held**0.5:.0%} less far apart."
    before, normal = min(max(model.accuracies[max(sizes)], 0.5), 0.999), NormalDist()
    after = normal.cdf(normal.inv_cdf(before) * held**0.5)
    return f" At worst, that takes a balanced accuracy of {before:.0%} to about {after:.0%}."


def _sample_notes(judgement: Judgement, adapt: Adapt) -> Iterator[str]:
    n_samples = len(judgement.reasons)
    for reason, count in Counter(filter(None, judgement.reasons)).most_common():
        yield f"No prediction for {count} of {n_samples} samples: {reason}"
    if n_foreign := np.count_nonzero(
        judgement.reading.doubts[np.array(judgement.reasons) == ""] > 0.25
    ):
        yield (
            f"{n_foreign} of {n_samples} samples seem to be from another lab or platform, where "
            "their order holds better than the threshold. Their probabilities allow for that."
        )
    if adapt and judgement.adapted:
        yield f"Adapted: thresholds moved {judgement.adapted:.0%} of the way to the cohort's own."
    elif adapt:
        yield "Not adapted: the scores do not clearly divide, so the cohort may be of one class."
