"""How much of a design, such as a paper's experiment, a run covers."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from cgpfc_cli.experiment.config import Config, DatasetEntry, MethodEntry
from cgpfc_cli.report.completeness import Arm
from cgpfc_cli.report.document import Outcome, Verdict, listed
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.statistics import Runs

Settings = Mapping[str, Any]

_WITHOUT_EFFECT = {"stable": ("resamples", "stand_in_correlation")}  # on the genes chosen


class Scope:
    """Pairs each entry of the design with the run's closest one, whatever that is named.

    `datasets`, `methods` and `classifiers` go from the design's names to the run's. Candidates
    share a source, an `identity` or a classifier. `among` limits the run's data sets.
    """

    def __init__(
        self,
        numbers: Numbers,
        design: Config,
        identity: Callable[[MethodEntry], Hashable] = lambda method: method.method,
        among: list[str] | None = None,
    ) -> None:
        self.numbers, self.design, run = numbers, design, numbers.config
        self._changes: dict[tuple[str, str], list[str]] = {}
        offered = [d for d in run.datasets if among is None or d.name in among]
        self.datasets = self._paired(
            "data set",
            [(d.name, d.source, _dataset_settings(design, d)) for d in design.datasets],
            [(d.name, d.source, _dataset_settings(run, d)) for d in offered],
        )
        self.methods = self._paired(
            "method",
            *(
                [(m.name, identity(m), _method_settings(m)) for m in c.methods]
                for c in (design, run)
            ),
        )
        self.classifiers = self._paired(
            "classifier",
            *([(e.name, e.classifier, e.settings) for e in c.classifiers] for c in (design, run)),
        )

    def arm(self, method: str, classifier: str, feature_set: str = "constructed") -> Arm | None:
        """By the design's names. A method with no choice of features or classifier has its own."""
        if method not in self.methods:
            return None
        name, definition = (
            self.methods[method],
            self.numbers.methods[self.methods[method]].definition,
        )
        if definition.kind == "classifier":
            return self.numbers.arm(name)
        chosen = feature_set if definition.kind == "constructor" else definition.feature_sets[0]
        return Arm(name, chosen, self.classifiers.get(classifier, ""))

    def scores(
        self, dataset: str, method: str, classifier: str, feature_set: str = "constructed"
    ) -> Runs:
        """Accuracy, by the design's names."""
        arm = self.arm(method, classifier, feature_set)
        return self.numbers.scores(self.datasets.get(dataset, ""), arm)

    def is_faithful(self, dataset: str, method: str, classifier: str = "") -> bool:
        """Whether these ran with the design's settings, for however many seeds."""
        names = {"data set": dataset, "method": method, "classifier": classifier}
        return all(self._changes.get(item) == [] for item in names.items() if item[1])

    def gaps(self, *methods: str, feature_set: str = "constructed") -> list[str]:
        """Why the run is not the design, as far as these methods go (by default, all)."""
        methods = methods or tuple(method.name for method in self.design.methods)
        wanted = {
            "data set": [dataset.name for dataset in self.design.datasets],
            "method": list(methods),
            "classifier": [
                c.name for c in self.design.classifiers if self._needs_classifiers(methods)
            ],
        }
        gaps = []
        seeds = [self.numbers.seeds(name) for name in self.datasets.values()]
        if seeds and min(seeds) < self.design.seeds:
            gaps.append(f"only {min(seeds)} of {self.design.seeds} seeds ran")
        if absent := [n for kind in wanted for n in wanted[kind] if (kind, n) not in self._changes]:
            gaps.append(f"{listed(absent)} did not run")
        by_change: dict[str, list[str]] = {}
        for (kind, name), changes in self._changes.items():
            if changes and name in wanted[kind]:
                by_change.setdefault(listed(changes), []).append(name)
        gaps += [f"{listed(names)} ran with {change}" for change, names in by_change.items()]
        return gaps or self._holes(methods, feature_set)

    def verdict(self, claim: str, outcome: Outcome, evidence: str, gaps: list[str]) -> Verdict:
        """Undecided if there are gaps, with whatever evidence there is."""
        if not gaps:
            return Verdict(claim, outcome, evidence)
        so_far = f" In what ran: {evidence}" if evidence else ""
        return Verdict(claim, "undecided", f"This run cannot decide: {'; '.join(gaps)}.{so_far}")

    def caveat(self, what: str, feature_sets: Sequence[str] = ("constructed",)) -> str:
        gaps = dict.fromkeys(gap for one in feature_sets for gap in self.gaps(feature_set=one))
        return f"This is not {what}: {'; '.join(gaps)}." if gaps else ""

    def _needs_classifiers(self, methods: tuple[str, ...]) -> bool:
        return any(
            m.definition.kind != "classifier" for m in self.design.methods if m.name in methods
        )

    def _holes(self, methods: tuple[str, ...], feature_set: str) -> list[str]:
        cells = [(d, c.name) for d in self.datasets for c in self.design.classifiers]
        partial = [
            m for m in methods if not all(self.scores(d, m, c, feature_set) for d, c in cells)
        ]
        return (
            [f"a data set, classifier or feature set is missing for {listed(partial)}"]
            if partial
            else []
        )

    def _paired(self, kind: str, *sides: Sequence[tuple[str, Any, Settings]]) -> dict[str, str]:
        pairs, (wanted, offered) = {}, sides
        for name, identity, settings in wanted:
            changes = {
                other: [f"{key} {given[key]}" for key in given if given[key] != settings.get(key)]
                for other, other_identity, given in offered
                if other_identity == identity
            }
            if changes:
                pairs[name] = min(changes, key=lambda other: (len(changes[other]), other != name))
                self._changes[kind, name] = changes[pairs[name]]
        return pairs


def _method_settings(method: MethodEntry) -> Settings:
    ignored = _WITHOUT_EFFECT.get(method.method or "", ())
    return {key: value for key, value in method.settings.items() if key not in ignored}


def _dataset_settings(config: Config, dataset: DatasetEntry) -> Settings:
    protocol = config.protocol_of(dataset)
    unused = "folds" if protocol.kind == "holdout" else "test_size"
    settings = dataset.model_dump(exclude={"name", "source", "protocol", "seeds", "suite"})
    return settings | {"protocol": protocol.kind} | protocol.model_dump(exclude={"kind", unused})
