"""The files that say what a run found and how: its CSV tables, `config.yaml` and `run.json`."""

import json
import platform
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import pandas as pd

from cgpfc_cli.data.registry import benchmarks
from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.config_file import config_text
from cgpfc_cli.experiment.plan import ACTIONS_VERSION, digest
from cgpfc_cli.experiment.store import FORMAT
from cgpfc_cli.experiment.tabulation import COLUMNS
from cgpfc_cli.files import check_format, csv_text, read_csv, write_file

PACKAGES = ("cgpfc", "deap", "numba", "numpy", "pandas", "scikit-learn", "scipy")
_TEXT = ["dataset", "method", "feature_set", "classifier", "formula", "features"]
_WRITTEN_BY = {
    "cluster": ["clusters"],
    "construct": ["clusters", "fits", "models", "examples"],
    "select": ["fits", "models", "examples", "stability"],
    "evaluate": list(COLUMNS),
}


@dataclass(frozen=True, eq=False)
class Results:
    """A finished experiment. A table that does not apply to it is empty."""

    config: Config
    folder: Path
    datasets: dict[str, dict[str, Any]]  # samples, features, classes, log_cpm and checksum
    versions: dict[str, str]
    scores: pd.DataFrame
    clusters: pd.DataFrame
    stability: pd.DataFrame
    fits: pd.DataFrame  # n_nodes is the size of the largest formula
    examples: pd.DataFrame  # the formulas and features of the first seed

    @classmethod
    def load(cls, folder: Path, config: Config) -> Self:
        """Read the folder's tables, which must come from this config's evaluation."""
        run = read_run(folder)
        if run.get("recipe") != _recipe(config) or run.get("stage") != "evaluate":
            raise RunError(
                f"Results are missing: {folder} holds no finished run of this config with these "
                "options. `cgpfc run` computes them, and takes --check too."
            )
        tables = {}
        for name in ("scores", "clusters", "stability", "fits", "examples"):
            path = folder / f"{name}.csv"
            try:
                tables[name] = read_csv(path, _TEXT)[COLUMNS[name]]
            except (OSError, ValueError, KeyError) as error:
                raise RunError(f"{path} is missing or damaged; `cgpfc run` rewrites it.") from error
        return cls(config, folder, run["datasets"], run["versions"], **tables)


def read_run(folder: Path) -> dict[str, Any]:
    """Empty if the folder has no readable `run.json`."""
    try:
        run = dict(json.loads((folder / "run.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
    check_format(folder / "run.json", run.get("format_version"), FORMAT)
    return run


def tables_folder(out: Path, whole: Config, asked: Config) -> Path:
    """`out`, unless a filtered run would replace the tables of a full or a larger one there."""
    run, covered = read_run(out), asked.coverage()
    if not run or _includes(covered, whole.coverage()):
        return out
    there = {(dataset, method): seeds for dataset, method, seeds in run.get("coverage", [])}
    is_larger = _includes(there, covered) and there != covered
    return out / "partial" if is_larger or not run.get("filtered") else out


def write_results(
    folder: Path,
    stage: str,
    whole: Config,
    asked: Config,
    cohorts: dict[str, Cohort],
    tables: dict[str, pd.DataFrame],
) -> None:
    run = {
        "format_version": FORMAT,
        "stage": stage,
        "recipe": _recipe(asked),
        "filtered": not _includes(asked.coverage(), whole.coverage()),
        "versions": {"python": platform.python_version()} | {p: version(p) for p in PACKAGES},
        "datasets": {name: _summary(cohort) for name, cohort in cohorts.items()},
        "coverage": [[*pair, seeds] for pair, seeds in asked.coverage().items()],
    }
    before = read_run(folder)
    if all(before.get(key) == run[key] for key in ("recipe", "datasets")):
        if before["stage"] == "evaluate" != stage:
            return  # the tables there already hold all this and more
    elif before:
        # Until the last write below, nothing vouches for a mix of old and new tables.
        write_file(folder / "run.json", json.dumps(before | {"stage": None}))
    for name in _WRITTEN_BY[stage]:
        write_file(folder / f"{name}.csv", csv_text(tables[name]))
    write_file(folder / "config.yaml", config_text(asked))
    write_file(folder / "run.json", json.dumps(run, indent=1, ensure_ascii=False) + "\n")


def _includes(larger: dict[tuple[str, str], int], smaller: dict[tuple[str, str], int]) -> bool:
    return all(larger.get(pair, 0) >= seeds for pair, seeds in smaller.items())


def _recipe(config: Config) -> str:
    """Stands for every setting that a number depends on. A file counts by its checksum instead."""
    settings = config.model_dump(exclude={"name", "description", "report", "check"})
    for dataset in settings["datasets"]:
        if dataset["source"] not in benchmarks():
            del dataset["source"], dataset["labels"]
    return digest(ACTIONS_VERSION, [m.definition.version for m in config.methods], settings)


def _summary(cohort: Cohort) -> dict[str, Any]:
    return {
        "samples": len(cohort.y),
        "features": len(cohort.features),
        "classes": {
            name: int((cohort.y == code).sum()) for code, name in enumerate(cohort.classes)
        },
        "log_cpm": cohort.is_log_cpm,
        "checksum": cohort.checksum,
    }
