"""Scores of one set of predictions. scikit-learn's checks would cost more than the classifiers."""

import numpy as np


def metrics(
    y: np.ndarray, predicted: np.ndarray, scores: np.ndarray | None
) -> dict[str, float | None]:
    """Balanced accuracy and one-versus-rest ROC AUC are means over the classes in `y`."""
    right, present = y == predicted, np.flatnonzero(np.bincount(y))
    recalls = np.bincount(y, right)[present] / np.bincount(y)[present]
    auc = None
    if scores is not None and len(present) > 1:
        auc = float(np.mean([_auc(scores[y == k, k], scores[y != k, k]) for k in present]))
    return {
        "accuracy": float(right.mean()),
        "balanced_accuracy": float(recalls.mean()),
        "roc_auc": auc,
    }


def _auc(positives: np.ndarray, negatives: np.ndarray) -> float:
    ordered = np.sort(negatives)
    beaten = ordered.searchsorted(positives, "left") + ordered.searchsorted(positives, "right")
    return beaten.sum() / (2 * len(positives) * len(negatives))
