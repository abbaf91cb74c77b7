"""The commands that take a config."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cgpfc_cli.cli.options import Decorator, running, together
from cgpfc_cli.errors import InputError

if TYPE_CHECKING:
    from cgpfc_cli.experiment.config import Config

_experiment_options = together(
    click.argument("configs", nargs=-1, required=True, metavar="CONFIG..."),
    running("Run the first N seeds."),
    click.option(
        "--dataset", "datasets", multiple=True, metavar="NAME", help="Only this data set."
    ),
    click.option("--method", "methods", multiple=True, metavar="NAME", help="Only this method."),
    click.option("--dry-run", is_flag=True, help="Only count the tasks that are done and left."),
)
_check_options = together(
    click.option("--check", is_flag=True, help="Exit 1 if a number leaves its tolerance."),
    click.option("--accept", is_flag=True, help="Save these results as the ones --check expects."),
)
_EPILOG = """CONFIG is a YAML file, or one of demo, tran, tran-ablation, batur, batur-as-published
and beyond. --dataset and --method can be repeated."""


def _perform(
    command: str,
    whole: "Config",
    out: Path | None,
    jobs: int,
    seeds: int | None,
    scheduler: str | None,
    datasets: tuple[str, ...],
    methods: tuple[str, ...],
    dry_run: bool,
    check: bool = False,
    accept: bool = False,
) -> None:
    from cgpfc_cli.experiment.backend import Workers
    from cgpfc_cli.experiment.experiment import Experiment, require_same_files
    from cgpfc_cli.experiment.results import Results, tables_folder
    from cgpfc_cli.experiment.store import locked
    from cgpfc_cli.studies.catalogue import study_of

    study = study_of(whole)
    asked, out = whole.narrowed(seeds, datasets, methods), out or Path("results", whole.name)
    stage = "evaluate" if command in ("report", "run") else command
    if dry_run:
        n_done, n_left = Experiment(whole, asked, out).progress(stage)
        click.echo(f"{n_done + n_left} tasks: {n_done} done, {n_left} left.")
        return
    # A check that first computed what is missing could never find anything missing.
    experiment = None if command == "report" and check else Experiment(whole, asked, out)
    with locked(out):
        if experiment:
            tables = experiment.compute(stage, Workers(jobs, scheduler))
        if command == stage:
            click.echo(_summary(stage, tables))
            return
        from cgpfc_cli.report.check import accept_results, check_results
        from cgpfc_cli.report.markdown import terminal_table
        from cgpfc_cli.report.numbers import Numbers
        from cgpfc_cli.report.saving import save_document

        results = Results.load(tables_folder(out, whole, asked), asked)
        if not experiment:
            require_same_files(results)
        document = study.report(Numbers(results))
        save_document(document, results.folder)
        click.echo(terminal_table(document.tables[0]))
        click.echo(f"Report: {results.folder / 'report.html'}", err=True)
        if accept:
            click.echo(accept_results(results))
        if check:
            click.echo(check_results(results, study))


def _summary(stage: str, tables: dict[str, Any]) -> str:
    """Means over seeds and folds."""
    from tabulate import tabulate

    name, keys, values = {
        "cluster": ("clusters", ["dataset", "threshold"], ["n_clusters", "silhouette"]),
        "construct": ("fits", ["dataset", "method"], ["fitness", "n_features", "n_nodes"]),
        "select": ("stability", ["dataset", "method"], ["jaccard", "nogueira", "size"]),
        "evaluate": (
            "scores",
            ["dataset", "method", "feature_set", "classifier"],
            ["accuracy", "balanced_accuracy"],
        ),
    }[stage]
    means = tables[name].groupby(keys, sort=False)[values].mean()
    rows = [[*key, *(f"{value:.3f}" for value in row)] for key, row in means.iterrows()]
    return tabulate(rows, [*keys, *values], disable_numparse=True) if rows else ""


def _command(name: str, summary: str, *more_options: Decorator) -> click.Command:
    def callback(configs: tuple[str, ...], **options: Any) -> None:
        from cgpfc_cli.experiment.config_file import load_config

        if options["out"] and len(configs) > 1:
            raise InputError("--out holds one experiment, so give it one config.")
        for config in [load_config(source) for source in configs]:  # all are checked first
            _perform(name, config, **options)

    decorate = together(_experiment_options, *more_options)
    return click.command(name, help=summary, epilog=_EPILOG)(decorate(callback))


COMMANDS = (
    _command("run", "Run all five stages of an experiment.", _check_options),
    _command("cluster", "Cluster the features of each training fold."),
    _command("construct", "Evolve a formula per data set, method, seed and fold."),
    _command("select", "Select features per data set, method, seed and fold."),
    _command("evaluate", "Score formulas and subsets on the held-out samples."),
    _command(
        "report",
        """Write tables and figures.

        With --check nothing is computed, and missing results fail; `run --check` computes first.
        """,
        _check_options,
    ),
)
