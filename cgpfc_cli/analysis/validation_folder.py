"""A model's file and a cohort's to the folder of a validation."""

from pathlib import Path
from typing import Any

from cgpfc_cli.analysis.model_file import SavedModel
from cgpfc_cli.analysis.prediction import read_samples
from cgpfc_cli.analysis.validation_page import validation_report
from cgpfc_cli.analysis.validation_terms import Terms
from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.folder import locked, publish
from cgpfc_cli.report.document import Block, Document, Heading, Notice, counted, listed
from cgpfc_cli.report.markdown import terminal_table
from cgpfc_cli.report.saving import document_files
from cgpfc_cli.sources import digest


def validate_file(
    model: Path, file: str, options: dict[str, Any], terms: Terms, out: Path | None
) -> tuple[str, dict[str, Any]]:
    """Write the report, and return its verdict and scores: as text, and for JSON."""
    saved = SavedModel.load(model)
    cohort = read_samples(saved, file, options)
    out = out or Path("results", f"{cohort.name}-validation")
    if (out / "model.json").exists() or (out / "run.json").exists():
        raise InputError(f"{out} holds a model or an experiment. Choose another --out.")
    report = validation_report(saved, cohort, terms, model.parent)
    subtitle = (
        f"{Path(model.resolve().parent.name, model.name)} tells {listed(saved.model.classes)} "
        f"apart with {counted(len(saved.model.features), 'gene')}."
    )
    blocks: list[Block] = []
    for title, section in report.sections.items():
        opening = [] if blocks else [report.verdict]
        blocks += [Heading(title), *opening, *section] if section or opening else []
    document = Document(f"Validation in {cohort.name}", subtitle, blocks)
    files = document_files(document) | report.files
    # The samples' table follows from the data, so an edited file counts as another origin.
    origin = digest(model.read_bytes().hex(), repr(terms), report.files)
    with locked(out):
        publish(out, files, [origin])
    verdict = report.verdict
    lines = [f"{verdict.claim} {verdict.label}. {verdict.evidence}"]
    lines += [block.text for block in report.blocks if isinstance(block, Notice)]
    lines += map(terminal_table, document.tables[:1])
    lines.append("\n".join(report.summary["notes"]))
    return "\n\n".join(lines).rstrip(), report.summary | {"report": str(out / "report.html")}
