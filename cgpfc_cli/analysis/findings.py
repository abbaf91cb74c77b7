"""The numbers of an analysis. Every score and prediction here is of held-out samples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.experiment import Experiment
from cgpfc_cli.experiment.tabulation import Finished, finished
from cgpfc_cli.methods.formula_classifier.model import FormulaModel
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.statistics import Comparison, Runs

MODEL, CONTROL = "formula", "formula-shuffled"


@dataclass(frozen=True)
class Findings:
    data: Dataset
    experiment: Experiment
    numbers: Numbers
    model: FormulaModel  # fitted on all samples

    @property
    def dataset(self) -> str:
        return self.numbers.config.datasets[0].name

    @property
    def cohort(self) -> Cohort:
        return self.experiment.cohorts[self.dataset]

    def scores(self, method: str, measure: str = "balanced_accuracy") -> Runs:
        dataset = self.numbers.config.datasets[method == CONTROL].name
        return self.numbers.scores(dataset, self.numbers.arm(method), measure)

    @property
    def permutation_p(self) -> float:
        """How often shuffled labels score as well, counting the real ones as a shuffle.

        A shuffle is cross-validated once, so it varies more than the mean over repeats that it
        is compared with. That makes the test conservative.
        """
        shuffled = self.scores(CONTROL).by_seed
        as_good = np.count_nonzero(shuffled >= self.scores(MODEL).mean - 1e-3)
        return (1 + as_good) / (1 + len(shuffled))

    @cached_property
    def comparisons(self) -> dict[str, Comparison]:
        """Each other method's balanced accuracy minus the model's."""
        others = [method for method in self.numbers.methods_on(self.dataset) if method != MODEL]
        ours = self.scores(MODEL)
        return self.numbers.compare({m: (self.dataset, self.scores(m), ours) for m in others})

    @cached_property
    def probabilities(self) -> np.ndarray:
        """Of shape (repeats, samples, classes)."""
        shape = (self.numbers.seeds(self.dataset), len(self.cohort.y), len(self.cohort.classes))
        probabilities = np.empty(shape)
        for task, _, record in self.model_fits():
            probabilities[task.seed, task.split.held_out] = record["probabilities"]
        return probabilities

    @property
    def confusion(self) -> np.ndarray:
        """Samples of each true class (row) given each class (column), averaged over repeats."""
        one_hot = np.eye(len(self.cohort.classes))
        return one_hot[self.cohort.y].T @ one_hot[self.probabilities.argmax(axis=2)].mean(axis=0)

    @property
    def samples(self) -> pd.DataFrame:
        classes, y = self.cohort.classes, self.cohort.y
        means = self.probabilities.mean(axis=0)
        return pd.DataFrame(
            {
                "sample": self.data.X.index,
                "class": [classes[code] for code in y],
                "share_right": (self.probabilities.argmax(axis=2) == y).mean(axis=0),
                **{f"p_{name}": column for name, column in zip(classes, means.T, strict=True)},
            }
        )

    def model_fits(self) -> list[Finished]:
        done = finished(self.experiment.tasks, self.experiment.store)
        return [one for one in done if one.step.labels["method"] == MODEL]
