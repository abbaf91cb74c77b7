"""The report of a validation: its verdict, blocks, files and JSON."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cgpfc_cli.analysis.model_file import SavedModel
from cgpfc_cli.analysis.validation import (
    DECLINED,
    IN_TRAINING,
    NO_CLASS,
    SCORED,
    Validation,
    validate,
)
from cgpfc_cli.analysis.validation_plots import curves_figure, effects_figure
from cgpfc_cli.analysis.validation_terms import Terms
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.experiment.intervals import Estimate
from cgpfc_cli.files import csv_text
from cgpfc_cli.report.document import (
    Block,
    Cell,
    Notice,
    Paragraph,
    Table,
    Verdict,
    counted,
    listed,
    number,
)
from cgpfc_cli.report.sections.cells import interval_cell

USEFUL_AUC = 0.7  # while the interval reaches this, a cohort is too small to say no
_TITLES = {
    "roc_auc": "AUC",
    "balanced_accuracy": "Balanced accuracy",
    "balanced_accuracy_with_declined": "Balanced accuracy, declined samples as errors",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "accuracy": "Accuracy",
    "positive_predictive_value": "Positive predictive value",
    "negative_predictive_value": "Negative predictive value",
}


class ValidationReport(NamedTuple):
    verdict: Verdict  # not among the blocks
    sections: dict[str, list[Block]]
    files: dict[str, str]
    summary: dict[str, Any]

    @property
    def blocks(self) -> list[Block]:
        """Without the sections' headings, for a part of another report."""
        return [block for blocks in self.sections.values() for block in blocks]


def validation_report(
    saved: SavedModel, cohort: Dataset, terms: Terms, folder: Path | None = None
) -> ValidationReport:
    """Score the model, whose file lies in `folder`, on the cohort."""
    found = validate(saved, cohort, terms, folder)
    verdict = _verdict(found)
    files = {"validation-samples.csv": csv_text(found.samples)}
    sections = {
        "Verdict": list(_score_blocks(found)),
        "Genes": list(_gene_blocks(found)),
        "Samples": list(_sample_blocks(found)),
    }
    return ValidationReport(verdict, sections, files, _summary(found, verdict))


def _verdict(found: Validation) -> Verdict:
    claim, account = f"Is the model better than chance in {found.name}?", _account(found)
    present = np.unique(found.y)
    if len(present) < 2:
        if len(present):
            account += (
                f" All scored samples are of the class {found.classes[present[0]]}, and "
                f"{_in_words(found.estimates['accuracy'])} are called so. It takes two classes."
            )
        return Verdict(claim, "undecided", account)
    area, balanced = found.estimates["roc_auc"], found.estimates["balanced_accuracy"]
    overall, chance = found.estimates["balanced_accuracy_with_declined"], 1 / len(present)
    evidence = f"Balanced accuracy {_in_words(balanced)}, AUC {_in_words(area)}. {account}"
    if found.count(DECLINED):
        evidence += f" With the declined as errors, balanced accuracy is {_in_words(overall)}."
    if area.low <= 0.5 and area.high < USEFUL_AUC:
        swapped = " It is worse than chance: are the classes swapped?" if area.high < 0.5 else ""
        return Verdict(claim, "no", evidence + swapped, "No")
    if area.low <= 0.5:
        return Verdict(claim, "undecided", f"{evidence} That fits both chance and a useful model.")
    if balanced.low <= chance:
        advice = "" if found.terms.mixed else " --adapt or --mixed moves it to this cohort."
        evidence += f" It ranks the samples, but its threshold is not shown to hold.{advice}"
        return Verdict(claim, "partly", evidence, "In ranking only")
    if overall.low <= chance:
        return Verdict(claim, "partly", evidence, "Where it answers")
    if not found.overlap_checked:
        return Verdict(claim, "undecided", evidence, "If the samples are new")
    return Verdict(claim, "yes", evidence, "Yes")


def _account(found: Validation) -> str:
    """What became of every sample."""
    n_scored, n_patients = found.count(SCORED), found.scored["patient"].nunique()
    text = f"Scored: {n_scored:,} of {counted(len(found.samples), 'sample')}"
    text += f", from {counted(n_patients, 'patient')}." if n_patients < n_scored else "."
    titles = {
        DECLINED: "Declined by the model",
        IN_TRAINING: "Left out, as they or their patient were in training",
        NO_CLASS: "Without a class, or left out by --same-class",
    }
    parts = [f"{title}: {n:,}." for status, title in titles.items() if (n := found.count(status))]
    return " ".join([text, *parts])


def _score_blocks(found: Validation) -> Iterator[Block]:
    if not found.overlap_checked:
        yield Notice(
            "Samples of training could not be looked for, and any among these would flatter the "
            "scores. A model of format 1 needs its analysis folder and training file for that; "
            "run cgpfc analyze again for a model that needs neither."
        )
    if found.count(SCORED):
        yield _scores_table(found)
        if len(found.classes) > 2:
            yield _classes_table(found)
        yield _confusion_table(found)
    if len(np.unique(found.y)) > 1:
        yield curves_figure(found)


def _sample_blocks(found: Validation) -> Iterator[Block]:
    if found.count(SCORED) < len(found.samples):
        yield _unscored_table(found)
    yield from map(Paragraph, found.notes)


