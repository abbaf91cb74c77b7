"""The training and held-out parts of one split, as methods receive them."""

from typing import Any

import numpy as np

from cgpfc_cli.experiment.splits import Split
from cgpfc_cli.preprocessing.imputation import impute
from cgpfc_cli.preprocessing.scaling import Scaling
from cgpfc_cli.relevance.anova import top_by_f


class Parts:
    """Imputation, `keep_top` and `standardise` are all fitted here, on the training part."""

    def __init__(self, X: np.ndarray, split: Split) -> None:
        X, training = np.asarray(X), ~split.held_out
        self.split = split
        self.y_train, self.y_test = split.y[training], split.y[split.held_out]
        self.groups = None if split.groups is None else split.groups[training]
        self.n_classes = int(split.y.max()) + 1
        train = X[training]
        self.train, self.test = impute(train, train), impute(X[split.held_out], train)
        self.features = np.arange(X.shape[1])  # the data set's column behind each column here
        if split.keep_top:
            self.features = np.sort(top_by_f(self.train, self.y_train, split.keep_top))
            self.train, self.test = (x.take(self.features, axis=1) for x in (self.train, self.test))
        if split.standardise:
            self.train, self.test = scaled(self.train, self.test, "standardised")
        self.feature_sets: dict[Any, tuple[np.ndarray, np.ndarray]] = {}  # shared by classifiers

    def take(self, features: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """Both parts, for these columns of the data set."""
        columns = np.searchsorted(self.features, features)
        return self.train.take(columns, axis=1), self.test.take(columns, axis=1)

    def random_state(self, seed: int) -> int:
        """The same for every method, so that a method's name and company change nothing."""
        return int(np.random.SeedSequence([seed, self.split.fold]).generate_state(1)[0])


def scaled(train: np.ndarray, test: np.ndarray, kind: Any) -> tuple[np.ndarray, np.ndarray]:
    scaling = Scaling.fit(train, kind)
    return scaling.transform(train).astype(float), scaling.transform(test).astype(float)
