"""A config and an output folder: the one path from data sets to tables."""

import logging
from collections.abc import Callable
from pathlib import Path

from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.experiment.backend import Workers
from cgpfc_cli.experiment.cohort import Cohort, read
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.entries import Source
from cgpfc_cli.experiment.other_cohorts import with_validation
from cgpfc_cli.experiment.plan import Task, plan, steps_for
from cgpfc_cli.experiment.provenance import describe_run, read_run
from cgpfc_cli.experiment.results import Results
from cgpfc_cli.experiment.runner import run, unfinished
from cgpfc_cli.experiment.store import Store
from cgpfc_cli.experiment.tabulation import tables
from cgpfc_cli.experiment.verification import verify

logger = logging.getLogger(__name__)


def load_cohorts(config: Config, reader: Callable[[Source], Dataset] = read) -> dict[str, Cohort]:
    """By data set. A file is read once, however many entries name it."""
    loaded: dict[str, Cohort] = {}

    def cohort_of(entry: Source) -> Cohort:
        key = entry.model_dump_json(include=Source.model_fields.keys() - {"name"})
        if key not in loaded:
            loaded[key] = Cohort.of(reader(entry), entry)
            if loaded[key].is_log_cpm:
                logger.info("%s: counts are taken as log-CPM (see `normalise`).", entry.name)
        return loaded[key]

    cohorts, trained = {}, {}
    for entry in config.datasets:
        cohorts[entry.name] = cohort = cohort_of(entry)
        cohort.require_learnable(entry.source)
        if name := entry.trained_on:
            if name not in trained:
                others = {other.name: cohort_of(other) for other in entry.validation}
                trained[name] = with_validation(name, cohort, others)
            cohorts[entry.name] = trained[name]
    return cohorts


class Experiment:
    """Loads and checks every data set and estimator, and plans the tasks."""

    def __init__(
        self, whole: Config, asked: Config, out: Path, reader: Callable[[Source], Dataset] = read
    ) -> None:
        read_run(out)  # refuses a later format before any work
        verify(asked)
        self.whole, self.asked, self.out, self.store = whole, asked, out, Store(out)
        self.cohorts = load_cohorts(asked, reader)
        self.tasks = plan(asked, self.cohorts)

    def staged(self, stage: str, shard: tuple[int, int] = (1, 1)) -> list[Task]:
        """The tasks of the I-th of N shards, with only the stage's steps."""
        staged = [t._replace(steps=steps) for t in self.tasks if (steps := steps_for(stage, t))]
        return staged[shard[0] - 1 :: shard[1]]

    def work(self, tasks: list[Task], workers: Workers) -> int:
        """Do those of these tasks that the store lacks, and count them."""
        if left := unfinished(tasks, self.store):
            logger.info("%s: %d of %d tasks to do.", self.asked.name, len(left), len(tasks))
            cohorts = [c for cohort in self.cohorts.values() for c in (cohort, *cohort.validation)]
            matrices = {cohort.checksum: cohort.X for cohort in cohorts}
            run(left, matrices, self.store, workers._replace(references=self.asked.references))
        return len(left)

    def compute(self, stage: str, workers: Workers) -> Results:
        """Do what the stage lacks. This writes only to the store."""
        staged = self.staged(stage)
        self.work(staged, workers)
        described = describe_run(stage, self.whole, self.asked, self.cohorts)
        return Results.of(self.asked, self.out, described, tables(staged, self.cohorts, self.store))
