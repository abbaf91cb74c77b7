"""Shards of an experiment, and joining them or other slices into one folder."""

import json
from pathlib import Path
from typing import Any

from cgpfc_cli.errors import InputError, RunError
from cgpfc_cli.experiment.config_file import config_content, validate_config
from cgpfc_cli.experiment.experiment import Experiment
from cgpfc_cli.experiment.provenance import (
    Run,
    coverage,
    describe_run,
    read_run,
    recipe,
    stored_config,
)
from cgpfc_cli.experiment.runner import unfinished
from cgpfc_cli.experiment.store import FORMAT, Store
from cgpfc_cli.files import check_format, write_file


def note_shard(experiment: Experiment, stage: str, report: bool, shard: tuple[int, int]) -> None:
    """Leave what `merge` needs to know. Shards of one folder write no file in common."""
    run = describe_run(stage, experiment.whole, experiment.asked, experiment.cohorts)
    note = run | {"whole": config_content(experiment.whole), "report": report}
    write_file(experiment.store.folder / "shard-{}-of-{}.json".format(*shard), json.dumps(note))


def gathered(folders: list[Path], out: Path) -> tuple[Experiment, str, bool]:
    """The experiment of all that the folders hold, its stage, and whether it had a report.

    Their records are copied to the store of `out`.
    """
    runs = [(folder, run) for folder in folders for run in _runs(folder)]
    first_folder, first = runs[0]
    for folder, run in runs:
        if recipe(run["whole"]) != recipe(first["whole"]) or run["stage"] != first["stage"]:
            raise InputError(
                f"{folder} and {first_folder} come from different configs or commands."
            )
    whole = validate_config(first["whole"], str(first_folder), first_folder)
    covered = [item for _, run in runs for item in coverage(run).items()]
    seeds = range(min(s.start for _, s in covered), max(s.stop for _, s in covered))
    datasets, methods = zip(*(pair for pair, _ in covered), strict=True)
    is_whole = all(
        {seed for other, s in covered if other == pair for seed in s} == set(wanted)
        for pair, wanted in whole.coverage().items()
    )
    asked = whole if is_whole else whole.narrowed(seeds, datasets, methods)
    experiment = Experiment(whole, asked, out)
    _require_same_sources(runs, describe_run(first["stage"], whole, asked, experiment.cohorts))
    tasks = experiment.staged(first["stage"])
    for store in map(Store, folders):
        for key in dict.fromkeys(task.split_key for task in tasks):
            new = {
                k: r
                for k, r in store.records(key).items()
                if k not in experiment.store.records(key)
            }
            experiment.store.add(key, new, store.seconds[key])
    if left := unfinished(tasks, experiment.store):
        raise RunError(
            f"{len(left)} of {len(tasks)} tasks are in none of these folders, such as {left[0]}. "
            f"Merge again with the shard that is missing, or finish with `cgpfc run --out {out}`."
        )
    return experiment, first["stage"], any(run["report"] for _, run in runs)


def _runs(folder: Path) -> list[Run]:
    runs: list[Any] = []
    for path in sorted(folder.glob("store/shard-*.json")):
        try:
            runs.append(dict(json.loads(path.read_bytes())))
        except (ValueError, TypeError):
            raise InputError(f"{path} is damaged. Run that shard again.") from None
        check_format(path, runs[-1].get("format_version"), FORMAT)
    if not runs and (config := stored_config(folder, run := read_run(folder))):
        runs = [{"whole": config_content(config), "report": (folder / "report.md").exists()} | run]
    if not runs:
        raise InputError(f"{folder} holds no finished shard or run.")
    return runs


def _require_same_sources(runs: list[tuple[Path, Run]], here: Run) -> None:
    for folder, run in runs:
        same = {
            "other versions of the libraries": run["versions"].items() <= here["versions"].items(),
            "another version of your code": run.get("outside_code", {}).items()
            <= here["outside_code"].items(),
            "other data": all(
                here["datasets"][name] == facts for name, facts in run["datasets"].items()
            ),
        }
        if difference := next((text for text, is_same in same.items() if not is_same), None):
            raise InputError(f"{folder} was computed with {difference} than are found here.")
