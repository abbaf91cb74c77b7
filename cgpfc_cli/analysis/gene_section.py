"""The gene list of an analysis: genes.csv and its part of the report."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cgpfc_cli.analysis.findings import Findings
from cgpfc_cli.formula.tree import Feature
from cgpfc_cli.methods.stable.selector import StableSelector
from cgpfc_cli.report.document import (
    Block,
    Heading,
    Table,
    number,
)


def gene_list(findings: Findings) -> pd.DataFrame:
    """The genes of the stable list and of the model, the most often selected first."""
    X = pd.DataFrame(findings.cohort.X, columns=findings.data.X.columns, copy=False)
    selector, features, y = (
        StableSelector(random_state=0).fit(X, findings.data.y, findings.cohort.groups),
        np.array(findings.cohort.features, object),
        findings.cohort.y,
    )
    in_list, in_model = (
        selector.get_support(),
        findings.data.X.columns.isin(findings.model.features),
    )
    fits = [record["features"] for _, _, record in findings.model_fits()]
    uses = np.bincount([column for fit in fits for column in fit], minlength=len(features))
    rows = np.flatnonzero(in_list | in_model)
    class_means = pd.DataFrame(findings.cohort.X[:, rows]).groupby(y).mean()
    table = pd.DataFrame(
        {
            "gene": features[rows],
            "in_stable_list": in_list[rows],
            "selection_frequency": selector.frequencies_[rows],
            "evidence": selector.evidence_[rows],
            "in_model": in_model[rows],
            "model_frequency": uses[rows] / len(fits),
            "highest_in": [findings.cohort.classes[code] for code in class_means.idxmax()],
            "stand_ins": [
                ", ".join(f"{Feature(n)} ({r:.2f})" for n, r in selector.stand_ins_.get(gene, ()))
                for gene in features[rows]
            ],
        }
    )
    order = ["in_stable_list", "selection_frequency", "evidence"]
    return table.sort_values(order, ascending=False, kind="stable")


def gene_blocks(findings: Findings, genes: pd.DataFrame) -> Iterator[Block]:
    yield Heading("Stable genes")
    yield _genes_table(genes)


def _genes_table(genes: pd.DataFrame) -> Table:
    rows = [
        [
            gene["gene"],
            gene["highest_in"],
            gene["stand_ins"],
            number(100 * gene["selection_frequency"], 0),
            number(gene["evidence"], 2),
            "yes" if gene["in_model"] else "",
        ]
        for gene in genes.to_dict("records")
        if gene["in_stable_list"]
    ]
    text = (
        "Selected: the share of resamples that choose the gene. That is no proof of relevance, as "
        "strongly expressed genes repeat even under shuffled labels. Evidence is the part of its "
        "score that comes from the labels; the best genes average 1. Stand-ins have the stated "
        "rank correlation with it. genes.csv adds the model's other genes."
    )
    columns = ["Gene", "Highest in", "Stand-ins", "Selected (%)", "Evidence", "In model"]
    return Table("genes", "The stable list", columns, rows, text, n_labels=3)
