"""The `predict` command."""

from pathlib import Path
from typing import Any

import click

from cgpfc_cli.cli.reading import given, layout_options


@click.command()
@click.argument("model", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("file")
@layout_options
@click.option("--adapt", is_flag=True, help="Adjust the model to the cohort, without labels.")
@click.option("--mixed", is_flag=True, help="Adapt fully: the cohort is known to hold every class.")
@click.option("--force", is_flag=True, help="Predict even for samples that cannot be judged.")
@click.option(
    "--same-scale", is_flag=True, help="The values are known to be on the scale of training."
)
def predict(
    model: Path, file: str, adapt: bool, mixed: bool, force: bool, same_scale: bool, **options: Any
) -> None:
    """Apply a saved model to new samples, and print CSV."""
    from cgpfc_cli.analysis.prediction import predict_file
    from cgpfc_cli.files import csv_text

    table = predict_file(
        model, file, given(options), "mixed" if mixed else adapt, force, same_scale
    )
    click.echo(csv_text(table).encode(), nl=False)
