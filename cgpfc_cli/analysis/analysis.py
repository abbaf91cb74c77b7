"""Cross-validate on a user's data, then fit the final model on all of it."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from threadpoolctl import threadpool_limits

from cgpfc_cli.analysis.design import Design
from cgpfc_cli.analysis.final_model import final_model, model_files
from cgpfc_cli.analysis.findings import Findings
from cgpfc_cli.analysis.gene_section import gene_list
from cgpfc_cli.analysis.model_file import SavedModel
from cgpfc_cli.analysis.page import analysis_document
from cgpfc_cli.analysis.request import Request
from cgpfc_cli.analysis.summary import summary_text, summary_values
from cgpfc_cli.analysis.validation_page import validation_report
from cgpfc_cli.analysis.validation_terms import check_cohort
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.loading import load_samples
from cgpfc_cli.data.ordering import in_value_order
from cgpfc_cli.data.shared_genes import on_genes_of
from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.backend import Workers
from cgpfc_cli.experiment.cohort import Cohort, read
from cgpfc_cli.experiment.experiment import Experiment
from cgpfc_cli.experiment.folder import OUTPUTS, locked, publish
from cgpfc_cli.files import csv_text
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.saving import document_files
from cgpfc_cli.sources import digest

logger = logging.getLogger(__name__)


class Outcome(NamedTuple):
    text: str
    values: dict[str, Any]


@dataclass(frozen=True)
class Analysis:
    """A request whose files have been read and checked."""

    data: Dataset  # in the order that the experiment has
    file_order: list[str]  # of the samples
    other: Dataset | None  # the cohort to validate on
    design: Design
    experiment: Experiment

    @classmethod
    def of(cls, request: Request, out: Path) -> Self:
        entry = request.entry()
        data = read(entry)
        other = _other_cohort(request.validate, request, data) if request.validate else None
        file_order = data.X.index.tolist()
        data = in_value_order(on_genes_of(data, other) if other else data)
        cohort = Cohort.of(data, entry)
        cohort.require_learnable(entry.source)
        if other:
            check_cohort(cohort.classes, other, request.terms)
        design = Design.of(data, cohort, entry.batch)
        del cohort  # the experiment makes its own, and log-CPM values are a whole matrix
        config = request.config(design, other)
        experiment = Experiment(config, config, out, reader=lambda _: data)
        return cls(data, file_order, other, design, experiment)

    def examine(self, workers: Workers) -> tuple[Findings, SavedModel]:
        """Writes only to the store."""
        config = self.experiment.asked
        numbers = Numbers(self.experiment.compute("evaluate", workers))
        logger.info("Fitting the final model on all samples.")
        cohort = self.experiment.cohorts[config.datasets[0].name]
        saved = final_model(self.data, cohort, config.methods[0].settings)
        return Findings(self.data, self.design, self.experiment, numbers, saved.model), saved


def analyse(request: Request, out: Path, workers: Workers) -> Outcome:
    """Write everything to `out`, all of it or nothing."""
    for source in request.files:
        if Path(source).resolve() in {(out / name).resolve() for name in OUTPUTS}:
            raise InputError(f"{source} would be replaced by a result. Choose another --out.")
    with threadpool_limits(1):  # more threads would change the order of sums
        analysis = Analysis.of(request, out)
        with locked(out):
            findings, saved = analysis.examine(workers)
            genes, other = gene_list(findings, workers.jobs), analysis.other
            validation = validation_report(saved, other, request.terms) if other else None
            document = analysis_document(findings, genes, validation)
            samples = findings.samples.set_index("sample").loc[analysis.file_order].reset_index()
            own = model_files(saved) | (validation.files if validation else {})
            tables = {"genes.csv": csv_text(genes), "predictions.csv": csv_text(samples)}
            results = findings.numbers.results
            origins = {digest(own["model.json"])}
            if validation:
                origins.add(digest(validation.files, validation.summary))
            files = {**results.files, **own, **tables, **document_files(document)}
            publish(out, files, results.origins | origins)
    values = summary_values(findings) | {
        "supported_genes": len(genes),
        "validation": validation and validation.summary,
        "out": str(out),
        "report": str(out / "report.html"),
    }
    return Outcome(summary_text(document), values)


def _other_cohort(file: str, request: Request, data: Dataset) -> Dataset:
    """A sheet's classes are looked for under the name that they have in `data`, then under any."""
    genes, options = data.X.columns.tolist(), request.validate_options
    if request.validate_labels and not request.validate_label and data.y is not None:
        with suppress(InputError):
            return load_samples(file, genes, **options, label=data.y.name)
    return load_samples(file, genes, **options)
