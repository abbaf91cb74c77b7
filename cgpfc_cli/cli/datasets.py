"""The `datasets` command."""

import click

from cgpfc_cli.errors import InputError, suggestion


@click.command("datasets")
@click.argument("names", nargs=-1)
@click.option("--fetch", "download", is_flag=True, help="Download and verify what is missing.")
def list_datasets(names: tuple[str, ...], download: bool) -> None:
    """List, download and verify the benchmark data (all, or NAMES with citations)."""
    from tabulate import tabulate

    from cgpfc_cli.data.registry import benchmarks, fetch, status

    known, rows = benchmarks(), []
    for name in names or known:
        if name not in known:
            raise InputError(f"Unknown data set {name!r}. {suggestion(name, known)}")
        if download:
            fetch(name)
        entry = known[name]
        rows.append(
            [name, entry.samples, entry.features, len(entry.classes), status(name), entry.title]
        )
    click.echo(tabulate(rows, ["name", "samples", "features", "classes", "status", "about"]))
    for name in names:
        click.echo(f"{name}: {known[name].citation}")
