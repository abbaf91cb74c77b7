"""Cross-validate on a user's data, then fit the final model on all of it."""

import logging
import re
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from cgpfc_cli.analysis.final_model import final_model, model_files
from cgpfc_cli.analysis.findings import CONTROL, MODEL, Findings
from cgpfc_cli.analysis.gene_section import gene_list
from cgpfc_cli.analysis.page import analysis_document
from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.backend import Workers
from cgpfc_cli.experiment.cohort import read
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.config_file import validate_config
from cgpfc_cli.experiment.experiment import Experiment
from cgpfc_cli.experiment.folder import OUTPUTS, locked, publish
from cgpfc_cli.files import csv_text
from cgpfc_cli.report.document import Verdict
from cgpfc_cli.report.markdown import terminal_table
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.saving import document_files
from cgpfc_cli.sources import digest

logger = logging.getLogger(__name__)


def analysis_config(
    file: str, options: dict[str, Any], seeds: int, shuffles: int, max_genes: int | None
) -> Config:
    """The experiment behind an analysis. `options` are keys of a config's data set."""
    name = Path(file).name.partition(".")[0][:80] or "data"
    dataset, real = {"name": name, "source": file, **options}, {"datasets": [name]}
    control = dataset | {"name": f"{name}-shuffled", "shuffle_labels": True, "seeds": shuffles}
    model: dict[str, Any] = {"method": "formula", "settings": {"max_features": max_genes}}
    others: list[dict[str, Any]] = [
        {"name": "stable", "settings": {"resamples": 1}, "classifiers": ["svm"]},
        {"name": "cgpfc", "classifiers": ["knn"]},
        *({"name": baseline} for baseline in ("l2", "l1", "top-f-svm", "forest", "best-gene")),
    ]
    content = {
        "name": re.sub(r"\W+", "-", f"{name} {options.get('label', '')}".strip())[:120],
        "seeds": seeds,
        "protocol": {"folds": 5},
        "datasets": [dataset, control],
        "methods": [
            *(method | real for method in [model | {"name": MODEL}, *others]),
            model | {"name": CONTROL, "datasets": [control["name"]]},
        ],
        "classifiers": ["knn", "svm"],
        "feature_sets": ["constructed"],
        "report": {"reference": MODEL},
    }
    try:
        return validate_config(content, "", Path())
    except InputError as error:  # the user wrote no config, so its keys would mean nothing
        raise InputError(str(error).splitlines()[0].partition(": ")[2]) from None


def analyse(config: Config, out: Path, workers: Workers) -> str:
    """Write everything to `out`, and return the verdicts and the main table."""
    entry = config.datasets[0]
    for source in filter(None, (entry.source, entry.labels)):
        if Path(source).resolve() in {(out / name).resolve() for name in OUTPUTS}:
            raise InputError(f"{source} would be replaced by a result. Choose another --out.")
    data = read(entry)
    experiment = Experiment(config, config, out, reader=lambda _: data)
    cohort = experiment.cohorts[entry.name]
    with locked(out):
        results = experiment.compute("evaluate", workers)
        logger.info("Fitting the final model on all samples.")
        with threadpool_limits(1):
            saved = final_model(data, cohort, config.methods[0].settings)
            findings = Findings(data, experiment, Numbers(results), saved.model)
            genes = gene_list(findings)
            document = analysis_document(findings, genes)
        tables = {"genes.csv": csv_text(genes), "predictions.csv": csv_text(findings.samples)}
        files = {**results.files, **model_files(saved), **tables, **document_files(document)}
        publish(out, files, results.origins | {digest(files["model.json"])})
    verdicts = [block for block in document.blocks if isinstance(block, Verdict)]
    lines = [f"{verdict.claim} {verdict.label}. {verdict.evidence}" for verdict in verdicts]
    return "\n\n".join([*lines, terminal_table(document.tables[0])])
