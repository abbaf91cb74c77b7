"""The options that say how a file is read, and `inspect`."""

import json
from typing import Any

import click

from cgpfc_cli.cli.options import together

# The fields of ReadOptions, which takes too long to import for --help.
layout_options = together(
    click.option(
        "--orientation",
        type=click.Choice(["samples-in-rows", "genes-in-rows"]),
        help="What the rows are, where the file does not show it.",
    ),
    click.option("--sheet", metavar="NAME", help="The worksheet, variable or layer to read."),
    click.option("--values", metavar="NAME", help="The block or column that holds the values."),
    click.option("--missing", multiple=True, metavar="TEXT", help="This marks a missing cell."),
    click.option("--gene-map", metavar="FILE", help="A table of probes and their genes."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--ignore", multiple=True, metavar="NAME", help="Leave out this column or row."),
    click.option("--keep", multiple=True, metavar="NAME", help="Use this column or row as a gene."),
    click.option("--label", metavar="NAME", help="The column or field that holds the classes."),
    click.option("--labels", metavar="FILE", help="A sample sheet, series matrix or CLS file."),
)
read_options = together(
    layout_options,
    click.option("--groups", metavar="NAME", help="The column whose samples must share a fold."),
    click.option("--batch", metavar="NAME", help="The column of batches, if not recognised."),
)


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}


@click.command()
@click.argument("file")
@read_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def inspect(file: str, as_json: bool, **options: Any) -> None:
    """Say how a file is read."""
    from cgpfc_cli.data.loading import load_dataset

    description = load_dataset(file, **given(options)).describe()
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
