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
_MOST_THREADS = 4
_LONGEST_DESCRIPTION = 100  # characters on the page; genes.csv has the rest
_SURELY_LOG2 = 11.5  # in any higher base, a gene with this mean would measure over 100,000


def gene_list(findings: Findings, jobs: int = 1) -> pd.DataFrame:
    """Every gene that the data support: the stable list first, the most often selected on top.

    `attrs["brightness"]` is the selector's.
    """
    cohort, descriptions = findings.cohort, findings.data.descriptions
    selector = StableSelector(fdr=FDR, random_state=0)
    X = pd.DataFrame(cohort.X, columns=cohort.features, copy=False)
    with parallel_config("threading", n_jobs=min(jobs, _MOST_THREADS)):
        selector.fit(X, cohort.y, cohort.groups, cohort.batches)
    is_listed, at = selector.get_support(), np.flatnonzero(selector.q_values_ <= FDR)
    at = at[np.lexsort([-selector.scores_[at], -selector.frequencies_[at], ~is_listed[at]])]

    fits = [record["features"] for _, _, record in findings.model_fits()]
    uses = np.bincount([column for fit in fits for column in fit], minlength=X.shape[1])
    classes, changes = np.array(cohort.classes, object), selector.log_fold_changes_[:, at]
    # The class that stands out most; of two classes, the higher.
    marked = (changes if len(classes) == 2 else np.abs(changes)).argmax(axis=0)
    change = changes[marked, np.arange(len(at))]
    above_mean = changes * (1 - np.bincount(cohort.y) / len(X))[:, None]
    is_log2 = selector.took_logs_ or cohort.is_log_cpm or X.mean().max() > _SURELY_LOG2
    stand_ins = {
        gene: ", ".join(f"{Feature(name)} ({correlation:.2f})" for name, correlation in others)
        for gene, others in selector.stand_ins_.items()
    }
    table = pd.DataFrame(
        {
            "gene": X.columns[at],
            "in_stable_list": is_listed[at],
            "direction": np.where(change > 0, "up in ", "down in ") + classes[marked],
            "fold_change": 2 ** np.abs(change) if is_log2 else np.nan,
            "difference": np.abs(change),
            "q_value": selector.q_values_[at],
            "selection_frequency": selector.frequencies_[at],
            "evidence": selector.evidence_[at],
            "in_model": X.columns[at].isin(findings.model.features),
            "model_frequency": uses[at] / len(fits),
            "highest_in": classes[above_mean.argmax(axis=0)],
            "stand_ins": [stand_ins.get(gene, "") for gene in X.columns[at]],
            "description": "" if descriptions is None else descriptions.to_numpy()[at],
        }
    )
    table.attrs["brightness"] = selector.brightness_.tolist()
    return table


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
    if shift := max(genes.attrs["brightness"]):
        brightest = cohort.classes[genes.attrs["brightness"].index(shift)]
        yield Paragraph(
            f"Most genes are higher in {brightest}, by about {shift:.2g} on the log scale. The "
            "data cannot tell that from a difference in depth or brightness, so it is no finding: "
            "a gene counts only if it differs from that common shift."
        )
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
    title, sizes, caveat = "Fold change", genes.fold_change, ""
    if sizes.isna().all():
        title, sizes = "Difference", genes.difference
        caveat = ", in the file's units. Those may not be log2, so no fold change is given"
    columns = labels | {
        title: [number(size, 2 if size < 10 else 0) for size in sizes],
        "q": [f"{q:.3f}" if q >= 0.001 else f"{max(q, 1e-300):.0e}" for q in genes.q_value],
        "Selected (%)": [number(100 * share, 0) for share in genes.selection_frequency],
        "In model": ["yes" if is_used else "" for is_used in genes.in_model],
    }
    text = (
        f"{title}: the named class against the other samples{caveat}. "
        "q: the share of false findings to expect among genes with at least this evidence. "
        "Selected: the share of reruns, each on 70% of the samples, that list the gene. genes.csv "
        "adds stand-ins: other genes that follow it closely."
    )
    rows = list(zip(*columns.values(), strict=True))
    return Table("genes", "The stable list", list(columns), rows, text, len(labels))
