"""A paragraph for the methods section of a paper, written from what was run."""

from collections.abc import Iterator

from cgpfc_cli.analysis.findings import BASELINES, CONTROL, MODEL, SHARED_TRAINING, Findings
from cgpfc_cli.analysis.gene_section import FDR
from cgpfc_cli.analysis.model_section import method_sentences
from cgpfc_cli.data.names import listing
from cgpfc_cli.report.document import counted, listed

_STEPS = {
    "log-cpm": "Counts were turned into log2(1 + counts per million).",
    "fill-low": "Missing cells were taken to lie below the limit of detection.",
    "fill-high": "Missing cells were taken to lie above the range of measurement.",
}


def methods_paragraph(findings: Findings, is_validated: bool) -> str:
    return " ".join(
        [*_data(findings), method_sentences(findings), *_assessment(findings, is_validated)]
    )


def _data(findings: Findings) -> Iterator[str]:
    cohort, versions = findings.cohort, findings.numbers.results.versions
    sizes = findings.data.describe()["classes"]
    yield (
        f"We analysed {counted(len(cohort.features), 'gene')} in {len(cohort.y):,} samples "
        f"({', '.join(f'{size} {name}' for name, size in sizes.items())}) with cgpfc "
        f"{versions['cgpfc']} and scikit-learn {versions['scikit-learn']}."
    )
    yield from (_STEPS[step.name] for step in cohort.steps)


def _assessment(findings: Findings, is_validated: bool) -> Iterator[str]:
    design, groups = findings.design, findings.data.groups
    n_repeats, n_folds = findings.scores(MODEL).values.shape
    yield (
        f"Balanced accuracy was estimated by {counted(n_repeats, 'repeat')} of stratified "
        f"{n_folds}-fold cross-validation, with every fitted step, the choice of genes included, "
        "repeated in each training part."
    )
    if groups is not None and not groups.is_unique:
        yield (
            f"The samples of each of {groups.nunique():,} subjects (by {groups.name}) were kept in "
            "one fold, and each subject counted once in tests and intervals."
        )
    yield (
        "The 95% interval is Clopper and Pearson's, on the effective number of subjects divided by "
        f"{SHARED_TRAINING} to allow for overlapping training parts."
    )
    n_shuffles = len(findings.scores(CONTROL))
    within = f" within {listing(design.batches)}" if design.batches else ""
    exact = ", which are all that are distinct" * (n_shuffles == design.n_labellings - 1)
    if design.confounded:
        yield f"The class was confounded with {listing(design.confounded)}, which allows no test."
    else:
        yield (
            f"The p-value compares the estimate with those of {counted(n_shuffles, 'permutation')} "
            f"of the labels{within}{exact}."
        )
    if design.left_out:
        yield f"The model was also tested with each {design.left_out!r} held out in turn."
    yield (
        f"The baselines ({listed(list(BASELINES.values()))}) ran on the "
        "same folds, and were compared by Nadeau and Bengio's corrected t test with Holm's "
        f"correction. Genes were listed by StableSelector at a false discovery rate of {FDR}."
    )
    if is_validated:
        yield (
            "Only genes that a second cohort also measured were used. The final model was fitted "
            "on all samples, and then scored on that cohort."
        )
