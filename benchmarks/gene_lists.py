"""`python -m benchmarks.gene_lists COHORTS` measures gene lists, and prints Markdown tables.

COHORTS has a folder for each task. There each study has NAME.csv.gz, with genes in rows, and
NAME.samples.csv, with the columns `sample` and `label`.
"""

import argparse
from collections.abc import Callable, Iterable, Iterator
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.model_selection import StratifiedShuffleSplit
from threadpoolctl import threadpool_limits

from benchmarks.transfer import read_task
from cgpfc_cli import StableSelector, load_dataset, log_cpm
from cgpfc_cli.experiment.stability import stability
from cgpfc_cli.methods.scoring.classifiers import linear_svm
from cgpfc_cli.preprocessing.imputation import impute
from cgpfc_cli.relevance.anova import f_scores, top_by_f

# StableSelector was designed on the first of each pair, and fixed before it ran on the second.
TASKS = {
    "design": "tuberculosis glioma_grade ovarian_histotype prostate_metastasis sex_brain_tumour",
    "unseen": "ovarian_grade ovarian_tumour prostate_tumour aml_karyotype sex_blood",
}
BENCHMARKS = {"design": "colon srbct lymphoma dlbcl", "unseen": "lung prostate6033 leukemia cns"}
LENGTH, PLANTED, FDR = 50, 30, 0.1
SPLITS, PLANTINGS, SHUFFLES = 20, 5, 40
EFFECTS = (0.8, 1.3)  # in the gene's own deviations
BROAD = 0.7  # of the genes
TWO_OF_TWELVE = np.repeat([0, 1], [2, 10])

Row = tuple[str, str, str, float]  # measure, data, method, value


class Labelled(NamedTuple):
    X: np.ndarray
    y: np.ndarray


def logged(X: np.ndarray) -> np.ndarray:
    return np.log2(1 + np.maximum(X, 0)) if X.max() > 100 else X


