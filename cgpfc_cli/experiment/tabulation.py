"""Stored records, gathered into the CSV tables of an output folder."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.intervals import intervals
from cgpfc_cli.experiment.measures import MEASURES
from cgpfc_cli.experiment.plan import Task, Work
from cgpfc_cli.experiment.stability import stability
from cgpfc_cli.experiment.store import Store
from cgpfc_cli.formula.syntax import parse_for_display
from cgpfc_cli.formula.tree import Feature
from cgpfc_cli.methods.adapter import Record

Row = dict[str, Any]

_RUN = ["dataset", "method", "seed", "fold"]
_ARM = ["dataset", "method", "feature_set", "classifier"]
_FIRST_MEASURES = list(MEASURES)[:2]  # n_features keeps its released place, after these
COLUMNS = {
    "scores": [*_ARM, "seed", "fold", *_FIRST_MEASURES, "n_features", *list(MEASURES)[2:]],
    "clusters": [
        *["dataset", "seed", "fold", "n_clusters", "silhouette"],
        *["usual_silhouette", "n_relevant", "used_fallback", "threshold", "loose_pairs"],
    ],
    "fits": [*_RUN, "n_features", "n_nodes", "fitness", "n_evaluations"],
    "models": [*_RUN, "formula", "features"],
    "examples": [*_RUN, "formula", "features"],
    "stability": [
        "dataset",
        "method",
        "jaccard",
        "nogueira",
        "size",
        "jaccard_se",
        "shuffled_jaccard",
    ],
    # These are written only if they have rows.
    "stability_by_seed": ["dataset", "method", "n_seeds", "jaccard", "nogueira", "size"],
    "histories": [*_RUN, "best_fitness", "size"],
    "convergence": ["dataset", "method", "generation", "best_fitness", "low", "high", "size"],
    "tuning": [*_RUN, "setting", "value", "inner_score"],
    "validation": [*_ARM, "measure", "value", "low", "high"],
    "times": [*_RUN, "work", "cpu_seconds"],
}
ALWAYS_WRITTEN = list(COLUMNS)[:6]


class Finished(NamedTuple):
    task: Task
    step: Work
    record: Record

    def row(self) -> Row:
        return (
            {"seed": self.task.seed, "fold": self.task.split.fold} | self.step.labels | self.record
        )


def finished(tasks: Sequence[Task], store: Store, shuffled: bool = False) -> Iterator[Finished]:
    """The steps on the data set's labels, or else those of the control for stability."""
    for task in tasks:
        records = store.records(task.split_key)
        steps = [step for step in task.steps if ("shuffle" in step.labels) == shuffled]
        yield from (Finished(task, step, records[step.key]) for step in steps)


def tables(
    tasks: Sequence[Task], cohorts: dict[str, Cohort], store: Store
) -> dict[str, pd.DataFrame]:
    """Every table of COLUMNS, for tasks that are finished. Some may be empty."""
    rows: dict[str, list[Row]] = {name: [] for name in COLUMNS}
    controls = defaultdict(list)
    for row in (done.row() for done in finished(tasks, store, shuffled=True) if done.step.is_fit):
        controls[row["dataset"], row["method"], row["shuffle"]].append(row["features"])
    for done in finished(tasks, store):
        row, is_fit = done.row(), done.step.is_fit
        if (seconds := store.seconds[done.task.split_key].get(done.step.key)) is not None:
            work = "fit" if is_fit else done.step.stage
            rows["times"].append(row | {"work": work, "cpu_seconds": seconds})
        if "classifier" in row:
            rows["scores"].append(row)
            if cohorts[row["dataset"]].validation and row["seed"] == tasks[0].seed:
                rows["validation"] += _with_intervals(row, done)
        if done.step.stage == "cluster":
            rows["clusters"].append(row)
        for table, field in (("fits", "features"), ("histories", "history")):
            if is_fit and field in row:
                rows[table].append(row)
        for setting, value in row.get("chosen", {}).items():
            text = value if isinstance(value, str) else json.dumps(value)
            rows["tuning"].append(row | {"setting": setting, "value": text})
    _add_stability(rows, controls, cohorts)
    rows["models"] = list(_spelled(rows["fits"], cohorts))
    rows["examples"] = [row for row in rows["models"] if row["seed"] == tasks[0].seed]
    rows["convergence"] = list(_convergence(rows["histories"]))
    rows["histories"] = [
        row
        | {
            n: " ".join(f"{v:g}" for v in values)
            for n, values in zip(("best_fitness", "size"), row["history"], strict=True)
        }
        for row in rows["histories"]
    ]
    frames = {name: pd.DataFrame(rows[name], columns=COLUMNS[name]) for name in COLUMNS}
    # Methods with the same threshold share one clustering.
    return frames | {"clusters": frames["clusters"].drop_duplicates()}


