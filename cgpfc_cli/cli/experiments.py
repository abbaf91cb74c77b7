"""The commands that take a config, and `merge`."""

import json
import re
from pathlib import Path
from typing import Any

import click

from cgpfc_cli.cli.options import Decorator, running, together
from cgpfc_cli.errors import InputError


def _seeds(context: click.Context, option: click.Parameter, text: str | None) -> int | range | None:
    if text is None:
        return None
    if found := re.fullmatch(r"(\d{1,4})\s*(?:-|\.\.)\s*(\d{1,4})", text.strip()):
        if seeds := range(int(found[1]), int(found[2]) + 1):
            return seeds
    elif re.fullmatch(r"\d{1,5}", text.strip()) and 1 <= int(text) <= 10_000:
        return int(text)
    raise click.BadParameter("Give a count from 1 to 10000, or the first and last seed, as 10-19.")


def _shard(context: click.Context, option: click.Parameter, text: str | None) -> Any:
    found = re.fullmatch(r"(\d{1,6})/(\d{1,6})", (text or "").strip())
    if text is not None and not (found and 1 <= int(found[1]) <= int(found[2])):
        raise click.BadParameter("Write I/N, with I from 1 to N, as 2/8.")
    return found and (int(found[1]), int(found[2]))


_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, a line a config.")
_experiment_options = together(
    click.argument("configs", nargs=-1, required=True, metavar="CONFIG..."),
    running(None),
    click.option(
        "--seeds", callback=_seeds, metavar="N|A-B", help="The first N seeds, or seeds A to B."
    ),
    click.option(
        "--dataset", "datasets", multiple=True, metavar="NAME", help="Only this data set."
    ),
    click.option("--method", "methods", multiple=True, metavar="NAME", help="Only this method."),
    click.option(
        "--shard", callback=_shard, metavar="I/N", help="Only the I-th of N parts, for `merge`."
    ),
    click.option("--dry-run", is_flag=True, help="Only count the tasks that are done and left."),
    _json_option,
)
_check_options = together(
    click.option("--check", is_flag=True, help="Exit 1 if a number leaves its tolerance."),
    click.option("--accept", is_flag=True, help="Save these results as the ones --check expects."),
)
_EPILOG = """CONFIG is a YAML file, an output folder, or one of demo, tran, tran-ablation, batur,
batur-as-published, batur-readings, beyond and transfer. --dataset and --method can be repeated."""


def _show(done: Any, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(done.facts, ensure_ascii=False, default=str))
    elif done.lines:
        click.echo("\n".join(done.lines))
    if "report" in done.facts:
        click.echo(f"Report: {done.facts['report']}", err=True)
    if done.failure:
        raise done.failure


def _command(name: str, summary: str, *more_options: Decorator) -> click.Command:
    def callback(configs: tuple[str, ...], as_json: bool, **options: Any) -> None:
        from cgpfc_cli.cli.stages import Job, perform

        if options["out"] and len(configs) > 1:
            raise InputError("--out holds one experiment, so give it one config.")
        if options["shard"] and (options.get("check") or options.get("accept")):
            raise InputError("A shard has no tables to check or accept. Merge the shards first.")
        for job in [Job.of(name, source, **options) for source in configs]:  # checks all
            _show(perform(job), as_json)

    decorate = together(_experiment_options, *more_options)
    return click.command(name, help=summary, epilog=_EPILOG)(decorate(callback))


@click.command()
@click.argument(
    "folders",
    nargs=-1,
    required=True,
    metavar="DIR...",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder."
)
@_json_option
def merge(folders: tuple[Path, ...], out: Path, as_json: bool) -> None:
    """Join the folders of shards, or of other slices, into that of one run."""
    from cgpfc_cli.cli.stages import perform_merge

    _show(perform_merge(list(folders), out), as_json)


COMMANDS = (
    _command("run", "Run all five stages of an experiment.", _check_options),
    _command("cluster", "Cluster the features of each training fold."),
    _command("construct", "Evolve a formula per data set, method, seed and fold."),
    _command("select", "Select features per data set, method, seed and fold."),
    _command("evaluate", "Score formulas and subsets on the held-out samples."),
    _command(
        "report",
        """Write tables and figures, from a finished run if the folder has one.

        With --check nothing is computed, and missing results fail; `run --check` computes first.
        """,
        _check_options,
    ),
    merge,
)
