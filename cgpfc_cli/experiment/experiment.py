"""A config and an output folder: the one path from data sets to tables."""

import logging
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.loading import load_dataset
from cgpfc_cli.data.registry import benchmarks
from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.backend import Workers
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.config import Config, DatasetEntry
from cgpfc_cli.experiment.plan import Task, plan, steps_for
from cgpfc_cli.experiment.results import Results, read_run, tables_folder, write_results
from cgpfc_cli.experiment.runner import run, unfinished
from cgpfc_cli.experiment.store import Store
from cgpfc_cli.experiment.tabulation import tables

logger = logging.getLogger(__name__)


def read(entry: DatasetEntry) -> Dataset:
    data = load_dataset(entry.source, **entry.read_options)
    for note in data.notes:
        logger.info("%s: %s", entry.name, note)
    return data


def require_same_files(results: Results) -> None:
    """Refuse results of a user's file that has changed since. Benchmarks cannot change."""
    for entry in results.config.datasets:
        if entry.source not in benchmarks():
            checksum = Cohort.of(read(entry), entry).checksum
            if checksum != results.datasets[entry.name]["checksum"]:
                raise RunError(
                    f"{entry.source} has changed since {results.folder} was computed. "
                    "`cgpfc run --check` computes it again."
                )


class Experiment:
    """Loads and checks every data set, and plans the tasks. Hold `locked(out)` to compute."""

    def __init__(
        self,
        whole: Config,
        asked: Config,
        out: Path,
        reader: Callable[[DatasetEntry], Dataset] = read,
    ) -> None:
        read_run(out)  # refuses a later format before any work
        self.whole, self.asked, self.out, self.store = whole, asked, out, Store(out)
        self.cohorts: dict[str, Cohort] = {}
        loaded: dict[str, Cohort] = {}
        for entry in asked.datasets:
            key = repr((entry.source, entry.read_options, entry.normalise))
            if key not in loaded:
                loaded[key] = Cohort.of(reader(entry), entry)
            self.cohorts[entry.name] = loaded[key]
        self.tasks = plan(asked, self.cohorts)

    def progress(self, stage: str) -> tuple[int, int]:
        """How many of the stage's tasks are done, and how many are left."""
        staged = self._staged(stage)
        n_left = len(unfinished(staged, self.store))
        return len(staged) - n_left, n_left

    def compute(self, stage: str, workers: Workers) -> dict[str, pd.DataFrame]:
        """Do what the stage lacks, then write and return its tables."""
        staged = self._staged(stage)
        if left := unfinished(staged, self.store):
            logger.info("%s: %d of %d tasks to do.", self.asked.name, len(left), len(staged))
            run(left, self.cohorts, self.store, workers)
        found = tables(staged, self.cohorts, self.store)
        if not staged:
            logger.info("%s has no method with anything to %s.", self.asked.name, stage)
            return found
        folder = tables_folder(self.out, self.whole, self.asked)
        if folder != self.out:
            logger.info("%s holds a larger run, so these tables go to %s.", self.out, folder)
        write_results(folder, stage, self.whole, self.asked, self.cohorts, found)
        return found

    def _staged(self, stage: str) -> list[Task]:
        return [t._replace(steps=steps) for t in self.tasks if (steps := steps_for(stage, t))]