def _by_method(rows: list[Row]) -> Iterator[tuple[Row, list[Row]]]:
    found = defaultdict(list)
    for row in rows:
        found[row["dataset"], row["method"]].append(row)
    yield from (({"dataset": d, "method": m}, own) for (d, m), own in found.items())


def _with_intervals(row: Row, done: Finished) -> list[Row]:
    tested = done.task.split.tests[done.step.test]
    answers = np.array(row["predicted"]), np.array(row["probabilities"])
    found = intervals(tested.y, *answers, tested.groups)
    return [row | {"measure": name} | estimate._asdict() for name, estimate in found.items()]


def _add_stability(
    rows: dict[str, list[Row]], controls: dict[Any, list[list[int]]], cohorts: dict[str, Cohort]
) -> None:
    for key, fits in _by_method(rows["fits"]):
        n_features = len(cohorts[key["dataset"]].features)
        found = stability([fit["features"] for fit in fits], n_features)
        ends = {fit["seed"]: at for at, fit in enumerate(fits)}.values()
        by_seed = [
            key
            | {"n_seeds": n}
            | {m: getattr(found, m)[end] for m in ("jaccard", "nogueira", "size")}
            for n, end in enumerate(ends, 1)
        ]
        shuffled = pd.Series(
            [
                stability(s, n_features).jaccard[-1]
                for k, s in controls.items()
                if k[:2] == tuple(key.values())
            ],
            dtype=float,
        )
        rows["stability_by_seed"] += by_seed
        last = {"jaccard_se": found.jaccard_se, "shuffled_jaccard": shuffled.mean()}
        rows["stability"].append(by_seed[-1] | last)


def _spelled(fits: list[Row], cohorts: dict[str, Cohort]) -> Iterator[Row]:
    """With the data set's names in place of columns."""
    printed = cache(lambda name: str(Feature(name)))
    for row in fits:
        names = {f"x{at}": cohorts[row["dataset"]].features[at] for at in row["features"]}
        formulas = [f for text in row.get("formulas", ()) for f in parse_for_display(text)]
        yield row | {
            "formula": "; ".join(str(formula.renamed(names)) for formula in formulas),
            "features": ", ".join(map(printed, names.values())),
        }


def _convergence(fits: list[Row]) -> Iterator[Row]:
    """Means over the fits, with the quartiles of fitness. A search that stopped keeps its last."""
    for key, own in _by_method(fits):
        length = max(len(fit["history"][0]) for fit in own)
        padded = [[h + h[-1:] * (length - len(h)) for h in fit["history"]] for fit in own]
        fitness, size = np.moveaxis(np.array(padded), 1, 0)
        with np.errstate(invalid="ignore"):  # a user's fitness may be infinite
            columns = [
                fitness.mean(axis=0),
                *np.percentile(fitness, [25, 75], axis=0),
                size.mean(axis=0),
            ]
        for generation, values in enumerate(zip(*columns, strict=True)):
            yield key | dict(zip(COLUMNS["convergence"][2:], (generation, *values), strict=True))
