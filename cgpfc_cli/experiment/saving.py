"""Where an experiment's files go, and whether those that are there still hold."""

import logging
from collections.abc import Mapping
from pathlib import Path

from cgpfc_cli.data.registry import benchmarks
from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.experiment import load_cohorts
from cgpfc_cli.experiment.folder import manifest_of, publish
from cgpfc_cli.experiment.provenance import (
    coverage,
    includes,
    own_code,
    read_run,
    summary,
    users_files,
)
from cgpfc_cli.experiment.results import Results

logger = logging.getLogger(__name__)


def tables_folder(out: Path, whole: Config, asked: Config) -> Path:
    """`out`, unless a filtered run would replace the tables of a full or a larger one there."""
    run, covered = read_run(out), asked.coverage()
    if not run or includes(covered, whole.coverage()):
        return out
    there = coverage(run)
    is_larger = includes(there, covered) and there != covered
    return out / "partial" if is_larger or not run.get("filtered") else out


def save(results: Results, folder: Path, report: Mapping[str, str | bytes]) -> Path:
    """Write the tables, and the report if there is one. Returns where they went."""
    before = manifest_of(folder)
    if before and "model.json" in before.files:  # an analysis, whose report must stay with it
        folder = folder / "experiment"
        before = manifest_of(folder)
    if before and not report and _holds(folder, results):
        return folder
    publish(folder, {**results.files, **report}, results.origins)
    return folder


def _holds(folder: Path, results: Results) -> bool:
    """Whether the folder has this result, or a later stage of it, perhaps with a report."""
    there = read_run(folder)
    is_later = there.get("stage") == "evaluate" != results.run["stage"]
    if is_later:
        return there | {"stage": None} == results.run | {"stage": None}
    paths = {folder / name: text.encode() for name, text in results.files.items()}
    return all(path.is_file() and path.read_bytes() == text for path, text in paths.items())


def require_current(results: Results) -> None:
    """Refuse results of a user's file or code that has changed since. Benchmarks cannot change."""
    config, advice = results.config, "`cgpfc run --check` computes it again."
    own = tuple(
        entry
        for entry in config.datasets
        if any(one.source not in benchmarks() for one in (entry, *entry.validation))
    )
    for name, cohort in load_cohorts(config.model_copy(update={"datasets": own})).items():
        if not results.datasets[name].items() <= summary(cohort).items():
            raise RunError(f"{name} has changed since {results.folder} was computed. {advice}")
    for name, now in users_files(config).items():
        if results.run["users_files"].get(name) != now:
            raise RunError(f"{name} has changed since {results.folder} was computed. {advice}")


def note_if_older(results: Results) -> None:
    if results.run.get("own_code") != own_code(results.config):
        logger.info(
            "%s was computed by another version of cgpfc or its libraries, which run.json names. "
            "`cgpfc run` computes it with this one.",
            results.folder,
        )
