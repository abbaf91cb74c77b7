"""The measures of a set of predictions. scikit-learn's would cost more than the classifiers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Measure(NamedTuple):
    """`function` takes class codes, predicted codes and each class's scores, if there are any."""

    function: Callable[[np.ndarray, np.ndarray, np.ndarray | None], float | None]
    title: str
    scale: float  # from a stored value to a printed one
    tolerance: float  # of --check; about one changed prediction among 40 samples
    may_be_undefined: bool = False


def accuracy(y: np.ndarray, predicted: np.ndarray, scores: np.ndarray | None) -> float:
    return np.count_nonzero(y == predicted) / len(y)


def balanced_accuracy(y: np.ndarray, predicted: np.ndarray, scores: np.ndarray | None) -> float:
    """The mean recall of the classes in `y`."""
    sizes = np.bincount(y)
    return float(np.mean(np.bincount(y, y == predicted)[sizes > 0] / sizes[sizes > 0]))


def roc_auc(y: np.ndarray, predicted: np.ndarray, scores: np.ndarray | None) -> float | None:
    """The mean over the classes in `y`, each against the rest."""
    present = np.flatnonzero(np.bincount(y))
    if scores is None or len(present) < 2:
        return None
    return float(np.mean([_auc(scores[y == k, k], scores[y != k, k]) for k in present]))


def _auc(positives: np.ndarray, negatives: np.ndarray) -> float:
    ordered = np.sort(negatives)
    beaten = ordered.searchsorted(positives, "left") + ordered.searchsorted(positives, "right")
    return beaten.sum() / (2 * len(positives) * len(negatives))


MEASURES = {
    "accuracy": Measure(accuracy, "Accuracy", 100, 0.03),
    "balanced_accuracy": Measure(balanced_accuracy, "Balanced accuracy", 100, 0.06),
    "roc_auc": Measure(roc_auc, "ROC AUC", 100, 0.06, may_be_undefined=True),
}


def measured(
    y: np.ndarray, predicted: np.ndarray, scores: np.ndarray | None
) -> dict[str, float | None]:
    return {name: measure.function(y, predicted, scores) for name, measure in MEASURES.items()}
