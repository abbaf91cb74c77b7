"""The commands that take a user's file."""

import json
from pathlib import Path
from typing import Any

import click

from cgpfc_cli.cli.options import running, together

# The fields of ReadOptions, which takes too long to import for --help.
_layout_options = together(
    click.option(
        "--orientation",
        type=click.Choice(["samples-in-rows", "genes-in-rows"]),
        help="What the rows are, where the file does not show it.",
    ),
    click.option("--sheet", metavar="NAME", help="The worksheet, variable or layer to read."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--ignore", multiple=True, metavar="NAME", help="Leave out this column or row."),
    click.option("--keep", multiple=True, metavar="NAME", help="Use this column or row as a gene."),
    click.option("--label", metavar="NAME", help="The column or field that holds the classes."),
    click.option("--labels", metavar="FILE", help="A sample sheet, series matrix or CLS file."),
)
_read_options = together(
    _layout_options,
    click.option("--groups", metavar="NAME", help="The column whose samples must share a fold."),
)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


@click.command()
@click.argument("file")
@_read_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def inspect(file: str, as_json: bool, **options: Any) -> None:
    """Say how a file is read."""
    from cgpfc_cli.data.loading import load_dataset

    description = load_dataset(file, **_given(options)).describe()
    if as_json:
        click.echo(json.dumps(description, indent=2, ensure_ascii=False))
        return
    notes = description.pop("notes")
    for key, value in description.items():
        click.echo(f"{key.replace('_', ' ').capitalize():<16}{_in_words(value)}")
    for note in notes:
        click.echo(f"{'Note':<16}{note}")


def _in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        value = [f"{name} ({count})" for name, count in value.items()]
    if isinstance(value, list):
        value = ", ".join(value[:30]) + (f" and {len(value) - 30} more" if value[30:] else "")
    return "none" if value in (None, "") else str(value)


@click.command()
@click.argument("file")
@_read_options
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

    config = analysis_config(file, _given(options), seeds or 5, shuffles, max_genes)
    out = out or Path("results", config.name)
    click.echo(analyse(config, out, Workers(jobs, scheduler)))
    click.echo(f"Report: {out / 'report.html'}", err=True)


@click.command()
@click.argument("model", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("file")
@_layout_options
@click.option(
    "--force", is_flag=True, help="Predict even if the values seem to be on another scale."
)
def predict(model: Path, file: str, force: bool, **options: Any) -> None:
    """Apply a saved model to new samples, and print CSV."""
    from cgpfc_cli.analysis.prediction import predict_file
    from cgpfc_cli.files import csv_text

    click.echo(csv_text(predict_file(model, file, _given(options), force)).encode(), nl=False)


COMMANDS = (analyze, predict, inspect)
