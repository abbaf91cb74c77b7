"""The plain filter that other selectors are measured against."""

from typing import Any, Self

from cgpfc_cli.methods.base import Selector
from cgpfc_cli.parameters import Count
from cgpfc_cli.relevance.anova import top_by_f


class FFilter(Selector):
    """Keep the features with the highest ANOVA F statistic.

    Parameters
    ----------
    k : int, default=50
        The number to keep; fewer if fewer vary.
    """

    def __init__(self, *, k: Count = 50) -> None:
        self.k = k

    def fit(self, X: Any, y: Any) -> Self:
        """Rank the columns of `X`, of shape (n_samples, n_features), against the labels `y`."""
        training = self._training_set(X, y)
        return self._keep(top_by_f(training.X, training.y, self.k))