def moderated_t(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The range of the logged class means, over the pooled deviation plus its median."""
    X = logged(X)
    means = np.array([X[y == code].mean(axis=0) for code in range(y.max() + 1)])
    deviations = (X - means[y]).std(axis=0)
    return np.argsort(-np.ptp(means, axis=0) / (deviations + np.median(deviations)))[:LENGTH]


METHODS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "StableSelector": lambda X, y: StableSelector(resamples=0).fit(X, y).get_support(indices=True),
    "F filter": lambda X, y: top_by_f(X, y, LENGTH),
    "Moderated t": moderated_t,
}


def labelled(X: ArrayLike, labels: ArrayLike) -> Labelled:
    values = np.ascontiguousarray(X, dtype=float)
    return Labelled(impute(values, values), np.unique(labels, return_inverse=True)[1])


def cohorts(folder: Path) -> list[Labelled]:
    return [labelled(*cohort) for cohort in read_task(folder).values()]


def repeating(task: str, studies: list[Labelled]) -> Iterator[Row]:
    """Genes with p < 0.05 in another study, and the same direction for the class they mark."""
    directions, significant = [], []
    for X, y in studies:
        values, codes = logged(X), range(y.max() + 1)
        tests = [stats.ttest_ind(values[y == code], values[y != code]) for code in codes]
        directions.append(np.nan_to_num([test.statistic for test in tests]))
        significant.append(np.array([test.pvalue < 0.05 for test in tests]))
    for method, select in METHODS.items():
        lists = [select(*study) for study in studies]
        for first, second in permutations(range(len(studies)), 2):
            at = np.abs(directions[first][:, lists[first]]).argmax(axis=0), lists[first]
            repeats = significant[second][at] & (directions[first][at] * directions[second][at] > 0)
            yield "Genes that repeat in another cohort (%)", task, method, 100 * repeats.mean()


def planted(name: str, X: np.ndarray) -> Iterator[Row]:
    """Random labels, and random genes raised in one class or the other."""
    for effect in EFFECTS:
        for seed in range(PLANTINGS):
            rng = np.random.default_rng(seed)
            y = rng.permutation(len(X)) % 2
            genes, changed = rng.choice(np.flatnonzero(X.std(axis=0)), PLANTED, False), X.copy()
            is_raised = y[:, None] == rng.integers(2, size=PLANTED)
            changed[:, genes] += effect * X[:, genes].std(axis=0) * is_raised
            measure = f"Planted genes found, of {PLANTED}, at {effect} deviations"
            for method, select in METHODS.items():
                yield measure, name, method, np.isin(genes, select(changed, y)).sum()


def broadly_shifted(name: str, X: np.ndarray) -> Iterator[Row]:
    """Random labels, and most genes raised in one class by 1.5 typical deviations."""
    rng, values = np.random.default_rng(0), logged(X)
    y, is_raised = rng.permutation(len(X)) % 2, rng.random(X.shape[1]) < BROAD
    changed = values + 1.5 * np.median(values.std(axis=0)) * np.outer(y, is_raised)
    for method, select in METHODS.items():
        share = is_raised[select(changed, y)].mean()
        yield f"Listed genes that are among {BROAD:.0%} planted (%)", name, method, 100 * share


def shallow_counts(X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A few of the samples, as if sequenced so thinly that most counts are zero."""
    levels = 2 ** logged(X[rng.permutation(len(X))[: len(TWO_OF_TWELVE)]])
    return log_cpm(rng.poisson(np.minimum(0.2 * levels / np.median(levels), 1e6)).astype(float))


def false_lists(name: str, X: np.ndarray, y: np.ndarray) -> Iterator[Row]:
    def findings(measure: str, X: np.ndarray, y: np.ndarray) -> Iterator[Row]:
        q = StableSelector(resamples=0).fit(X, y).q_values_
        yield measure, name, "StableSelector", 100 * (q.min() <= FDR)
        p = stats.f.sf(f_scores(X, y), y.max(), len(y) - y.max() - 1)
        yield measure, name, "F filter", 100 * (stats.false_discovery_control(p).min() <= FDR)

    measure, rng = f"Shuffles with any gene at q <= {FDR} (%)", np.random.default_rng(0)
    for _ in range(SHUFFLES):
        yield from findings(measure, X, rng.permutation(y))
    for _ in range(SHUFFLES):
        yield from findings(f"{measure}, 2 against 10", shallow_counts(X, rng), TWO_OF_TWELVE)


def subsampled(name: str, X: np.ndarray, y: np.ndarray) -> Iterator[Row]:
    """Lists from 70% of the samples: their overlap, and an SVM's accuracy on the rest."""

    def splits(labels: np.ndarray, n: int) -> list[tuple[np.ndarray, np.ndarray]]:
        return list(StratifiedShuffleSplit(n, test_size=0.3, random_state=0).split(X, labels))

    def jaccard(lists: Iterable[np.ndarray]) -> float:
        return float(stability(lists, X.shape[1]).jaccard[-1])

    shuffles = [np.random.default_rng(seed).permutation(y) for seed in range(SPLITS // 4)]
    for method, select in METHODS.items():
        lists = []
        for train, test in splits(y, SPLITS):
            lists.append(genes := select(X[train], y[train]))
            rng = np.random.default_rng(0)
            predicted, _ = linear_svm(X[train][:, genes], y[train], X[test][:, genes], rng)
            yield "Accuracy of an SVM (%)", name, method, 100 * np.mean(predicted == y[test])
        by_chance = np.mean(
            [jaccard(select(X[train], z[train]) for train, _ in splits(z, 3)) for z in shuffles]
        )
        yield "Jaccard", name, method, jaccard(lists)
        yield "Jaccard, shuffled labels", name, method, float(by_chance)
        yield "Jaccard less that of shuffled labels", name, method, jaccard(lists) - by_chance


def rows(folder: Path, part: str) -> Iterator[Row]:
    for task in TASKS[part].split():
        studies = cohorts(folder / task)
        if not task.startswith("sex"):  # too few genes differ to fill a list
            yield from repeating(task, studies)
        for study in studies:
            yield from false_lists(task, *study)
            yield from broadly_shifted(task, study.X)
            yield from subsampled(task, *study)
    for name in BENCHMARKS[part].split():
        data = load_dataset(name)
        benchmark = labelled(data.X, data.y)
        yield from planted(name, benchmark.X)
        yield from subsampled(name, *benchmark)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cohorts", type=Path)
    parser.add_argument("--only", choices=TASKS, help="the design or the unseen data alone")
    arguments = parser.parse_args()
    for part in [arguments.only] if arguments.only else TASKS:
        with threadpool_limits(1):
            table = pd.DataFrame(
                rows(arguments.cohorts, part), columns=["measure", "data", "method", "value"]
            )
        for measure, values in table.groupby("measure", sort=False):
            means = values.pivot_table("value", "data", "method", sort=False)
            means.loc["mean"] = means.mean()
            print(f"\n## {measure}, {part}\n\n{means.to_markdown(floatfmt='.2f')}")


if __name__ == "__main__":
    main()
