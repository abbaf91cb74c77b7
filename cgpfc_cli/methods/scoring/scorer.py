"""One way to call a scoring classifier, built in or not, and the same as an estimator."""

from copy import deepcopy
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from sklearn.base import ClassifierMixin

from cgpfc_cli.methods.adapter import Method, Settings
from cgpfc_cli.methods.base import Supervised
from cgpfc_cli.methods.scoring.classifiers import CLASSIFIERS, Prediction
from cgpfc_cli.parameters import Seed, parameter_model
from cgpfc_cli.preprocessing.imputation import impute


class Scorer(NamedTuple):
    name: str  # among CLASSIFIERS, or else an outside estimator
    settings: Settings

    def classify(
        self,
        X: np.ndarray,
        y: np.ndarray,
        new: np.ndarray,
        groups: np.ndarray | None,
        n_classes: int,
        rng: np.random.Generator,
    ) -> Prediction:
        """Learn from `X`, and answer for `new`. A class that `y` lacks scores 0."""
        present, codes = np.unique(y, return_inverse=True)
        scores = np.zeros((len(new), n_classes))
        if self.name in CLASSIFIERS:
            answer = CLASSIFIERS[self.name](X, codes, new, rng, **self.settings)
        else:
            method = Method(self.name, "classifier", (), is_outside=True)
            estimator = method.fitted(self.settings, X, codes, groups, int(rng.integers(2**31)))
            answer = method.predictions(estimator, new, np.arange(len(present)))
        predicted, scores[:, present] = answer
        return present[predicted], scores


class ScoringClassifier(ClassifierMixin, Supervised):
    """A config's classifier as an estimator, to score features of your own as ours are scored.

    Parameters
    ----------
    classifier : {"knn", "nb", "dt", "svm", "rf"}
    settings : dict, optional
        As in a config, such as `{"k": 3}`.
    random_state : int, Generator or None
        A fold's `random_state` gives the very predictions of an experiment.
    """

    def __init__(
        self,
        classifier: Literal["knn", "nb", "dt", "svm", "rf"] = "knn",
        settings: dict[str, Any] | None = None,
        random_state: Seed = None,
    ) -> None:
        self.classifier = classifier
        self.settings = settings
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Keeps the samples: these classifiers learn as they predict."""
        self.samples_, self.codes_, self.classes_ = self._training_set(X, y)
        parameter_model(CLASSIFIERS[self.classifier]).model_validate(self.settings or {})
        self.rng_ = np.random.default_rng(self.random_state)
        return self

    def predict(self, X: Any) -> np.ndarray:
        predicted = self._classify(X)[0]
        return self.classes_[predicted]

    def decision_function(self, X: Any) -> np.ndarray:
        """Scores that rank the samples; with two classes, for the second."""
        scores = self._classify(X)[1]
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def _classify(self, X: Any) -> Prediction:
        new = np.require(impute(self._new_samples(X), self.samples_), requirements=["C", "W"])
        scorer, rng = Scorer(self.classifier, self.settings or {}), deepcopy(self.rng_)
        return scorer.classify(self.samples_, self.codes_, new, None, len(self.classes_), rng)
