"""`python -m benchmarks.transfer FOLDER [TASK...]`: the model, trained on one study, on another.

FOLDER has a folder for each task. That has, for each cohort, `NAME.csv.gz` with genes in rows and
`NAME.samples.csv` with the columns `sample` and `label`. A task keeps the genes that all its
cohorts have. Every ordered pair counts, and a sample that the model declines counts as wrong.
"""

import sys
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from cgpfc_cli import FormulaClassifier, FormulaModel
from cgpfc_cli.methods.baselines.top_pairs import TopScoringPairs

SHUFFLES = 3
DRAWS_OF_FIVE = 6

Cohort = tuple[np.ndarray, np.ndarray]


def read_task(folder: Path) -> dict[str, Cohort]:
    tables = {
        path.name.removesuffix(".csv.gz"): pd.read_csv(
            path, index_col=0, keep_default_na=False, na_values=[""]
        )
        for path in sorted(folder.glob("*.csv.gz"))
    }
    genes = sorted(set.intersection(*(set(table.index) for table in tables.values())))
    cohorts = {}
    for name, table in tables.items():
        sheet = pd.read_csv(folder / f"{name}.samples.csv", dtype=str)
        X = np.ascontiguousarray(table.loc[genes, sheet["sample"]].to_numpy(float).T)
        cohorts[name] = X, np.unique(sheet["label"], return_inverse=True)[1]
    return cohorts


def balanced(is_right: np.ndarray, y: np.ndarray) -> float:
    return float(np.mean([is_right[y == code].mean() for code in np.unique(y)]))


def auc(probabilities: np.ndarray, y: np.ndarray) -> float:
    return float(np.mean([roc_auc_score(y == code, p) for code, p in enumerate(probabilities.T)]))


def right(model: FormulaModel, X: np.ndarray, y: np.ndarray, adapt: bool | str) -> np.ndarray:
    probabilities = model.predict_proba(X, "mixed" if adapt == "mixed" else bool(adapt))
    return (probabilities.argmax(axis=1) == y) & ~np.isnan(probabilities[:, 0])


def awkward_parts(y: np.ndarray) -> dict[str, list[np.ndarray]]:
    """Parts of a cohort that adapting could harm."""
    rng = np.random.default_rng(0)
    classes = [rng.permutation(np.flatnonzero(y == code)) for code in np.unique(y)]
    tenths = [
        np.r_[many[: 9 * (n := max(min(len(many) // 9, len(few)), 1))], few[:n]]
        for many, few in permutations(classes, 2)
    ]
    fives = [rng.permutation(len(y))[:5] for _ in range(DRAWS_OF_FIVE)]
    return {"one class": classes, "9 to 1": tenths, "five": fives}


def pair_scores(cohorts: dict[str, Cohort]) -> Iterator[dict[str, float]]:
    for name, (X, y) in cohorts.items():
        classifier = FormulaClassifier(random_state=0)
        own = cross_val_predict(classifier, X, y, cv=StratifiedKFold(shuffle=True, random_state=0))
        model, pairs = classifier.fit(X, y).model_, TopScoringPairs().fit(X, y)
        shuffled = [
            classifier.fit(X, np.random.default_rng(seed).permutation(y)).model_
            for seed in range(SHUFFLES)
        ]
        for new, truth in (cohort for other, cohort in cohorts.items() if other != name):
            judgement = model.judge(new)
            of_truth = judgement.trusted[np.arange(len(truth)), truth]
            # Each sample's own median, since that of training is on another scale.
            filled = np.where(np.isnan(new), np.nanmedian(new, axis=1, keepdims=True), new)
            scores = {
                "own CV": balanced(own == y, y),
                "alone": balanced(right(model, new, truth, False), truth),
                "adapt": balanced(right(model, new, truth, True), truth),
                "mixed": balanced(right(model, new, truth, "mixed"), truth),
                "AUC": auc(judgement.probabilities, truth),
                "pairs": balanced(pairs.predict(filled) == truth, truth),
                "pairs AUC": auc(pairs.predict_proba(filled), truth),
                "shuffled": np.mean([balanced(right(m, new, truth, 0), truth) for m in shuffled]),
                "declined": np.isnan(of_truth).mean(),
                "wrong at 0.95": balanced(of_truth < 0.05, truth),
                "genes": len(model.features) / 100,
            }
            for kind, parts in awkward_parts(truth).items():
                for adapt in (False, True):
                    shares = [right(model, new[part], truth[part], adapt).mean() for part in parts]
                    scores[kind + ", adapt" * adapt] = np.mean(shares)
            yield scores


if __name__ == "__main__":
    root = Path(sys.argv[1])
    tasks = sys.argv[2:] or sorted(path.name for path in root.iterdir() if path.is_dir())
    with threadpool_limits(1):
        means = {task: pd.DataFrame(pair_scores(read_task(root / task))).mean() for task in tasks}
    table = 100 * pd.DataFrame(means).T
    table.loc["mean"] = table.mean()
    print(tabulate(table, "keys", "github", floatfmt=".1f"))
