"""The `analyze` command."""

import json
from pathlib import Path
from typing import Any

import click

from cgpfc_cli.cli.options import running
from cgpfc_cli.cli.reading import given, read_options
from cgpfc_cli.cli.validate import scoring_options


@click.command()
@click.argument("file")
@read_options
@click.option(
    "--normalise",
    type=click.Choice(["auto", "log-cpm", "none"]),
    help="By default, raw RNA-seq counts become log-CPM and other values stay.",
)
@click.option(
    "--max-genes", type=click.IntRange(min=1), metavar="N", help="The model's most genes."
)
@running("Repeats of the cross-validation.  [default: 5]")
@click.option(
    "--shuffles",
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="Repeats with shuffled labels; the least p-value is 1 / (N + 1).  "
    "[default: 24, or all of up to 70]",
)
@click.option("--validate", metavar="FILE", help="Score the final model on this other cohort.")
@click.option("--validate-labels", metavar="FILE", help="That cohort's sample sheet.")
@click.option("--validate-label", metavar="NAME", help="Its column of classes, if not recognised.")
@scoring_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def analyze(
    file: str, out: Path | None, jobs: int, scheduler: str | None, as_json: bool, **options: Any
) -> None:
    """Turn a file into a validated model and a report."""
    from dataclasses import fields

    from cgpfc_cli.analysis.analysis import analyse
    from cgpfc_cli.analysis.request import Request
    from cgpfc_cli.analysis.validation_terms import Terms
    from cgpfc_cli.experiment.backend import Workers

    def taken(kind: type) -> dict[str, Any]:
        return given({f.name: options.pop(f.name) for f in fields(kind) if f.name in options})

    terms, asked = Terms(**taken(Terms)), taken(Request)
    request = Request(file, given(options), terms=terms, **asked)
    if not request.validate and (terms != Terms() or any("validate" in key for key in asked)):
        raise click.UsageError("The options for scoring another cohort need --validate FILE.")
    out = out or Path("results", request.folder_name)
    text, values = analyse(request, out, Workers(jobs, scheduler))
    click.echo(json.dumps(values, indent=2, ensure_ascii=False) if as_json else text)
    click.echo(f"Report: {values['report']}", err=True)
