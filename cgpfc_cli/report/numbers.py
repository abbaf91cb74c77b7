"""A finished experiment's numbers, looked up by name. What did not run is empty or NaN."""

from collections.abc import Hashable, Mapping
from typing import Any, TypeVar

import numpy as np

from cgpfc_cli.experiment.config import Protocol
from cgpfc_cli.experiment.results import Results
from cgpfc_cli.report.completeness import RULES, Arm, arms_of, require_complete
from cgpfc_cli.report.statistics import Comparison, Runs, compare, holm

Key = TypeVar("Key", bound=Hashable)

PERCENT = {"accuracy", "balanced_accuracy", "roc_auc", "fitness"}


class Numbers:
    """Scores and fitness are in percent."""

    def __init__(self, results: Results) -> None:
        require_complete(results)
        self.results, self.config = results, results.config
        self.datasets = {dataset.name: dataset for dataset in self.config.datasets}
        self.methods = {method.name: method for method in self.config.methods}
        self.arms = {name: arms_of(self.config, method) for name, method in self.methods.items()}
        # What counts across data sets: those with true labels, and one file only once.
        self.sources = {name: d.source for name, d in self.datasets.items() if not d.shuffle_labels}
        self._tables, self._rows = {}, {}
        for name, rules in RULES.items():
            table = getattr(results, name)
            table = table.sort_values(["seed", "fold"]) if "seed" in table else table
            self._tables[name] = {column: table[column].to_numpy() for column in table}
            self._rows[name] = table.groupby(rules.keys, sort=False).indices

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
        """Of the data's own: a constructed feature counts as those in its formula."""
        chosen = self.fits(dataset, method, "n_features")
        return chosen or self.scores(dataset, self.arm(method), "n_features")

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
                protocol, n_folds = self.protocol(dataset), runs.values.shape[1]
                ratio = 1 / (n_folds - 1) if n_folds > 1 else np.nan
                if protocol.kind == "holdout":
                    ratio = protocol.test_size / (1 - protocol.test_size)
                found[key] = compare(runs, reference, ratio, protocol.fixed_split)
        adjusted = holm([comparison.corrected for comparison in found.values()])
        return {
            key: comparison._replace(corrected=float(p))
            for (key, comparison), p in zip(found.items(), adjusted, strict=True)
        }

    def _runs(self, name: str, key: tuple[Any, ...], measure: str) -> Runs:
        rows = self._rows[name].get(key)
        if rows is None:
            return Runs()
        values = self._tables[name][measure][rows].astype(float).reshape(self.seeds(key[0]), -1)
        if np.isnan(values).all(axis=1).any():
            return Runs()
        # A fold where the measure is undefined leaves its seed's mean as it is.
        filled = np.where(np.isnan(values), np.nanmean(values, axis=1, keepdims=True), values)
        return Runs(filled * (100 if measure in PERCENT else 1))
