"""The classifiers that score a feature set.

They are our own. Their settings follow WEKA's defaults, but not all their predictions do:
docs/tran.md says where they differ.

They are plain functions because an experiment calls them some 100,000 times, mostly on inputs
so small that an estimator's checks would cost more than its work. Each takes finite float64
matrices and class codes 0..K-1, all present. It returns the predicted codes, and scores of shape
(test samples, K) that rank the samples for each class; they need not be probabilities.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from sklearn import config_context
from sklearn.svm import SVC

from cgpfc_cli.methods.scoring.bayes import log_joint
from cgpfc_cli.methods.scoring.distances import squared_distances
from cgpfc_cli.methods.scoring.trees import grow_forest, grow_tree
from cgpfc_cli.parameters import Count, Positive

Prediction = tuple[np.ndarray, np.ndarray]


def nearest_neighbours(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, rng: Generator, *, k: Count = 1
) -> Prediction:
    """A vote of the `k` nearest on min-max scaled values; the first sample or class wins ties."""
    # Weighting raw differences keeps close values apart where an outlier stretches the range.
    distances = squared_distances(X_test, X_train, _inverse_ranges(X_train) ** 2)
    nearest = y_train[distances.argsort(axis=1, kind="stable")[:, :k]]
    return _highest(np.eye(y_train.max() + 1)[nearest].mean(axis=1))


def naive_bayes(
    X_train: np.ndarray, y_train: np.ndarray, X_test: np.ndarray, rng: Generator
) -> Prediction:
    """Naive Bayes on rounded values. Scores are log odds against the strongest rival class."""
    joint = log_joint(X_train, y_train, X_test)
    # Posterior probabilities would round to 0 or 1 on wide data, and so rank nothing.
    leaders = np.sort(joint, axis=1)[:, -2:]
    second, first = leaders[:, :1], leaders[:, -1:]
    return _highest(joint - np.where(joint == first, second, first))


def decision_tree(
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_test: np.ndarray,
    rng: Generator,
    *,
    leaf_size: Count = 2,
) -> Prediction:
    """An unpruned entropy tree with at least `leaf_size` samples a leaf."""
    return _highest(grow_tree(X_train, y_train, rng, leaf_size).class_shares(X_test))


def linear_svm(
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_test: np.ndarray,
    rng: Generator,
    *,
    C: Positive = 1.0,
) -> Prediction:
    """A linear one-versus-one support vector machine on min-max scaled values."""
    if not y_train.any():
        return _highest(np.ones((len(X_test), 1)))
    low, scale = X_train.min(axis=0), _inverse_ranges(X_train)
    train, test = (X_train - low) * scale, (X_test - low) * scale
    products = test @ train.T
    with config_context(assume_finite=True, skip_parameter_validation=True):
        # The seed has no effect on the fit; without one, SVC draws from the global generator.
        machine = SVC(C=C, kernel="precomputed", random_state=0).fit(train @ train.T, y_train)
        predicted, scores = machine.predict(products), machine.decision_function(products)
    return predicted, np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def random_forest(
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_test: np.ndarray,
    rng: Generator,
    *,
    trees: Count = 100,
) -> Prediction:
    """A random forest whose nodes each try floor(log2(features)) + 1 features."""
    forest = grow_forest(X_train, y_train, rng, trees, X_train.shape[1].bit_length())
    return _highest(forest.class_shares(X_test))


def _inverse_ranges(X: np.ndarray) -> np.ndarray:
    """0 for a constant feature, and for a range so small that its square would underflow."""
    ranges = X.max(axis=0) - X.min(axis=0)
    return 1 / np.where(ranges > 1e-150, ranges, np.inf)


def _highest(scores: np.ndarray) -> Prediction:
    return scores.argmax(axis=1), scores


CLASSIFIERS: dict[str, Callable[..., Prediction]] = {
    "knn": nearest_neighbours,
    "nb": naive_bayes,
    "dt": decision_tree,
    "svm": linear_svm,
    "rf": random_forest,
}
