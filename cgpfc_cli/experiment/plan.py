"""A config, spelled out as tasks: one for each data set, seed and fold."""

import logging
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from cgpfc_cli.experiment import actions
from cgpfc_cli.experiment.actions import Fitting, Scoring, Tuning
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.entries import ClassifierEntry, DatasetEntry, MethodEntry, combinations
from cgpfc_cli.experiment.parts import PerSample, Split
from cgpfc_cli.experiment.relabelling import relabelled
from cgpfc_cli.experiment.splits import splits
from cgpfc_cli.folds import class_sizes
from cgpfc_cli.methods import outside
from cgpfc_cli.methods.adapter import Record
from cgpfc_cli.methods.catalogue import OWN
from cgpfc_cli.methods.scoring.scorer import Scorer
from cgpfc_cli.sources import digest, module_digest, versions

TUNE_FOLDS = 3
SPLITS_PER_SHUFFLE = 4  # whose features are compared, for the stability under shuffled labels

logger = logging.getLogger(__name__)


class Work(NamedTuple):
    """One stored record. With the split's key, its key stands for all that it depends on."""

    key: str
    stage: str
    labels: dict[str, Any]  # data set and method; feature set and classifier if it has scores
    action: Callable[..., Record]
    needs: str | None = None  # the key of the record that the action takes
    is_outside: bool = False
    is_fit: bool = False
    test: int = 0  # which of the split's tests it scores
    per_sample: PerSample | None = None  # see `Method.per_sample`


class Task(NamedTuple):
    dataset: str
    seed: int
    split: Split
    split_key: str
    steps: list[Work]  # each after the one that it needs
    control: Split | None = None  # with shuffled labels, for steps labelled "shuffle"

    def __str__(self) -> str:
        return f"{self.dataset}, seed {self.seed}, fold {self.split.fold}"


def engine_digest() -> str:
    """Of the code that prepares and scores any split, and of the libraries."""
    return digest(module_digest(actions.__name__), versions())


def plan(config: Config, cohorts: dict[str, Cohort]) -> list[Task]:
    planner, engine, tasks = _Planner(config), engine_digest(), []
    families: dict[tuple[str, bool], list[DatasetEntry]] = {}
    for dataset in config.datasets:  # validation cohorts share the fits of their training set
        trained = (dataset.trained_on or dataset.name, bool(dataset.trained_on))
        families.setdefault(trained, []).append(dataset)
    for (name, _), family in families.items():
        dataset = family[0]
        cohort, protocol = cohorts[dataset.name], config.protocol_of(dataset)
        for seed in config.seed_range(dataset):
            steps = list(planner.steps(family, seed))
            folds = list(splits(cohort, dataset, protocol, seed))
            for split in folds:
                key = f"{cohort.checksum[:16]}/{digest(engine, split)}"
                shuffle = (seed * len(folds) + split.fold) // SPLITS_PER_SHUFFLE
                task = Task(name, seed, split, key, steps)
                tasks.append(planner.with_control(task, dataset, cohort, shuffle))
        if protocol.kind == "cross-validation" and len(folds) < protocol.folds:
            logger.info("%s: the smallest class allows only %d folds.", name, len(folds))
    return tasks


def steps_for(stage: str, task: Task) -> list[Work]:
    """The steps of a stage, with those that they need. "evaluate" needs them all."""
    wanted = [step for step in task.steps if stage in (step.stage, "evaluate")]
    keys = {step.key for step in wanted} | {step.needs for step in wanted}
    return [step for step in task.steps if step.key in keys]


