"""A finished experiment's numbers, looked up by name. What did not run is empty or NaN."""

from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from functools import cache
from typing import Any, Self, TypeVar

import numpy as np

from cgpfc_cli.experiment.entries import DatasetEntry, Protocol
from cgpfc_cli.experiment.measures import MEASURES
from cgpfc_cli.experiment.results import Results
from cgpfc_cli.report.completeness import SCHEMAS, Arm, arms_of, require_complete
from cgpfc_cli.report.statistics import Comparison, Runs, compare, holm

Key = TypeVar("Key", bound=Hashable)

SCALES = {name: measure.scale for name, measure in MEASURES.items()} | {"fitness": 100}
RANDOM_SPLITS = ("cross-validation", "holdout")  # the protocols whose splits follow the seed


class Numbers:
    """Scores and fitness are in percent."""

    def __init__(self, results: Results) -> None:
        require_complete(results)
        self.results, self.config = results, results.config
        self.datasets = {dataset.name: dataset for dataset in self.config.datasets}
        self.methods = {method.name: method for method in self.config.methods}
        self.arms = {name: arms_of(self.config, method) for name, method in self.methods.items()}
        self.sources = _sources(self.datasets.values())
        self._runs = cache(self._gathered)
        self._tables, self._rows = {}, {}
        for name, schema in SCHEMAS.items():
            table = getattr(results, name)
            table = table.sort_values(["seed", "fold"]) if "seed" in table else table
            self._tables[name] = {column: table[column].to_numpy() for column in table}
            self._rows[name] = table.groupby(schema.keys, sort=False).indices

    def only(self, datasets: Iterable[str]) -> Self:
        """A view of some of the data sets, which any section can report on."""
        part = copy(self)
        part.datasets = {name: self.datasets[name] for name in datasets}
        part.sources = _sources(part.datasets.values())
        return part

    def label(self, method: str, family: bool = False) -> str:
        """A built-in method's title, or a user's name for it. `family` drops a grid's point."""
        entry = self.methods[method]
        name = entry.grid_of or method
        title = entry.definition.title if name == entry.method else name
        return title if family else title + method.removeprefix(name)

    def tested(self, dataset: str) -> dict[str, Any]:
        """The `samples` and `classes` of the cohort that the scores are of."""
        entry, facts = self.datasets[dataset], self.results.datasets[dataset]
        return facts["validation"][entry.test_position] if entry.tested_on else facts

    def scores(self, dataset: str, arm: Arm | None, measure: str = "accuracy") -> Runs:
        return self._runs("scores", (dataset, *(arm or ())), measure)

    def fits(self, dataset: str, method: str | None, measure: str) -> Runs:
        return self._runs("fits", (dataset, method), measure)

    def clusters(self, dataset: str, threshold: float | None, measure: str) -> Runs:
        return self._runs("clusters", (dataset, threshold), measure)

    def stability(self, dataset: str, method: str | None, measure: str = "jaccard") -> float:
        rows = self._rows["stability"].get((dataset, method))
        return np.nan if rows is None else float(self._tables["stability"][measure][rows[0]])

    def features_used(self, dataset: str, method: str) -> Runs:
        """Of the data's own, so those in a formula. Empty if a transformer does not say."""
        arm = self.arm(method)
        if arm and arm.feature_set == "transformed":
            return Runs()
        return self.fits(dataset, method, "n_features") or self.scores(dataset, arm, "n_features")

    def arm(self, method: str | None, feature_set: str = "", classifier: str = "") -> Arm | None:
        """The method's arm with this feature set and classifier, or else with its first ones."""
        return max(
            self.arms.get(method or "", []),
            key=lambda arm: (arm.feature_set == feature_set, arm.classifier == classifier),
            default=None,
        )

    def protocol(self, dataset: str) -> Protocol:
        return self.config.protocol_of(self.datasets[dataset])

    def seeds(self, dataset: str) -> int:
        return self.config.seeds_of(self.datasets[dataset])

    def methods_on(self, dataset: str) -> list[str]:
        return [method.name for method in self.config.methods_on(self.datasets[dataset])]

    def compare(self, pairs: Mapping[Key, tuple[str, Runs, Runs]]) -> dict[Key, Comparison]:
        """Test each (data set, runs, reference) that ran, as one family under Holm's correction."""
        found = {}
        for key, (dataset, runs, reference) in pairs.items():
            if runs and reference:
                found[key] = _compare(runs, reference, self.protocol(dataset))
        adjusted = holm([comparison.corrected for comparison in found.values()])
        return {
            key: comparison._replace(corrected=float(p))
            for (key, comparison), p in zip(found.items(), adjusted, strict=True)
        }

    def _gathered(self, name: str, key: tuple[Any, ...], measure: str) -> Runs:
        rows = self._rows[name].get(key)
        if rows is None:
            return Runs()
        values = self._tables[name][measure][rows].astype(float).reshape(self.seeds(key[0]), -1)
        if np.isnan(values).all(axis=1).any():
            return Runs()
        # A fold where the measure is undefined leaves its seed's mean as it is.
        filled = np.where(np.isnan(values), np.nanmean(values, axis=1, keepdims=True), values)
        return Runs(filled * SCALES.get(measure, 1))


def _compare(runs: Runs, reference: Runs, protocol: Protocol) -> Comparison:
    n_folds = runs.values.shape[1]
    ratio = 1 / (n_folds - 1) if n_folds > 1 else np.nan
    if protocol.kind == "holdout":
        ratio = protocol.test_size / (1 - protocol.test_size)
    if protocol.kind in RANDOM_SPLITS:
        return compare(runs, reference, ratio, protocol.fixed_split)
    # The data fix the splits. Over seeds, any gap between two steady methods would be significant.
    return compare(runs, reference, ratio, True)._replace(wilcoxon=np.nan, margin=np.nan)


def _sources(datasets: Iterable[DatasetEntry]) -> dict[str, str]:
    """What each data set with true labels counts as, across data sets.

    Those that share a file, to train or to test on, are not independent and count as one.
    """
    files = {
        d.name: {d.source, *([d.validation[d.test_position].source] if d.tested_on else [])}
        for d in datasets
        if not d.shuffle_labels
    }
    linked: dict[str, set[str]] = {}
    for own in files.values():
        joined = own.union(*(linked.get(file, ()) for file in own))
        linked |= dict.fromkeys(joined, joined)
    return {name: min(linked[min(own)]) for name, own in files.items()}
