"""The two ways to read training samples: each gene's rank in its sample, or its value.

A view's `parts` are masks of the samples that panels are fitted on; the last is all of them.
"""

import numpy as np

from cgpfc_cli.matrices import varying
from cgpfc_cli.methods.formula_classifier.moments import Moments
from cgpfc_cli.methods.formula_classifier.panel import Caution
from cgpfc_cli.methods.formula_classifier.ranking import rank_scores
from cgpfc_cli.methods.formula_classifier.reference import (
    COMPARED_GENES,
    QUANTILES,
    Ranges,
    Ranks,
    Reference,
    are_ratios,
    positions,
)
from cgpfc_cli.methods.formula_classifier.scatter import scatter_of
from cgpfc_cli.preprocessing.scaling import Scaling
from cgpfc_cli.preprocessing.steps import Step, apply_steps

SPREAD_FLOOR = 0.25  # a variance of normal scores, so that tanh leaves a quiet gene linear
LEAST_LIKENESS = 0.2
WATCHED_GENES = 200

# In order of preference: the first holds best on another platform.
RANK_CAUTIONS = (Caution(0.36, 0.4, 0.5, 1), Caution(0.015, 0.4, 0.75, 0))
VALUE_CAUTIONS = (Caution(0.05, 0.6, 0.25, 0), Caution(0.005, 1, 0, 0))


class RankView:
    """Normal scores of the ranks within each sample, which no change of scale alters."""

    cautions = RANK_CAUTIONS
    offset_variance = 1.0  # of a gene between platforms, allowing for its effect to shrink too

    def __init__(
        self, X: np.ndarray, y: np.ndarray, parts: np.ndarray, scores: np.ndarray | None = None
    ) -> None:
        self.X, self.parts, self.steps = X, parts, list[Step]()
        self.values = rank_scores(X) if scores is None else scores
        self.moments = Moments.of(self.values, y, parts)
        self.levels, squares = (of_parts[-1].mean(axis=0) for of_parts in self.moments[:2])
        self.spreads = 2 * np.sqrt(np.maximum(squares - self.levels**2, 0) + SPREAD_FLOOR)
        self.units = self.spreads
        self.usable = varying(X)

    def scaled(self, columns: np.ndarray) -> np.ndarray:
        centred = self.values.take(columns, axis=1) - self.levels[columns]
        return np.tanh(centred / self.spreads[columns])

    def scaling(self, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.levels[columns], self.spreads[columns]

    def describe(self, reference: Reference) -> Reference:
        typical = np.sort(self.X[:: len(self.X) // 8 + 1], axis=1)
        at = (QUANTILES * self.X.shape[1]).astype(np.intp)
        quantiles = np.sort(typical[:, at], axis=0)[len(typical) // 2]
        levels = (self.levels.astype(float).round(2) + 0.0).tolist()
        ranks = Ranks(levels, self._likeness(), are_ratios(quantiles), quantiles.tolist())
        return reference._replace(ranks=ranks)

    def _likeness(self) -> float:
        """A low bound on a new sample's correlation with the profile."""
        some = self.values[:, :: self.values.shape[1] // COMPARED_GENES + 1].astype(float)
        some -= some.mean(axis=1, keepdims=True)
        others = some.sum(axis=0) - some
        norms = np.linalg.norm(some, axis=1) * np.linalg.norm(others, axis=1)
        correlations = (some * others).sum(axis=1) / np.maximum(norms, 1e-9)
        # By the median, so that a failed sample or two do not count.
        middle = np.median(correlations)
        bound = middle - 4.5 * np.median(np.abs(correlations - middle))
        return round(float(bound), 3) if bound > LEAST_LIKENESS else 0.0


class ValueView:
    """Robustly scaled values, logged first where that makes them more symmetric."""

    cautions = VALUE_CAUTIONS
    offset_variance = 0.0

    def __init__(self, X: np.ndarray, y: np.ndarray, parts: np.ndarray) -> None:
        self.steps = [Step("log2", {})] if _wants_logs(X) else []
        self.X, self.y, self.parts = apply_steps(self.steps, X), y, parts
        self.fitted = Scaling.fit(self.X, "robust")
        self.values = self.fitted.transform(self.X)
        self.moments = Moments.of(self.values, y, parts)
        self.levels, self.units = np.zeros(X.shape[1]), np.ones(X.shape[1])
        self.usable = self.fitted.spread > 0

    def scaled(self, columns: np.ndarray) -> np.ndarray:
        return self.values.take(columns, axis=1)

    def scaling(self, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.fitted.centre[columns], self.fitted.spread[columns]

    def describe(self, reference: Reference) -> Reference:
        usable = np.flatnonzero(self.usable)
        columns = np.union1d(usable[:: len(usable) // WATCHED_GENES + 1], reference.panel)
        watched = self.X[:, columns.astype(np.intp)]
        low, high = watched.min(axis=0), watched.max(axis=0)
        seen = np.nan_to_num(positions(watched, low, high))
        margin = np.ptp(seen) * (0.25 + 4 / len(seen)) + 1 / max(len(columns), 1)
        ranges = Ranges(
            columns.astype(int).tolist(),
            low.tolist(),
            high.tolist(),
            (round(float(seen.min() - margin), 3), round(float(seen.max() + margin), 3)),
            # A batch of the smallest class leaves the range of its markers most often.
            drift=round(0.03 + 1.5 / (int(np.bincount(self.y).min()) + 1), 3),
            reads=[],
        )
        return reference._replace(ranges=ranges, scatter=scatter_of(watched, self.y))


View = RankView | ValueView


def _wants_logs(X: np.ndarray) -> bool:
    some = X[:, :: X.shape[1] // WATCHED_GENES + 1]
    if X.min() <= 0:
        return False
    return _lopsidedness(np.log2(some)) + 0.05 < _lopsidedness(some)


def _lopsidedness(X: np.ndarray) -> float:
    """The typical gene's skew, from -1 to 1, as a size."""
    with np.errstate(all="ignore"):
        centred = X - np.median(X, axis=0)
        skews = np.nan_to_num(centred.mean(axis=0) / np.abs(centred).mean(axis=0))
    return abs(float(skews.mean()))
