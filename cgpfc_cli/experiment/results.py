"""A finished experiment, as its files say it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from io import StringIO
from pathlib import Path
from typing import Any, Self

import pandas as pd

from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.config_file import config_content, config_text
from cgpfc_cli.experiment.provenance import Run, origins, read_run, recipe, stored_config
from cgpfc_cli.experiment.tabulation import ALWAYS_WRITTEN, COLUMNS
from cgpfc_cli.files import csv_text, read_csv

_TEXT = ["dataset", "method", "feature_set", "classifier", "formula", "features", "setting"]
_NOT_IN_FORMAT_1 = ["loose_pairs", "n_evaluations", "shuffled_jaccard"]


@dataclass(frozen=True, eq=False)
class Results:
    """A table that does not apply is empty. Nothing here imports an outside estimator."""

    config: Config
    folder: Path
    files: Mapping[str, str]  # the tables, config.yaml and run.json, written or not
    run: Run
    scores: pd.DataFrame
    clusters: pd.DataFrame
    stability: pd.DataFrame
    stability_by_seed: pd.DataFrame
    fits: pd.DataFrame  # n_nodes is the size of the largest formula
    examples: pd.DataFrame  # the formulas and features of the first seed
    convergence: pd.DataFrame
    tuning: pd.DataFrame
    validation: pd.DataFrame
    times: pd.DataFrame

    @classmethod
    def of(cls, config: Config, folder: Path, run: Run, tables: dict[str, pd.DataFrame]) -> Self:
        """Through the text of its files, so that a later report finds the very same numbers."""
        written = [name for name in tables if name in ALWAYS_WRITTEN or len(tables[name])]
        files = {f"{name}.csv": csv_text(tables[name]) for name in written}
        files["config.yaml"] = config_text(config)
        files["run.json"] = json.dumps(run, indent=1, ensure_ascii=False) + "\n"
        return cls._parsed(config, folder, files, run)

    @classmethod
    def load(cls, folder: Path, config: Config | None = None) -> Self:
        """Read the folder's tables, which must come from evaluating `config`, if it is given."""
        run = read_run(folder)
        stored = stored_config(folder, run) if run.get("stage") == "evaluate" else None
        config = config or stored
        if not (
            config and stored and recipe(config_content(config)) == recipe(config_content(stored))
        ):
            raise RunError(
                f"Results are missing: {folder} holds no finished run of this config with these "
                "options. `cgpfc run` computes them, and takes --check too."
            )
        for method in config.methods:
            if method.estimator:
                method.declare(*run["methods"][method.name])
        paths = [
            folder / name for name in ("config.yaml", "run.json", *(f"{n}.csv" for n in COLUMNS))
        ]
        files = {p.name: p.read_bytes().decode(errors="replace") for p in paths if p.is_file()}
        return cls._parsed(config, folder, files, run)

    @classmethod
    def _parsed(cls, config: Config, folder: Path, files: Mapping[str, str], run: Run) -> Self:
        tables = {}
        for name in (field.name for field in fields(cls) if field.name in COLUMNS):
            columns, text = COLUMNS[name], _TEXT + (["value"] if name == "tuning" else [])
            try:
                stand_in = "" if name in ALWAYS_WRITTEN else ",".join(columns)
                table = read_csv(StringIO(files.get(f"{name}.csv", stand_in)), text)
                later = {column: float("nan") for column in _NOT_IN_FORMAT_1 if column not in table}
                tables[name] = table.assign(**later)[columns]
            except (ValueError, KeyError) as error:
                path = folder / f"{name}.csv"
                raise RunError(f"{path} is missing or damaged; `cgpfc run` rewrites it.") from error
        return cls(config, folder, files, run, **tables)

    @property
    def datasets(self) -> dict[str, dict[str, Any]]:
        """Samples, features, classes and checksum; and the same of any validation cohorts."""
        return self.run["datasets"]

    @property
    def versions(self) -> dict[str, str]:
        return self.run["versions"]

    @property
    def filtered(self) -> bool:
        return bool(self.run["filtered"])

    @property
    def origins(self) -> set[str]:
        """For `publish`."""
        return origins(self.config, self.run)
