"""The report of an analysis, which opens with its verdicts."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from cgpfc_cli.analysis.findings import CONTROL, MODEL, Findings
from cgpfc_cli.analysis.gene_section import gene_blocks
from cgpfc_cli.analysis.model_section import model_blocks
from cgpfc_cli.analysis.plots import roc_figure, samples_figure
from cgpfc_cli.report.document import (
    Block,
    Cell,
    Document,
    Heading,
    Notice,
    Paragraph,
    Table,
    Verdict,
    counted,
    listed,
    number,
)
from cgpfc_cli.report.sections.cells import mean_cell, strong_down
from cgpfc_cli.report.sections.notes import note
from cgpfc_cli.report.statistics import ALPHA

_BASELINES = {
    "l2": "L2 logistic regression",
    "l1": "L1 logistic regression",
    "top-f-svm": "Top genes by F + SVM",
    "forest": "Random forest",
    "best-gene": "Best single gene",
}
_TITLES = {
    MODEL: "Formula model",
    "stable": "Stable genes + SVM",
    "cgpfc": "CGPFC + k-NN",
    **_BASELINES,
    CONTROL: "Formula model, shuffled labels",
}


def analysis_document(findings: Findings, genes: pd.DataFrame) -> Document:
    cohort = findings.cohort
    sizes = findings.numbers.results.datasets[findings.dataset]["classes"]
    subtitle = (
        f"{counted(len(cohort.y), 'sample')} and {counted(len(cohort.features), 'gene')}. "
        f"Classes: {listed([f'{name} ({size})' for name, size in sizes.items()])}."
    )
    return Document(findings.dataset, subtitle, list(_blocks(findings, genes)))


def _blocks(findings: Findings, genes: pd.DataFrame) -> Iterator[Block]:
    chance = _against_chance(findings)
    yield Heading("Verdict")
    yield chance
    yield _against_baselines(findings)
    yield _scores_table(findings)
    yield Heading("Model")
    if chance.outcome != "yes":
        yield Notice(
            "The model is not shown to beat chance: its genes, and the list's, may be noise."
        )
    yield from model_blocks(findings)
    yield from gene_blocks(findings, genes)
    yield Heading("Errors")
    yield roc_figure(findings)
    yield _confusion_table(findings)
    yield Heading("Samples")
    yield samples_figure(findings)
    yield Heading("How the data were read")
    yield from map(Paragraph, _preparation(findings))


def _against_chance(findings: Findings) -> Verdict:
    ours, shuffled, p = findings.scores(MODEL), findings.scores(CONTROL), findings.permutation_p
    claim = "Is the model better than chance?"
    evidence = (
        f"Its balanced accuracy on held-out samples is {number(ours.mean)}%. With labels shuffled "
        f"{counted(len(shuffled), 'time')} it averages {number(shuffled.mean)}%, and "
        f"{number(shuffled.best)}% at best (p = {p:.2g})."
    )
    if p <= ALPHA:
        return Verdict(claim, "yes", evidence, "Yes")
    if 1 / (len(shuffled) + 1) > ALPHA:
        return Verdict(claim, "undecided", f"{evidence} The test needs --shuffles 19 or more.")
    return Verdict(claim, "no", evidence, "No")


def _against_baselines(findings: Findings) -> Verdict:
    def summary(method: str) -> str:
        genes = counted(round(findings.scores(method, "n_features").mean), "gene")
        return f"{number(findings.scores(method).mean)}% on {genes}"

    best = max(_BASELINES, key=lambda method: findings.scores(method).mean)
    signs = {method: findings.comparisons[method].corrected_sign for method in _BASELINES}
    claim = "Is it better than the baselines?"
    evidence = (
        f"It scores {summary(MODEL)}. The best baseline, {_TITLES[best]}, scores {summary(best)}."
    )
    if better := [_TITLES[method] for method, sign in signs.items() if sign == "+"]:
        return Verdict(claim, "no", f"{evidence} Significantly better: {listed(better)}.", "No")
    if set(signs.values()) == {"-"}:
        return Verdict(claim, "yes", f"{evidence} It beats each one significantly.", "Yes")
    return Verdict(claim, "partly", f"{evidence} Chance could explain that gap.", "Not clearly")


def _scores_table(findings: Findings) -> Table:
    rows = []
    for method, title in _TITLES.items():
        test = findings.comparisons.get(method)
        scores = [findings.scores(method, m) for m in ("balanced_accuracy", "accuracy", "roc_auc")]
        balanced, *others = (mean_cell(runs) for runs in scores)
        rows.append(
            [
                Cell(title),
                balanced._replace(mark=test.corrected_sign if test else ""),
                *others,
                Cell(number(findings.scores(method, "n_features").mean, 0)),
                Cell(number(findings.numbers.stability(findings.dataset, method), 2)),
            ]
        )
    text = note(
        findings.numbers,
        "Percent on held-out samples, with the deviation between repeats, which is less than the "
        "uncertainty about new patients. + or -: significantly better or worse than the formula "
        "model (Nadeau-Bengio test with Holm's correction); =: neither; ?: cannot be tested. "
        "Jaccard is the overlap of two folds' genes.",
        datasets=[findings.dataset],
    )
    columns = ["Method", "Balanced accuracy", "Accuracy", "ROC AUC", "Genes", "Jaccard"]
    return Table("scores", "Cross-validation", columns, strong_down(rows, [1, 2, 3]), text)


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
    if facts["missing_cells"]:
        yield f"{counted(facts['missing_cells'], 'missing cell')} took the training part's medians."
    if facts["groups"]:
        yield f"The samples form {counted(facts['groups'], 'group')}, each kept within one fold."
    else:
        yield "Samples were taken to be independent. If a patient gave several, pass --groups."
    if (n_folds := findings.scores(MODEL).values.shape[1]) < config.protocol.folds:
        yield f"The smallest class allows only {n_folds} folds, not {config.protocol.folds}."
    yield "config.yaml holds every setting: cgpfc evaluate config.yaml repeats the validation."