class _Planner:
    def __init__(self, config: Config) -> None:
        self.config, self.fingerprint = config, cache(outside.fingerprint)
        self.scorers = {c.name: self._scorer(c) for c in config.classifiers}
        self.keys = {method.name: self._key(method) for method in config.methods}

    def steps(self, family: list[DatasetEntry], seed: int) -> Iterator[Work]:
        for method in self.config.methods:
            for dataset in family:
                if any(method is other for other in self.config.methods_on(dataset)):
                    yield from self._steps(dataset, method, seed)

    def with_control(self, task: Task, dataset: DatasetEntry, cohort: Cohort, shuffle: int) -> Task:
        """The task, with its methods also fitted on shuffled labels, if that is its turn."""
        methods = [
            m for m in self.config.methods_on(dataset) if shuffle < self.config.shuffles_of(m)
        ]
        if not methods or dataset.shuffle_labels or dataset.tested_on:
            return task
        train = task.split.train
        y = relabelled(cohort.y, cohort.groups, cohort.batches, shuffle)[train.rows]
        if np.count_nonzero(class_sizes(y, train.groups) > 1) < len(cohort.classes):
            return task
        prefix = f"shuffled-{digest(y)}/"
        steps = [
            step._replace(
                key=prefix + step.key,
                labels=step.labels | {"shuffle": shuffle},
                needs=step.needs and prefix + step.needs,
                stage=step.stage if step.is_fit else "",
            )
            for method in methods
            for step in self._fit_steps(dataset, method, task.seed)
        ]
        control = task.split._replace(train=train._replace(y=y))
        return task._replace(steps=[*task.steps, *steps], control=control)

    def _steps(self, dataset: DatasetEntry, method: MethodEntry, seed: int) -> Iterator[Work]:
        *shared, fit = self._fit_steps(dataset, method, seed)
        fitting = self._fitting(method, seed)
        test = dataset.test_position
        yield from shared
        if method.definition.kind == "classifier":
            scored = {"feature_set": method.definition.feature_sets[0], "classifier": OWN}
            action = partial(actions.predict, fitting=fitting, test=test)
            yield fit._replace(
                key=f"{fit.key}/{test}", labels=fit.labels | scored, action=action, test=test
            )
            return
        yield fit
        within = self.config.protocol_of(dataset).folds_within_test
        for feature_set in self.config.feature_sets_of(method):
            for classifier in self.config.classifiers_of(method):
                scorer, key = self.scorers[classifier.name]
                scoring = Scoring(feature_set, scorer, within)
                yield Work(
                    f"{fit.key}/{test}/{feature_set}/{key}/{within}",
                    "evaluate",
                    fit.labels | {"feature_set": feature_set, "classifier": classifier.name},
                    partial(actions.score, fitting=fitting, scoring=scoring, test=test),
                    fit.key,
                    fit.is_outside or bool(classifier.estimator),
                    test=test,
                )

    def _fit_steps(self, dataset: DatasetEntry, method: MethodEntry, seed: int) -> list[Work]:
        definition, labels = method.definition, {"dataset": dataset.name, "method": method.name}
        steps, needs = [], None
        if shared := method.shared:  # its key names no method and no seed
            code = module_digest(shared.function.__module__)
            needs = f"{shared.function.__name__}-{digest(code, shared.settings)}"
            steps.append(Work(needs, shared.stage, labels, partial(actions.share, shared=shared)))
        stage = {"selector": "select", "classifier": "evaluate"}.get(definition.kind, "construct")
        if definition.feature_sets[0] in ("constructed", "full"):
            stage = "construct" if definition.chooses_features else "evaluate"
        action = partial(actions.fit, fitting=self._fitting(method, seed))
        key, is_outside = f"{self.keys[method.name]}/seed-{seed}", bool(method.references)
        fit = Work(key, stage, labels, action, needs, is_outside, is_fit=True)
        return [*steps, fit._replace(per_sample=definition.per_sample)]

    def _fitting(self, method: MethodEntry, seed: int) -> Fitting:
        tuning = None
        if method.tune:
            scoring = None
            if method.definition.kind != "classifier":
                scorer = self.scorers[self.config.classifiers_of(method)[0].name][0]
                scoring = Scoring(self.config.feature_sets_of(method)[0], scorer)
            tuning = Tuning(combinations(method.tune), method.tune_folds or TUNE_FOLDS, scoring)
        return Fitting(method.definition, method.settings, seed, tuning)

    def _key(self, method: MethodEntry) -> str:
        definition = method.definition
        hooks = [module_digest(f.__module__) for f in (definition.shared, definition.replay) if f]
        tuning = None
        if method.tune:
            judges = [self.scorers[c.name][1] for c in self.config.classifiers_of(method)[:1]]
            tuning = [list(method.tune), method.tune_folds, judges, self.config.feature_sets[0]]
        chosen = outside.mapped([method.settings, method.tune], self.fingerprint)
        key = digest(definition.fingerprint(), definition.kind, hooks, chosen, tuning)
        return f"{method.method or 'outside'}-{key}"

    def _scorer(self, entry: ClassifierEntry) -> tuple[Scorer, str]:
        code = entry.estimator and self.fingerprint(entry.estimator)
        key = digest(code, outside.mapped(entry.settings, self.fingerprint))
        scorer = Scorer(entry.estimator or entry.classifier or "", entry.settings)
        return scorer, f"{entry.classifier or 'outside'}-{key}"
