"""The standard classifiers that a new method has to beat, untuned."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from math import isqrt
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field
from scipy.special import log_expit, softmax
from sklearn.base import ClassifierMixin
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.utils import Tags

from cgpfc_cli.methods.base import Supervised
from cgpfc_cli.methods.baselines.logistic import Linear, ridge_logistic, sparse_logistic
from cgpfc_cli.methods.scoring.trees import grow_forest
from cgpfc_cli.parameters import Count, Positive, Seed
from cgpfc_cli.preprocessing.imputation import impute
from cgpfc_cli.preprocessing.scaling import standardising
from cgpfc_cli.relevance.anova import top_by_f


class Baseline(ClassifierMixin, Supervised, ABC):
    """Base of the baselines. Missing cells take the training medians.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    features_used_ : list of str
        The features that predictions depend on, in column order.
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from `X`, of shape (n_samples, n_features), and the labels `y`."""
        X, codes, self.classes_ = self._training_set(X, y)
        self.columns_ = self._learn(X, codes)
        self.samples_ = X  # for the medians, which few predictions need
        names = self._feature_names()
        self.features_used_ = [names[column] for column in self.columns_.tolist()]
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Probabilities of shape (n_samples, n_classes), in the order of `classes_`."""
        used = self._new_samples(X).take(self.columns_, axis=1)
        gapped = np.flatnonzero(np.isnan(used).any(axis=0))
        used[:, gapped] = impute(used[:, gapped], self.samples_[:, self.columns_[gapped]])
        return self._probabilities(used)

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class of each sample."""
        most_probable = self.predict_proba(X).argmax(axis=1)
        return self.classes_[most_probable]

    @abstractmethod
    def _learn(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Fit, and return the columns that the model reads, rising."""

    @abstractmethod
    def _probabilities(self, used: np.ndarray) -> np.ndarray:
        """Apply the model to those columns."""


class _Logistic(Baseline):
    def _regress(
        self, X: np.ndarray, y: np.ndarray, solve: Callable[..., Linear], C: float
    ) -> np.ndarray:
        """Fit on standardised values, and return the columns with a weight."""
        scaling = standardising(X)
        Z = scaling.transform(X)
        # scikit-learn 1.10 deprecates `C`, which no user of ours can act on.
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            weights, self.intercepts_ = solve(Z if scaling.spread.any() else Z[:, :1], y, C)
        used = np.flatnonzero(weights.any(axis=1))
        self.means_ = scaling.centre[used]
        self.weights_ = weights[used] / scaling.spread[used, None]
        return used

    def _logits(self, used: np.ndarray) -> np.ndarray:
        return _per_class((used - self.means_) @ self.weights_ + self.intercepts_)

    def _probabilities(self, used: np.ndarray) -> np.ndarray:
        return softmax(self._logits(used), axis=1)


class RidgeLogistic(_Logistic):
    """Logistic regression with an L2 penalty on all standardised features.

    Parameters
    ----------
    C : float, default=1.0
        The inverse of the penalty's strength.
    """

    def __init__(self, *, C: Positive = 1.0) -> None:
        self.C = C

    def _learn(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        return self._regress(X, y, ridge_logistic, self.C)


class ElasticNetLogistic(_Logistic):
    """Logistic regression with L1 and L2 penalties on standardised features, a class at a time.

    Parameters
    ----------
    C : float, default=1.0
        The inverse of the penalty's strength; a smaller value uses fewer features.
    l1_ratio : float, default=0.5
        The L1 penalty's share, above 0.
    """

    def __init__(
        self, *, C: Positive = 1.0, l1_ratio: Annotated[float, Field(gt=0, le=1)] = 0.5
    ) -> None:
        self.C = C
        self.l1_ratio = l1_ratio

    def _learn(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        return self._regress(X, y, partial(sparse_logistic, l1_ratio=self.l1_ratio), self.C)

    def _probabilities(self, used: np.ndarray) -> np.ndarray:
        logits = self._logits(used)
        # Separate models need not sum to 1, so their probabilities are normalised.
        return softmax(log_expit(logits) if len(self.classes_) > 2 else logits, axis=1)


class LassoLogistic(ElasticNetLogistic):
    """Logistic regression with an L1 penalty on standardised features, one class against the rest.

    Parameters
    ----------
    C : float, default=1.0
        The inverse of the penalty's strength; a smaller value uses fewer features.
    """

    l1_ratio = 1

    def __init__(self, *, C: Positive = 1.0) -> None:
        self.C = C


class BestGene(_Logistic):
    """Logistic regression on the one feature with the highest ANOVA F."""

    def __init__(self) -> None:
        pass

    def _learn(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        best = top_by_f(X, y, 1)
        return best[self._regress(X[:, best], y, ridge_logistic, C=1.0)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


class TopFSVM(Baseline):
    """A linear SVM on the min-max scaled features with the highest ANOVA F.

    Its probabilities are a softmax of the decision values: they rank, but are not calibrated.

    Parameters
    ----------
    k : int, default=50
        The number of features.
    C : float, default=1.0
        The cost of a margin violation.
    """

    def __init__(self, *, k: Count = 50, C: Positive = 1.0) -> None:
        self.k = k
        self.C = C

    def _learn(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        used = np.sort(top_by_f(X, y, self.k))
        svm = SVC(kernel="linear", C=self.C, random_state=0)
        self.machine_ = make_pipeline(MinMaxScaler(), svm).fit(X[:, used], y)
        return used

    def _probabilities(self, used: np.ndarray) -> np.ndarray:
        decisions = self.machine_.decision_function(used)
        return softmax(_per_class(decisions.reshape(len(used), -1)), axis=1)


class Forest(Baseline):
    """A random forest of entropy trees, whose nodes each try sqrt(n_features) features.

    Parameters
    ----------
    trees : int, default=500
    random_state : int, Generator or None, default=None
    """

    def __init__(self, *, trees: Count = 500, random_state: Seed = None) -> None:
        self.trees = trees
        self.random_state = random_state

    def _learn(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        rng = np.random.default_rng(self.random_state)
        self.trees_ = grow_forest(X, y, rng, self.trees, isqrt(X.shape[1]))
        feature = self.trees_.feature
        splits = feature >= 0
        used, feature[splits] = np.unique(feature[splits], return_inverse=True)
        return used

    def _probabilities(self, used: np.ndarray) -> np.ndarray:
        return self.trees_.class_shares(used)


def _per_class(outputs: np.ndarray) -> np.ndarray:
    """A two-class model has one output: the second class's, with the first's fixed at 0."""
    return np.pad(outputs, ((0, 0), (1, 0))) if outputs.shape[1] == 1 else outputs
