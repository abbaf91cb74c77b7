"""The three groups of data sets in `beyond`, and each method's means over one."""

import math
from collections.abc import Sequence
from statistics import fmean

from cgpfc_cli.methods.catalogue import OWN
from cgpfc_cli.report.completeness import Arm
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.labels import classifier_label, method_label
from cgpfc_cli.report.statistics import Comparison, Runs, pooled
from cgpfc_cli.studies.papers import GROUP_BASED, SEQUENTIAL, batur_design, tran_design
from cgpfc_cli.studies.scope import Scope

BASELINES = ("l2", "l1", "top-f-svm", "forest", "best-gene")
CONSTRUCTORS = ("cgpfc", "gpfc")
SELECTORS = (*GROUP_BASED, *SEQUENTIAL)


class Suite:
    """Data sets under one kind of protocol. A mean is empty unless the method ran on them all."""

    def __init__(self, scope: Scope, datasets: Sequence[str], classifier: str) -> None:
        self.scope, self.numbers = scope, scope.numbers
        self.datasets, self.classifier = list(datasets), classifier
        methods = (method for name in datasets for method in self.numbers.methods_on(name))
        self.methods = sorted(set(methods), key=list(self.numbers.methods).index)

    def panels(self) -> dict[str, "Suite"]:
        """The data sets of each `panel`."""
        panel_of = {name: self.numbers.datasets[name].panel for name in self.datasets}
        return {
            panel: self.only([name for name in self.datasets if panel_of[name] == panel])
            for panel in dict.fromkeys(panel_of.values())
            if panel
        }

    def only(self, datasets: Sequence[str]) -> "Suite":
        return Suite(self.scope, datasets, self.classifier)

    def named(self, *methods: str) -> list[str]:
        """The run's names for those of the design's methods that ran on every data set."""
        names = (self.scope.methods.get(method, "") for method in methods)
        return [name for name in names if self.score(name)]

    def arm(self, method: str) -> Arm | None:
        return self.numbers.arm(
            method, "constructed", self.scope.classifiers.get(self.classifier, "")
        )

    def label(self, method: str) -> str:
        arm = self.arm(method)
        scorer = f" + {classifier_label(arm.classifier)}" if arm and arm.classifier != OWN else ""
        return method_label(method) + scorer

    def score(self, method: str, measure: str = "accuracy") -> Runs:
        return pooled([self.numbers.scores(d, self.arm(method), measure) for d in self.datasets])

    def genes(self, method: str) -> float:
        return pooled([self.numbers.features_used(d, method) for d in self.datasets]).mean

    def most(self, method: str, measure: str) -> float:
        """The largest `n_features` or `n_nodes` of any one model."""
        runs = [self.numbers.fits(d, method, measure) for d in self.datasets]
        return max((float(r.values.max()) for r in runs if r), default=math.nan)

    def stability(self, method: str, measure: str = "jaccard") -> float:
        return fmean(
            [self.numbers.stability(d, method, measure) for d in self.datasets] or [math.nan]
        )

    def against(self, reference: str, measure: str = "accuracy") -> dict[str, Comparison]:
        base = self.score(reference, measure)
        others = [method for method in self.methods if method != reference]
        return self.numbers.compare(
            {method: (self.datasets[0], self.score(method, measure), base) for method in others}
        )


def suites(numbers: Numbers) -> tuple[Suite, Suite, Suite]:
    """Cross-validated, held out, and standardised per gene."""
    scaled = [name for name, entry in numbers.datasets.items() if entry.standardise]
    others = [name for name in numbers.datasets if name not in scaled]
    held_out = [name for name in others if numbers.protocol(name).kind == "holdout"]
    validated = [name for name in others if name not in held_out]
    selectors = ("stable", "f-filter")
    designs = (
        (tran_design(("formula", *CONSTRUCTORS, *BASELINES), ["knn"]), validated),
        (batur_design((*selectors, *SELECTORS, "formula", *BASELINES), ["svm"]), held_out),
        (batur_design(selectors, ["svm"], standardise=True), scaled),
    )
    first, second, third = (
        Suite(Scope(numbers, design, among=names), names, design.classifiers[0].name)
        for design, names in designs
    )
    return first, second, third
