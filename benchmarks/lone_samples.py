"""`python -m benchmarks.lone_samples FOLDER`: models of values, on shifted samples one at a time.

FOLDER is laid out as for `benchmarks.transfer`. Each cohort trains models on a few of its genes,
and its held-out samples are shifted up or down by some deviations of a typical gene.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

from benchmarks.gene_lists import cohorts, logged
from cgpfc_cli import FormulaClassifier
from cgpfc_cli.methods.formula_classifier.reading import UNPROVEN
from cgpfc_cli.relevance.anova import top_by_f

# The rules were designed on these tasks.
DESIGN = (
    "tuberculosis glioma_grade ovarian_histotype prostate_metastasis sex_brain_tumour breast_er"
)
SHIFTS, MOST_SAMPLES = (0, 1, 2, 3), 12


def panels(X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> list[np.ndarray]:
    """The best genes, those that all go one way, and mixtures with random ones."""
    best, random = top_by_f(X, y, X.shape[1]), rng.permutation(X.shape[1])
    up = best[(X[y == 0].mean(axis=0) < X[y > 0].mean(axis=0))[best]]
    mixed = [np.union1d(up[:6], random[:6]), np.union1d(best[:10], random[:30])]
    return [best[:5], best[:20], up[:10], *mixed]


def outcomes(X: np.ndarray, y: np.ndarray) -> Iterator[dict[str, Any]]:
    rng = np.random.default_rng(0)
    train, test = train_test_split(range(len(y)), test_size=0.35, stratify=y, random_state=0)
    for genes in panels(X[train], y[train], rng):
        training = X[train][:, genes]
        model = FormulaClassifier(random_state=0).fit(training, y[train]).model_
        for at in test[:MOST_SAMPLES]:
            step = rng.choice([-1, 1]) * np.median(training.std(axis=0))
            judged = [model.judge(X[[at]][:, genes] + shift * step) for shift in SHIFTS]
            was_right = judged[0].probabilities.argmax() == y[at]
            for shift, (probabilities, (reason,), *_) in zip(SHIFTS, judged, strict=True):
                misleads = was_right and np.delete(probabilities, y[at]).max() > 0.9
                yield {
                    "shift": shift,
                    "declined as shifted": reason not in ("", UNPROVEN),
                    "declined as unproven": reason == UNPROVEN,
                    "made confidently wrong": misleads,
                    "and not declined": misleads and not reason,
                }


def main() -> None:
    with threadpool_limits(1):
        table = pd.DataFrame(
            {"tasks": "design" if task.name in DESIGN.split() else "unseen"} | outcome
            for task in sorted(path for path in Path(sys.argv[1]).iterdir() if path.is_dir())
            for X, y in cohorts(task)
            for outcome in outcomes(logged(X), y)
        )
    shares = 100 * table.groupby(["tasks", "shift"]).mean()
    print(shares.reset_index().to_markdown(index=False, floatfmt=".1f"))


if __name__ == "__main__":
    main()
