"""Whether all of a sample's values are shifted together, as on another scale."""

from collections.abc import Callable

import numpy as np

from cgpfc_cli.methods.formula_classifier.reference import Ranges, Scatter

CLEAR_SHIFT = 5.0  # standard errors
LIKELY_SHIFT = 2.5  # enough, if the sample's class rests on it
OFTEN_MISSED = LIKELY_SHIFT + 0.5  # so large a shift still passes in a third of the samples
CONFIDENT, FAIRLY_SURE = 9, 3  # odds of a class against the next


class Shifts:
    """`scorer` turns the values of the `panel` into a score for each class."""

    def __init__(
        self,
        ranges: Ranges,
        scatter: Scatter,
        panel: list[int],
        scorer: Callable[[np.ndarray], np.ndarray],
    ) -> None:
        self.scorer, self.units = scorer, scatter.units
        self.panel = [ranges.columns.index(gene) for gene in panel]
        low, high = logged(np.array([ranges.low, ranges.high]), self.units)
        self.limits = low - (high - low) / 4, high + (high - low) / 4  # one wild gene is no shift
        self.means, self.noise = np.array(scatter.means), np.array(scatter.noise)
        self.centre = self.means.mean(axis=0)
        # A change of class is one more factor, so genes that follow the class show no shift.
        classes = (self.means - self.centre) / np.sqrt(len(self.means))
        self.factors = np.array([*scatter.factors, *classes]) / self.noise

    def are_shifted(self, watched: np.ndarray) -> np.ndarray:
        logs = logged(watched, self.units)
        shifts, errors = self._estimates(logs)
        before, after = (self._classes(X, FAIRLY_SURE) for X in (logs, logs - shifts[:, None]))
        return np.abs(shifts) > errors * np.where(before == after, CLEAR_SHIFT, LIKELY_SHIFT)

    def may_be_hidden(self, watched: np.ndarray) -> bool:
        """Whether these samples could all be of another class, with a shift too small to notice.

        A shift that turns one class into another leaves no sample of the first.
        """
        if len(set(self._classes(logged(watched, self.units), FAIRLY_SURE)) - {-1}) != 1:
            return False
        typical = np.where(np.isnan(watched).all(axis=0), np.nan, self.means)
        own, errors = self._estimates(typical)
        shifted = [typical + (sign * OFTEN_MISSED * errors - own)[:, None] for sign in (-1, 1)]
        called = np.array([self._classes(logs, CONFIDENT) for logs in shifted])
        return bool(np.any((called >= 0) & (called != np.arange(len(typical)))))

    def _estimates(self, logs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each sample's shift and its standard error, by generalised least squares."""
        has, factors = ~np.isnan(logs), self.factors
        residuals = (logs.clip(*self.limits) - self.centre) / self.noise
        direction = has / self.noise
        # The inverse of the covariance I + F'F, by Woodbury's identity, on each sample's genes.
        inner = np.eye(len(factors)) + (has[:, None] * factors) @ factors.T
        explained = np.linalg.solve(inner, factors @ direction[..., None])[..., 0] @ factors
        weights = has * (direction - explained)
        information = np.sum(weights * direction, axis=1)
        return np.nansum(weights * residuals, axis=1) / information, information**-0.5

    def _classes(self, logs: np.ndarray, odds: float) -> np.ndarray:
        """Each sample's class, or -1 if none leads by these odds."""
        values = np.sinh(logs) * self.units if self.units else logs
        scores = self.scorer(values[:, self.panel])
        second, first = np.sort(scores, axis=1)[:, -2:].T
        return np.where(first - second >= np.log(odds), scores.argmax(axis=1), -1)


def logged(values: np.ndarray, units: list[float]) -> np.ndarray:
    """On a scale where another one adds the same to each value. Linear below a gene's unit."""
    return np.arcsinh(values / units) if units else values
