"""Each method's means over several data sets."""

from collections.abc import Sequence
from statistics import fmean

from cgpfc_cli.methods.catalogue import OWN
from cgpfc_cli.report.completeness import Arm
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.labels import classifier_label, method_label
from cgpfc_cli.report.statistics import Comparison, Runs, pooled


class SuiteMeans:
    """Of the methods that ran on every one of the data sets, each with its first classifier."""

    def __init__(self, numbers: Numbers, datasets: Sequence[str]) -> None:
        self.numbers, self.datasets = numbers, list(datasets)
        self.methods = [method for method in numbers.methods if self.score(method)]

    def arm(self, method: str) -> Arm | None:
        return self.numbers.arm(method, "constructed")

    def label(self, method: str) -> str:
        arm = self.arm(method)
        scorer = f" + {classifier_label(arm.classifier)}" if arm and arm.classifier != OWN else ""
        return method_label(method) + scorer

    def score(self, method: str, measure: str = "accuracy") -> Runs:
        return pooled([self.numbers.scores(d, self.arm(method), measure) for d in self.datasets])

    def genes(self, method: str) -> float:
        return pooled([self.numbers.features_used(d, method) for d in self.datasets]).mean

    def stability(self, method: str, measure: str = "jaccard") -> float:
        return fmean(self.numbers.stability(d, method, measure) for d in self.datasets)

    def steadiness(self, method: str) -> float:
        """The Jaccard index, less what it is with shuffled labels; NaN unless both ran."""
        return self.stability(method) - self.stability(method, "shuffled_jaccard")

    def against(self, reference: str, measure: str = "accuracy") -> dict[str, Comparison]:
        base = self.score(reference, measure)
        others = [method for method in self.methods if method != reference]
        return self.numbers.compare(
            {method: (self.datasets[0], self.score(method, measure), base) for method in others}
        )
