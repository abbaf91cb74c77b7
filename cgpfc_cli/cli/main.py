"""The `cgpfc` command. Modules under `cli` import the rest late, so that `--help` is instant."""

import gc
import logging
import signal
import sys
from types import FrameType
from typing import Any

import click

from cgpfc_cli.cli import analyze, datasets, experiments, predict, reading, validate
from cgpfc_cli.errors import InputError, RunError


class _Stopped(BaseException):
    """Unwinds the stack on a signal, which shuts the workers down."""


def _stop(number: int, frame: FrameType | None) -> None:
    raise _Stopped(number)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, RunError, OSError, MemoryError) as error:
            click.echo(f"Error: {str(error) or 'out of memory.'}", err=True)
            ctx.exit(2 if isinstance(error, InputError) else 1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cgpfc")
def cli() -> None:
    """Small readable models and stable gene lists for wide, small-sample data.

    Try `cgpfc run demo`, or `cgpfc analyze FILE` on your own data.
    """


for command in (
    analyze.analyze,
    predict.predict,
    validate.validate,
    reading.inspect,
    *experiments.COMMANDS,
    datasets.list_datasets,
):
    cli.add_command(command)


def main() -> None:
    gc.set_threshold(20_000)  # imports and stored records are many objects, and none is garbage
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    logger = logging.getLogger("cgpfc_cli")
    logger.addHandler(logging.StreamHandler())
    logger.setLevel(logging.INFO)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)
    try:
        cli()
    except _Stopped as stopped:
        click.echo("\nStopped. Finished work is kept: run the command again to go on.", err=True)
        sys.exit(128 + stopped.args[0])
    finally:
        gc.freeze()  # or Python would search them all for garbage on its way out
