"""The `validate` command."""

import json
from pathlib import Path
from typing import Any

import click

from cgpfc_cli.cli.options import together
from cgpfc_cli.cli.reading import given, layout_options


def _share(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value < 1:
        raise click.BadParameter("give a number between 0 and 1, such as 0.05 for 5%.")
    return value


# The fields of Terms.
scoring_options = together(
    click.option("--adapt", is_flag=True, help="Adjust the model to the cohort, without labels."),
    click.option("--mixed", is_flag=True, help="Adapt fully: the cohort holds every class."),
    click.option("--positive", metavar="CLASS", help="The class that sensitivity is about."),
    click.option(
        "--prevalence",
        type=float,
        callback=_share,
        metavar="SHARE",
        help="The positive class's, for predictive values.  [default: the cohort's]",
    ),
    click.option(
        "--threshold",
        type=float,
        callback=_share,
        metavar="P",
        help="Call the positive class from this probability up.  [default: the likeliest class]",
    ),
    click.option(
        "--same-class",
        multiple=True,
        metavar="FILE'S=MODEL'S",
        help="Read a class as one of the model's, or with nothing after =, leave it out.",
    ),
)


@click.command()
@click.argument("model", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("file")
@layout_options
@click.option("--groups", metavar="NAME", help="The column of patients, if not recognised.")
@scoring_options
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The output folder.  [default: results/<file>-validation]",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def validate(model: Path, file: str, out: Path | None, as_json: bool, **options: Any) -> None:
    """Score a saved model on labelled samples, and write a report."""
    from dataclasses import fields

    from cgpfc_cli.analysis.validation_folder import validate_file
    from cgpfc_cli.analysis.validation_terms import Terms

    terms = Terms(**{field.name: options.pop(field.name) for field in fields(Terms)})
    text, summary = validate_file(model, file, given(options), terms, out)
    click.echo(json.dumps(summary, indent=2, ensure_ascii=False) if as_json else text)
    click.echo(f"Report: {summary['report']}", err=True)
