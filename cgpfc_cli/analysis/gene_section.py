"""The gene list of an analysis: genes.csv and its part of the report."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from joblib import parallel_config

from cgpfc_cli.analysis.findings import Findings
from cgpfc_cli.formula.tree import Feature
from cgpfc_cli.methods.stable.selector import StableSelector
from cgpfc_cli.report.document import Block, Heading, Notice, Paragraph, Table, counted, number

FDR = 0.1
_MOST_THREADS, _THREADS_BYTES = 6, 800_000_000
_LONGEST_DESCRIPTION = 100  # characters on the page; genes.csv has the rest


def gene_list(findings: Findings, jobs: int = 1) -> pd.DataFrame:
    """Every gene that the data support: the stable list first, the most often selected on top."""
    cohort, descriptions = findings.cohort, findings.data.descriptions
    X = pd.DataFrame(cohort.X, columns=cohort.features, copy=False)
    selector = StableSelector(fdr=FDR, random_state=0)
    # Each thread's resample takes about as much memory as the matrix.
    threads = max(min(jobs, _MOST_THREADS, _THREADS_BYTES // cohort.X.nbytes), 1)
    with parallel_config("threading", n_jobs=threads):
        selector.fit(X, cohort.y, cohort.groups, cohort.batches)
    fits = [record["features"] for _, _, record in findings.model_fits()]
    uses = np.bincount([column for fit in fits for column in fit], minlength=X.shape[1])
    classes, changes = np.array(cohort.classes, object), selector.log_fold_changes_
    # The class that stands out most; of two classes, the higher.
    marked = (changes if len(classes) == 2 else np.abs(changes)).argmax(axis=0)
    change = changes[marked, np.arange(X.shape[1])]
    above_mean = changes * (1 - np.bincount(cohort.y) / len(X))[:, None]
    stand_ins = {
        gene: ", ".join(f"{Feature(name)} ({correlation:.2f})" for name, correlation in others)
        for gene, others in selector.stand_ins_.items()
    }
    table = pd.DataFrame(
        {
            "gene": cohort.features,
            "in_stable_list": selector.get_support(),
            "direction": np.where(change > 0, "up in ", "down in ") + classes[marked],
            "fold_change": np.nan if _is_standardised(cohort.X) else 2 ** np.abs(change),
            "q_value": selector.q_values_,
            "selection_frequency": selector.frequencies_,
            "evidence": selector.evidence_,
            "in_model": X.columns.isin(findings.model.features),
            "model_frequency": uses / len(fits),
            "highest_in": classes[above_mean.argmax(axis=0)],
            "stand_ins": [stand_ins.get(gene, "") for gene in cohort.features],
            "description": "" if descriptions is None else descriptions.to_numpy(),
        }
    )
    order = np.lexsort([-selector.scores_, -selector.frequencies_, ~selector.get_support()])
    return table.iloc[order[selector.q_values_[order] <= FDR]]


def _is_standardised(X: np.ndarray) -> bool:
    """Whether every gene has mean 0 and deviation 1, which leaves no fold change to read."""
    some = pd.DataFrame(X[:, :100])
    return bool(some.mean().abs().max() < 0.01 and abs(some.std().median() - 1) < 0.2)


def gene_blocks(findings: Findings, genes: pd.DataFrame) -> Iterator[Block]:
    cohort = findings.cohort
    remarks = {
        "Each patient counts once, and a patient's samples of different classes are compared "
        "with each other.": cohort.groups is not None,
        "Classes are compared within each batch, so a difference that could be the batch's does "
        "not count.": cohort.batches is not None,
    }
    design = "".join(f" {remark}" for remark, applies in remarks.items() if applies)
    yield Heading("Stable genes")
    if genes.empty:
        yield Notice(
            f"No gene is listed: the data support none at a false discovery rate of {FDR:.0%}. "
            f"Differences may exist that these samples cannot show.{design}"
        )
        return
    shown = genes[genes.in_stable_list]
    more = f" The table has the {len(shown)} most likely to repeat; genes.csv has them all."
    yield Paragraph(
        f"The data support {counted(len(genes), 'gene')} of {len(cohort.features):,}, at a false "
        f"discovery rate of {FDR:.0%}.{more if len(shown) < len(genes) else ''}{design}"
    )
    yield _genes_table(shown)


def _genes_table(genes: pd.DataFrame) -> Table:
    descriptions = [
        text if len(text) <= _LONGEST_DESCRIPTION else f"{text[: _LONGEST_DESCRIPTION - 1]}…"
        for text in genes.description
    ]
    labels = {
        "Gene": list(genes.gene),
        **({"Description": descriptions} if any(descriptions) else {}),
        "Direction": list(genes.direction),
    }
    columns = labels | {
        "Fold change": [number(fold, 2 if fold < 10 else 0) for fold in genes.fold_change],
        "q": [f"{q:.3f}" if q >= 0.001 else f"{max(q, 1e-300):.0e}" for q in genes.q_value],
        "Selected (%)": [number(100 * share, 0) for share in genes.selection_frequency],
        "In model": ["yes" if is_used else "" for is_used in genes.in_model],
    }
    text = (
        "Fold change: the named class against the other samples, taking logged values for log2. "
        "q: the share of false findings to expect among genes with at least this evidence. "
        "Selected: the share of reruns, each on 70% of the samples, that list the gene. genes.csv "
        "adds stand-ins: other genes that follow it closely."
    )
    rows = list(zip(*columns.values(), strict=True))
    return Table("genes", "The stable list", list(columns), rows, text, len(labels))
