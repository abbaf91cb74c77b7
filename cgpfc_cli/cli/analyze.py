"""The `analyze` command."""

from pathlib import Path
from typing import Any

import click

from cgpfc_cli.cli.options import running
from cgpfc_cli.cli.reading import given, read_options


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
    default=24,
    show_default=True,
    metavar="N",
    help="Repeats with shuffled labels; the least p-value is 1 / (N + 1).",
)
def analyze(
    file: str,
    max_genes: int | None,
    out: Path | None,
    jobs: int,
    seeds: int | None,
    scheduler: str | None,
    shuffles: int,
    **options: Any,
) -> None:
    """Turn a file into a validated model and a report."""
    from cgpfc_cli.analysis.analysis import analyse, analysis_config
    from cgpfc_cli.experiment.backend import Workers

    config = analysis_config(file, given(options), seeds or 5, shuffles, max_genes)
    out = out or Path("results", config.name)
    click.echo(analyse(config, out, Workers(jobs, scheduler)))
    click.echo(f"Report: {out / 'report.html'}", err=True)
