"""The numbers of an analysis. Every score and prediction here is of held-out samples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from cgpfc_cli.analysis.design import Design, patients
from cgpfc_cli.analysis.missingness import Missingness, missingness
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.experiment import Experiment
from cgpfc_cli.experiment.tabulation import Finished, finished
from cgpfc_cli.methods.formula_classifier.model import FormulaModel
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.statistics import ALPHA, Comparison, Runs

MODEL, CONTROL, BY_BATCH = "formula", "formula-shuffled", "formula-by-batch"
# Folds learn from each other's samples, so a score varies more than a binomial's: by this factor.
SHARED_TRAINING = 1.5
BASELINES = {
    "l2": "L2 logistic regression",
    "l1": "L1 logistic regression",
    "top-f-svm": "Top genes by F + SVM",
    "forest": "Random forest",
    "best-gene": "Best single gene",
}
TITLES = {
    MODEL: "Formula model",
    "stable": "Stable genes + SVM",
    "cgpfc": "CGPFC + k-NN",
    **BASELINES,
    CONTROL: "Formula model, shuffled labels",
}


@dataclass(frozen=True)
class Findings:
    data: Dataset
    design: Design
    experiment: Experiment
    numbers: Numbers
    model: FormulaModel  # fitted on all samples

    @property
    def dataset(self) -> str:
        return self.numbers.config.datasets[0].name

    @property
    def cohort(self) -> Cohort:
        return self.experiment.cohorts[self.dataset]

    def dataset_of(self, method: str) -> str:
        """The real data set, its shuffled copy, or the one that is split by batch."""
        [name] = self.numbers.methods[method].datasets or ()
        return name

    def scores(self, method: str, measure: str = "balanced_accuracy") -> Runs:
        return self.numbers.scores(self.dataset_of(method), self.numbers.arm(method), measure)

    @cached_property
    def permutation_p(self) -> float:
        """How often shuffled labels score as well, counting the real ones as a shuffle.

        A shuffle is cross-validated once, so it varies more than the mean over repeats that it
        is compared with. That makes the test conservative. Accuracies of few samples often tie,
        and then the probability given to the true class decides.
        """
        lead = self.scores(MODEL).mean - self.scores(CONTROL).by_seed
        is_surer = self._confidence(MODEL).mean() > self._confidence(CONTROL) + 1e-5
        beaten = np.where(np.abs(lead) < 1e-3, is_surer, lead > 0)
        return (1 + np.count_nonzero(~beaten)) / (1 + len(beaten))

    @property
    def interval(self) -> tuple[float, float]:
        """For the final model's balanced accuracy on new patients, in percent.

        Clopper and Pearson's, on the number of independent trials that would vary as much as the
        score does if each patient's samples were all right or all wrong.
        """
        y = self.cohort.y
        weights = np.bincount(patients(self.cohort), 1 / (np.bincount(y)[y] * (y.max() + 1)))
        trials = 1 / (SHARED_TRAINING * np.sum(weights**2))
        right = trials * min(self.scores(MODEL).mean / 100, 1)
        wrong = trials - right
        low = betaincinv(right, wrong + 1, ALPHA / 2) if right else 0
        high = betaincinv(right + 1, wrong, 1 - ALPHA / 2) if wrong else 1
        # A score below chance comes from folds that mirror each other, and does not carry over.
        return 100 * float(low), 100 * max(float(high), 1 / len(self.cohort.classes))

    @cached_property
    def by_batch(self) -> float | None:
        """Balanced accuracy with each batch held out in turn, pooled since one may lack a class."""
        if BY_BATCH not in self.numbers.methods:
            return None
        fits = self.model_fits(BY_BATCH)
        y = np.concatenate([task.split.tests[0].y for task, _, _ in fits])
        predicted = np.concatenate([record["predicted"] for _, _, record in fits])
        return 100 * float(np.mean([np.mean(predicted[y == code] == code) for code in set(y)]))

    @cached_property
    def missingness(self) -> Missingness | None:
        return missingness(np.isnan(self.data.X.to_numpy()), self.cohort)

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

    def model_fits(self, method: str = MODEL) -> list[Finished]:
        done = finished(self.experiment.tasks, self.experiment.store)
        return [one for one in done if one.step.labels["method"] == method]

    def _confidence(self, method: str) -> np.ndarray:
        """For each repeat, the mean over classes of the probability given to the true one."""
        totals = np.zeros(len(self.scores(method)))
        for task, _, record in self.model_fits(method):
            y = task.split.tests[0].y
            true = np.array(record["probabilities"])[np.arange(len(y)), y]
            sizes = np.bincount(np.concatenate([y, task.split.train.y]))
            totals[task.seed] += np.sum(true / sizes[y])
        return totals / len(self.cohort.classes)
