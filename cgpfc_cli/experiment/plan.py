"""A config, spelled out as tasks: one for each data set, seed and fold."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from cgpfc_cli.experiment import actions
from cgpfc_cli.experiment.actions import Record
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.config import Config, DatasetEntry, MethodEntry
from cgpfc_cli.experiment.splits import Split, n_folds, splits
from cgpfc_cli.methods.catalogue import OWN

logger = logging.getLogger(__name__)

# Raise it whenever preparing, clustering, grouping or scoring a split would give other results.
ACTIONS_VERSION = 1


class Step(NamedTuple):
    """One stored record. Its key stands for everything that the record depends on."""

    key: str
    stage: str
    labels: dict[str, str]  # its method, and its feature set and classifier if it has scores
    action: Callable[..., Record]
    needs: str | None = None  # the key of the record that the action takes


class Task(NamedTuple):
    dataset: str
    seed: int
    split: Split
    split_key: str
    steps: list[Step]  # each after the one that it needs

    def __str__(self) -> str:
        return f"{self.dataset}, seed {self.seed}, fold {self.split.fold}"


def digest(*values: Any) -> str:
    text = json.dumps(values, sort_keys=True, default=lambda array: array.tolist())
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def plan(config: Config, cohorts: dict[str, Cohort]) -> list[Task]:
    tasks = []
    for dataset in config.datasets:
        cohort, protocol = cohorts[dataset.name], config.protocol_of(dataset)
        folds = n_folds(cohort, protocol)
        if protocol.kind == "cross-validation" and folds < protocol.folds:
            logger.info("%s: the smallest class allows only %d folds.", dataset.name, folds)
        for seed in range(config.seeds_of(dataset)):
            steps = list(_steps(config, dataset, seed))
            for split in splits(cohort, dataset, protocol, seed):
                key = f"{cohort.checksum[:16]}/{digest(ACTIONS_VERSION, split)}"
                tasks.append(Task(dataset.name, seed, split, key, steps))
    return tasks


def steps_for(stage: str, task: Task) -> list[Step]:
    """The steps of a stage, with those that they need. "evaluate" needs them all."""
    wanted = [step for step in task.steps if stage in (step.stage, "evaluate")]
    keys = {step.key for step in wanted} | {step.needs for step in wanted}
    return [step for step in task.steps if step.key in keys]


def _steps(config: Config, dataset: DatasetEntry, seed: int) -> Iterator[Step]:
    within = config.protocol_of(dataset).folds_within_test
    for method in config.methods_on(dataset):
        definition, labels = method.definition, {"method": method.name}
        key = f"{method.method}-{digest(definition.version, method.settings)}/seed-{seed}"
        if shared := _shared_step(method):
            yield shared
        fit, needs = partial(actions.fit, method=method, seed=seed), shared.key if shared else None
        stage = "construct" if "constructed" in definition.feature_sets else "select"
        if definition.kind == "classifier":
            labels |= {"feature_set": definition.feature_sets[0], "classifier": OWN}
            yield Step(key, stage if stage == "construct" else "evaluate", labels, fit, needs)
            continue
        if definition.kind != "baseline":
            yield Step(key, stage, labels, fit, needs)
        for feature_set in config.feature_sets_of(method):
            for classifier in config.classifiers_of(method):
                scorer = f"{classifier.classifier}-{digest(classifier.settings, within)}"
                yield Step(
                    f"{key}/{feature_set}/{scorer}",
                    "evaluate",
                    labels | {"feature_set": feature_set, "classifier": classifier.name},
                    partial(
                        actions.score,
                        method=method,
                        feature_set=feature_set,
                        classifier=classifier,
                        folds_within_test=within,
                        seed=seed,
                    ),
                    None if definition.kind == "baseline" else key,
                )


def _shared_step(method: MethodEntry) -> Step | None:
    """Work whose key names no method and no seed, so that it is done once a split."""
    settings, labels = method.settings, {"method": method.name}
    if method.threshold is not None:
        action = partial(actions.cluster, threshold=method.threshold)
        return Step(f"clusters-{method.threshold}", "cluster", labels, action)
    if "n_groups" in settings:
        action = partial(actions.group, n_groups=settings["n_groups"])
        return Step(f"groups-{settings['n_groups']}", "group", labels, action)
    return None
