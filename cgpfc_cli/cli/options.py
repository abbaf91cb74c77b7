"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

Decorator = Callable[[Any], Any]


def together(*decorators: Decorator) -> Decorator:
    def decorate(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _usable_cores() -> int:
    from joblib import cpu_count

    return cpu_count()


def running(seeds_help: str | None) -> Decorator:
    seeds = click.option("--seeds", type=click.IntRange(1, 10_000), metavar="N", help=seeds_help)
    return together(
        click.option(
            "--out",
            type=click.Path(file_okay=False, path_type=Path),
            help="The output folder.  [default: results/<name>]",
        ),
        click.option(
            "--jobs",
            type=click.IntRange(min=1),
            metavar="N",
            default=_usable_cores,
            help="Worker processes.  [default: the cores this process may use]",
        ),
        *([seeds] if seeds_help else []),
        click.option("--scheduler", metavar="ADDRESS", help="Run the tasks on this Dask cluster."),
    )
