"""Whether the tables hold exactly the rows that the config asks for."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from cgpfc_cli.data.registry import benchmarks
from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.entries import DatasetEntry, MethodEntry
from cgpfc_cli.experiment.measures import MEASURES
from cgpfc_cli.experiment.results import Results
from cgpfc_cli.methods.catalogue import OWN
from cgpfc_cli.report.document import printable


class Arm(NamedTuple):
    """What has one score on each split."""

    method: str
    feature_set: str
    classifier: str


class Schema(NamedTuple):
    keys: list[str]
    required: list[str]  # numbers that every row has
    optional: list[str]  # and those that may be undefined

    @property
    def measures(self) -> list[str]:
        return self.required + self.optional


_UNDEFINABLE = [name for name, measure in MEASURES.items() if measure.may_be_undefined]
SCHEMAS = {
    "scores": Schema(
        ["dataset", *Arm._fields],
        [name for name in (*MEASURES, "n_features") if name not in _UNDEFINABLE],
        _UNDEFINABLE,
    ),
    "fits": Schema(["dataset", "method"], ["n_features"], ["n_nodes", "fitness"]),
    "clusters": Schema(
        ["dataset", "threshold"], ["n_clusters", "n_relevant"], ["silhouette", "usual_silhouette"]
    ),
    "stability": Schema(["dataset", "method"], ["size"], ["jaccard", "nogueira"]),
}


def arms_of(config: Config, method: MethodEntry) -> list[Arm]:
    is_classifier = method.definition.kind == "classifier"
    classifiers = [OWN] if is_classifier else [c.name for c in config.classifiers_of(method)]
    return [
        Arm(method.name, *pair) for pair in product(config.feature_sets_of(method), classifiers)
    ]


def threshold_of(method: MethodEntry) -> float | None:
    """The redundancy threshold as clusters.csv spells it, if the method clusters."""
    return None if method.threshold is None else float(f"{method.threshold:.6g}")


def failure(headline: str, problems: Sequence[str]) -> RunError:
    return RunError("\n  ".join([headline, *map(printable, problems)]))


def require_complete(results: Results) -> None:
    problems = [f"{name}.csv: {text}" for name in SCHEMAS for text in _problems(results, name)]
    if problems:
        raise failure(f"{results.folder} is incomplete; `cgpfc run` rewrites its tables.", problems)


def _problems(results: Results, name: str) -> Iterator[str]:
    table, schema = getattr(results, name), SCHEMAS[name]
    places = [column for column in ("seed", "fold") if column in table]
    for column in [*places, *schema.measures]:
        if len(table) and not pd.api.types.is_numeric_dtype(table[column]):
            yield f"column {column} holds text"
            return
    rows_of = table.groupby(schema.keys, sort=False, dropna=False).indices
    found, numbers = table[places].to_numpy(), table[schema.required].to_numpy(dtype=float)
    for dataset in results.config.datasets:
        seeds, folds = results.config.seed_range(dataset), range(_n_folds(results, dataset))
        wanted = set(product(seeds, folds)) if places else {()}
        for key in _keys(results.config, dataset, name):
            rows, cell = rows_of.pop(key, []), " / ".join(map(str, key))
            present = set(map(tuple, found[rows].tolist()))
            if missing := wanted - present:
                yield f"{cell}: {len(missing)} of {len(wanted)} rows are missing"
            if extra := len(rows) - len(wanted & present):
                yield f"{cell}: {extra} of {len(rows)} rows are repeated or do not belong"
            if not np.isfinite(numbers[rows]).all():
                yield f"{cell}: a value is not a number"
    yield from (f"{' / '.join(map(str, key))}: not in the config" for key in rows_of)


def _keys(config: Config, dataset: DatasetEntry, name: str) -> list[tuple[object, ...]]:
    methods = config.methods_on(dataset)
    if name == "scores":
        return [(dataset.name, *arm) for method in methods for arm in arms_of(config, method)]
    if name == "clusters":
        thresholds = dict.fromkeys(map(threshold_of, methods))
        return [(dataset.name, threshold) for threshold in thresholds if threshold is not None]
    return [(dataset.name, m.name) for m in methods if m.definition.chooses_features]


def _n_folds(results: Results, dataset: DatasetEntry) -> int:
    protocol = results.config.protocol_of(dataset)
    if protocol.kind in ("holdout", "validation"):
        return 1
    may_have_groups = dataset.groups or dataset.source not in benchmarks()
    if may_have_groups or protocol.kind != "cross-validation":  # no record says how many
        return max(results.scores.fold[results.scores.dataset == dataset.name].nunique(), 1)
    return min(protocol.folds, *results.datasets[dataset.name]["classes"].values())
