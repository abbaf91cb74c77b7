"""An analysis as `analyze` prints it: in words, or as values that JSON can hold."""

import math
from typing import Any

from cgpfc_cli.analysis.findings import CONTROL, MODEL, TITLES, Findings
from cgpfc_cli.analysis.verdicts import against_baselines, against_chance, obstacle
from cgpfc_cli.report.document import Document, Verdict
from cgpfc_cli.report.markdown import terminal_table


def summary_text(document: Document) -> str:
    """The verdicts and the main table."""
    verdicts = [block for block in document.blocks if isinstance(block, Verdict)]
    lines = [f"{verdict.claim} {verdict.label}. {verdict.evidence}" for verdict in verdicts]
    return "\n\n".join([*lines, terminal_table(document.tables[0])])


def summary_values(findings: Findings) -> dict[str, Any]:
    """docs/verdicts.md describes each key. Scores run from 0 to 1, as in the CSV tables."""
    chance, design, cells = against_chance(findings), findings.design, findings.missingness
    baselines = against_baselines(findings).outcome
    has_interval = obstacle(findings) in (None, "too-few-shuffles")
    return {
        "better_than_chance": chance.outcome,
        "undecided_because": obstacle(findings),
        "evidence": chance.evidence,
        "better_than_baselines": "undecided" if baselines == "partly" else baselines,
        "balanced_accuracy": _share(findings.scores(MODEL).mean),
        "interval": list(map(_share, findings.interval)) if has_interval else None,
        "p_value": None if design.confounded else findings.permutation_p,
        "shuffles": len(findings.scores(CONTROL)),
        "labellings": design.n_labellings if design.n_labellings < 2**53 else None,
        "grouped_by": None if findings.data.groups is None else findings.data.groups.name,
        "confounded_with": list(design.confounded),
        "shuffled_within": list(design.batches),
        "leave_one_batch_out": _share(findings.by_batch),
        "missingness": cells
        and {
            "tells_classes_apart": cells.pattern_tells,
            "balanced_accuracy": _share(cells.by_pattern),
        },
        "methods": {method: _scores(findings, method) for method in TITLES},
        "panel": list(findings.model.features),
        "data": findings.data.describe(),
    }


def _scores(findings: Findings, method: str) -> dict[str, float | None]:
    measures = ("balanced_accuracy", "accuracy", "roc_auc")
    scores = {measure: _share(findings.scores(method, measure).mean) for measure in measures}
    return scores | {"n_features": round(findings.scores(method, "n_features").mean, 2)}


def _share(percent: float | None) -> float | None:
    return None if percent is None or math.isnan(percent) else round(percent / 100, 6)
