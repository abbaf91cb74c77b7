"""The `predict` command."""

from pathlib import Path
from typing import Any

import click

from cgpfc_cli.cli.reading import given, layout_options


@click.command()
@click.argument("model", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("file")
@layout_options
@click.option(
    "--force", is_flag=True, help="Predict even if the values seem to be on another scale."
)
def predict(model: Path, file: str, force: bool, **options: Any) -> None:
    """Apply a saved model to new samples, and print CSV."""
    from cgpfc_cli.analysis.prediction import predict_file
    from cgpfc_cli.files import csv_text

    click.echo(csv_text(predict_file(model, file, given(options), force)).encode(), nl=False)
