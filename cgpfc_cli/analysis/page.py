"""The report of an analysis, which opens with its verdicts."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from cgpfc_cli.analysis.findings import CONTROL, MODEL, TITLES, Findings
from cgpfc_cli.analysis.gene_section import gene_blocks
from cgpfc_cli.analysis.methods_paragraph import methods_paragraph
from cgpfc_cli.analysis.model_section import model_blocks
from cgpfc_cli.analysis.plots import roc_figure, samples_figure
from cgpfc_cli.analysis.validation_page import ValidationReport
from cgpfc_cli.analysis.verdicts import verdicts
from cgpfc_cli.report.document import (
    Block,
    Cell,
    Document,
    Heading,
    Notice,
    Paragraph,
    Table,
    counted,
    listed,
    number,
)
from cgpfc_cli.report.sections.cells import mean_cell, strong_down
from cgpfc_cli.report.sections.notes import note


def analysis_document(
    findings: Findings, genes: pd.DataFrame, validation: ValidationReport | None
) -> Document:
    cohort = findings.cohort
    sizes = findings.numbers.results.datasets[findings.dataset]["classes"]
    subtitle = (
        f"{counted(len(cohort.y), 'sample')} and {counted(len(cohort.features), 'gene')}. "
        f"Classes: {listed([f'{name} ({size})' for name, size in sizes.items()])}."
    )
    return Document(findings.dataset, subtitle, list(_blocks(findings, genes, validation)))


def _blocks(
    findings: Findings, genes: pd.DataFrame, validation: ValidationReport | None
) -> Iterator[Block]:
    chance, *others, baselines = verdicts(findings)
    yield Heading("Verdict")
    yield from (chance, *others, *([validation.verdict] if validation else []), baselines)
    yield _scores_table(findings)
    if validation:
        yield Heading("Validation")
        yield from validation.blocks
    yield Heading("Model")
    if chance.outcome != "yes":
        yield Notice("The model is not shown to beat chance: its genes may be noise.")
    yield from model_blocks(findings)
    yield from gene_blocks(findings, genes)
    yield Heading("Errors")
    yield roc_figure(findings)
    yield _confusion_table(findings)
    yield Heading("Samples")
    yield samples_figure(findings)
    yield Heading("Methods")
    yield Paragraph(methods_paragraph(findings, is_validated=validation is not None))
    yield Heading("How the data were read")
    yield from map(Paragraph, _preparation(findings))


def _scores_table(findings: Findings) -> Table:
    rows = []
    for method, title in TITLES.items():
        test = findings.comparisons.get(method)
        scores = [findings.scores(method, m) for m in ("balanced_accuracy", "accuracy", "roc_auc")]
        balanced, *others = (mean_cell(runs) for runs in scores)
        rows.append(
            [
                Cell(
                    title
                    + " within batches" * (method == CONTROL and bool(findings.design.batches))
                ),
                balanced._replace(mark=test.corrected_sign if test else ""),
                *others,
                Cell(number(findings.scores(method, "n_features").mean, 0)),
                *(Cell(number(value, 2)) for value in _stabilities(findings, method)),
            ]
        )
    text = note(
        findings.numbers,
        "Percent on held-out samples, with the deviation between repeats, which is less than the "
        "uncertainty about new patients. + or -: significantly better or worse than the formula "
        "model (Nadeau-Bengio test with Holm's correction); =: neither; ?: cannot be tested. "
        "Jaccard is the overlap of two folds' genes, beside the same with shuffled labels.",
        datasets=[findings.dataset],
    )
    columns = ["Method", "Balanced accuracy", "Accuracy", "ROC AUC", "Genes"]
    columns += ["Jaccard", "Shuffled Jaccard"]
    return Table("scores", "Cross-validation", columns, strong_down(rows, [1, 2, 3]), text)


def _stabilities(findings: Findings, method: str) -> list[float]:
    measures = ("jaccard", "shuffled_jaccard")
    return [findings.numbers.stability(findings.dataset, method, m) for m in measures]


def _confusion_table(findings: Findings) -> Table:
    classes = findings.cohort.classes
    rows = [
        [Cell(name), *(Cell(number(count), strong=at == code) for at, count in enumerate(counts))]
        for code, (name, counts) in enumerate(zip(classes, findings.confusion, strict=True))
    ]
    columns = [("", "True class"), *(("Predicted", name) for name in classes)]
    text = "Held-out samples, averaged over the repeats. predictions.csv has each sample."
    return Table("confusion", "Confusion matrix", columns, rows, text)


def _preparation(findings: Findings) -> Iterator[str]:
    facts, config = findings.data.describe(), findings.numbers.config
    yield (
        f"{Path(config.datasets[0].source).name}: {facts['format']}, with "
        f"{facts['orientation'].replace('-', ' ')}. " + " ".join(facts["notes"])
    )
    if findings.cohort.is_log_cpm:
        yield (
            "The values were taken as raw RNA-seq counts, and each sample was turned into log-CPM: "
            "log2(1 + counts per million). --normalise none keeps them as they are."
        )
    else:
        yield "The values were not normalised. For raw RNA-seq counts, pass --normalise log-cpm."
    if facts["set_aside"]:
        yield f"Not used as genes: {listed(facts['set_aside'])}."
    if n_missing := int(np.isnan(findings.cohort.X).sum()):  # others took a limit of detection
        yield f"{counted(n_missing, 'missing cell')} took the training part's medians."
    if facts["groups"]:
        yield f"The samples form {counted(facts['groups'], 'group')}, each kept within one fold."
    else:
        yield "No replicates or subjects were found. If a patient gave several, pass --groups."
    if not findings.design.batches:
        yield "No batches were found that the test must respect. --batch names a field of them."
    if (n_folds := findings.scores(MODEL).values.shape[1]) < config.protocol.folds:
        yield f"The smallest class allows only {n_folds} folds, not {config.protocol.folds}."
    yield "config.yaml holds every setting: cgpfc evaluate config.yaml repeats the validation."
