"""Stored records, gathered into the CSV tables of an output folder."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cgpfc_cli.experiment.actions import Record, renamed
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.plan import Step, Task
from cgpfc_cli.experiment.stability import jaccard, jaccard_error, nogueira
from cgpfc_cli.experiment.store import Store
from cgpfc_cli.formula.tree import Feature

_RUN = ["dataset", "method", "seed", "fold"]
COLUMNS = {
    "clusters": [
        *["dataset", "seed", "fold", "n_clusters", "silhouette"],
        *["usual_silhouette", "n_relevant", "used_fallback", "threshold"],
    ],
    "fits": [*_RUN, "n_features", "n_nodes", "fitness"],
    "models": [*_RUN, "formula", "features"],
    "examples": [*_RUN, "formula", "features"],
    "stability": ["dataset", "method", "jaccard", "nogueira", "size", "jaccard_se"],
    "scores": [
        *["dataset", "method", "feature_set", "classifier", "seed", "fold"],
        *["accuracy", "balanced_accuracy", "n_features", "roc_auc"],
    ],
}


class Finished(NamedTuple):
    task: Task
    step: Step
    record: Record

    def row(self) -> dict[str, Any]:
        place = {"dataset": self.task.dataset, "seed": self.task.seed, "fold": self.task.split.fold}
        return place | self.step.labels | self.record


def finished(tasks: Sequence[Task], store: Store) -> Iterator[Finished]:
    for task in tasks:
        records = store.records(task.split_key)
        yield from (Finished(task, step, records[step.key]) for step in task.steps)


def tables(
    tasks: Sequence[Task], cohorts: dict[str, Cohort], store: Store
) -> dict[str, pd.DataFrame]:
    """Every table of COLUMNS, for tasks that are finished. Some may be empty."""
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in COLUMNS}
    subsets = defaultdict(list)
    spellers = {name: _speller(cohort.features) for name, cohort in cohorts.items()}
    for done in finished(tasks, store):
        row, dataset = done.row(), done.task.dataset
        if "n_clusters" in row:
            rows["clusters"].append(row)
        if "accuracy" in row:
            rows["scores"].append(row)
        if "features" in row:
            subsets[dataset, row["method"]].append(np.array(row["features"], dtype=int))
            spelled = row | {
                "formula": "; ".join(
                    renamed(f, spellers[dataset]) for f in row.get("formulas", ())
                ),
                "features": ", ".join(map(spellers[dataset], row["features"])),
            }
            rows["fits"].append(row)
            rows["models"].append(spelled)
            if row["seed"] == 0:
                rows["examples"].append(spelled)
    rows["stability"] = [
        {
            "dataset": dataset,
            "method": method,
            "jaccard": jaccard(found),
            "jaccard_se": jaccard_error(found),
            "nogueira": nogueira(found, len(cohorts[dataset].features)),
            "size": np.mean([len(subset) for subset in found]),
        }
        for (dataset, method), found in subsets.items()
    ]
    frames = {name: pd.DataFrame(rows[name], columns=COLUMNS[name]) for name in COLUMNS}
    # Methods with the same threshold share one clustering.
    return frames | {"clusters": frames["clusters"].drop_duplicates()}


def _speller(features: list[str]) -> Callable[[int], str]:
    return cache(lambda column: str(Feature(features[column])))