def _scores_table(found: Validation) -> Table:
    rows: list[list[str | Cell]] = [
        [title, _cell(found.estimates[measure])]
        for measure, title in _TITLES.items()
        if measure in found.estimates and (found.count(DECLINED) or DECLINED not in measure)
    ]
    terms = found.terms
    text = "With 95% intervals, in which a patient's samples of one class count as one."
    if found.positive:
        text += f" The positive class is {found.positive}"
        text += "." if terms.threshold is None else f", from a probability of {terms.threshold:g}."
        source = "as given" if terms.prevalence else "this cohort's; --prevalence sets another"
        text += (
            f" Predictive values are at a prevalence of {100 * found.prevalence:.3g}% ({source})."
        )
    return Table("validation-scores", f"Scores in {found.name}", ["Measure", "Percent"], rows, text)


def _classes_table(found: Validation) -> Table:
    by_class = {name: found.against_the_rest(name) for name in found.classes}
    rows = [[Cell(name), *map(_cell, own.values())] for name, own in by_class.items()]
    columns = ["Class", *(_TITLES[measure] for measure in by_class[found.classes[0]])]
    text = "Percent, with 95% intervals. The overall AUC is the mean of these."
    return Table("validation-classes", "Each class against the rest", columns, rows, text)


def _confusion_table(found: Validation) -> Table:
    columns = [("", "True class"), *(("Predicted", name) for name in found.classes)]
    columns += [("", "Declined")] * bool(found.count(DECLINED))
    rows = [
        [Cell(name), *(Cell(str(n), strong=at == code) for at, n in enumerate(counts))]
        for code, (name, counts) in enumerate(
            found.confusion.iloc[:, : len(columns) - 1].iterrows()
        )
    ]
    text = "Samples. validation-samples.csv has each one."
    return Table("validation-confusion", f"Confusion matrix in {found.name}", columns, rows, text)


def _gene_blocks(found: Validation) -> Iterator[Block]:
    if len(np.unique(found.y)) < 2 or found.main_effects.empty:
        return
    effects = pd.concat({name: found.effects[name] for name in found.shown_classes}, axis=1)
    both = found.main_effects[["training", "here"]].dropna() - 0.5
    if len(both):
        yield Paragraph(
            f"Genes that go the same way in both cohorts: {(both.prod(axis=1) > 0).sum()} of the "
            f"{len(both)} that can be compared. The model has {len(effects)}."
        )
    else:
        yield Paragraph("A model of format 1 holds no effects of training to compare with.")
    yield effects_figure(found)
    columns = [("", "Gene"), *((name, cohort.capitalize()) for name, cohort in effects.columns)]
    rows = [[gene, *(number(100 * area) for area in row)] for gene, row in effects.iterrows()]
    text = "Percent. Empty where the gene or the class is lacking."
    yield Table("validation-genes", "Each gene's own AUC", columns, rows, text, folded=True)


def _unscored_table(found: Validation) -> Table:
    left = found.samples[found.samples["status"] != SCORED].fillna({"reason": ""})
    rows = []
    for (status, reason), ids in left.groupby(["status", "reason"])["sample"]:
        more = [f"{len(ids) - 5:,} more"] if len(ids) > 5 else []
        rows.append([status.capitalize(), reason, listed([*ids[:5], *more]), f"{len(ids):,}"])
    columns = ["Status", "Reason", "Samples", "Number"]
    title = "Samples that were not scored"
    return Table("validation-unscored", title, columns, rows, n_labels=3, folded=len(rows) > 8)


def _summary(found: Validation, verdict: Verdict) -> dict[str, Any]:
    def plain(value: float) -> float | None:
        return None if np.isnan(value) else round(float(value), 6)

    def measures(estimates: dict[str, Estimate]) -> dict[str, Any]:
        return {
            name: dict(zip(Estimate._fields, map(plain, estimate), strict=True))
            for name, estimate in estimates.items()
        }

    statuses = (SCORED, DECLINED, IN_TRAINING, NO_CLASS)
    return {
        "cohort": found.name,
        "better_than_chance": "undecided" if verdict.outcome == "partly" else verdict.outcome,
        "verdict": f"{verdict.label}. {verdict.evidence}",
        "samples": {status.replace(" ", "_"): found.count(status) for status in statuses},
        "patients": found.scored["patient"].nunique(),
        "overlap_checked": found.overlap_checked,
        "adapt": found.terms.adaptation,
        "positive": found.positive,
        "threshold": found.terms.threshold,
        "prevalence": plain(found.prevalence) if found.positive else None,
        **measures(found.estimates),
        "classes": {name: measures(found.against_the_rest(name)) for name in found.classes},
        "confusion": dict(zip(found.classes, found.confusion.to_numpy().tolist(), strict=True)),
        "notes": found.notes,
    }


def _cell(estimate: Estimate) -> Cell:
    value, low, high = (100 * part for part in estimate)
    return interval_cell(number(value), low, high)


def _in_words(estimate: Estimate) -> str:
    value, low, high = (number(100 * part) for part in estimate)
    return f"{value}% (95% interval {low} to {high})"
