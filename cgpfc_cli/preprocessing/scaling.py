"""Per-feature scaling, learnt from training samples and replayed on new ones."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from cgpfc_cli.preprocessing.imputation import training_medians

MomentsKind = Literal["standardised", "three-level"]
ScalingKind = Literal[MomentsKind, "robust"]

LARGEST = float(np.finfo(np.float32).max)
LEVEL_CUT = 0.5  # standard deviations from the mean, where the middle level ends
ROBUST_WIDTH = 2  # mean absolute deviations from the median, where tanh's argument is 1
_BLOCK_CELLS = 32_768  # a block of rows stays in the processor's cache between steps


@dataclass(frozen=True, eq=False)
class Scaling:
    """`(x - centre) / spread` per column; three-level cuts that to -1, 0 or 1, robust takes tanh.

    A missing cell counts as `fill`, and a column whose spread is 0 gives 0. No column's result
    depends on the other columns, to the last bit.
    """

    kind: ScalingKind
    fill: np.ndarray
    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, X: np.ndarray, kind: ScalingKind) -> Self:
        """Learn from `X` (samples, features). Robust centres on medians, the others on means."""
        X = np.ascontiguousarray(X, dtype=np.float64)
        fill = training_medians(X)
        X = _filled(X, fill)
        if kind == "robust":
            return cls(kind, fill, fill, _robust_spread(X, fill))
        return cls(kind, fill, *_moments(X))

    def transform(self, X: np.ndarray) -> np.ndarray:
        """Finite float32 values, of the shape of `X`."""
        scaled = np.empty(X.shape, dtype=np.float32)
        divisor = np.where(self.spread > 0, self.spread, np.inf)
        rows = max(1, _BLOCK_CELLS // max(1, X.shape[1]))
        with np.errstate(over="ignore"):
            for start in range(0, len(X), rows):
                block = _filled(X[start : start + rows], self.fill) - self.centre
                block /= divisor
                target = scaled[start : start + rows]
                if self.kind == "three-level":
                    np.subtract(block > LEVEL_CUT, block < -LEVEL_CUT, out=target, dtype=np.float32)
                elif self.kind == "robust":
                    np.tanh(block, out=target)
                else:
                    np.clip(block, -LARGEST, LARGEST, out=target)
        return scaled


def standardising(X: np.ndarray, kind: MomentsKind = "standardised") -> Scaling:
    """`Scaling.fit` for samples that lack no cell, which spares the medians."""
    return Scaling(kind, np.zeros(X.shape[1]), *_moments(X))


def self_scaled(X: np.ndarray, kind: MomentsKind) -> np.ndarray:
    return standardising(X, kind).transform(X)


def learn_moments(training: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip(("mean", "deviation"), _moments(training), strict=True))


def standardise(X: np.ndarray, mean: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    """Rounded as `Scaling` rounds; a constant feature gives 0."""
    largest = np.finfo(np.float32).max  # exported code has this function alone
    with np.errstate(over="ignore"):
        scaled = (X - mean) / np.where(deviation > 0, deviation, np.inf)
    return scaled.clip(-largest, largest).astype(np.float32).astype(float)


def _moments(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation; both 0 where squares overflow float64."""
    total, squares, offset = np.zeros((3, X.shape[1]))
    with np.errstate(over="ignore", invalid="ignore"):
        # Row by row, because NumPy's order of summation depends on the array's shape. Sums are
        # taken around the first sample, so that a constant column gives exactly 0.
        for row in X:
            total += np.subtract(row, X[0], out=offset)
            squares += np.square(offset, out=offset)
        mean = total / len(X)
        deviation = np.sqrt(np.maximum(squares / len(X) - mean**2, 0))
        usable = np.isfinite(deviation)
        return np.where(usable, X[0] + mean, 0), np.where(usable, deviation, 0)


def _robust_spread(X: np.ndarray, medians: np.ndarray) -> np.ndarray:
    """From the mean deviation, since the median one is 0 for a gene that is mostly silent."""
    with np.errstate(over="ignore"):
        total = sum(np.abs(row - medians) for row in X)
        return np.nan_to_num(total / len(X) * ROBUST_WIDTH, posinf=0)


def _filled(X: np.ndarray, fill: np.ndarray) -> np.ndarray:
    missing = np.isnan(X)
    return np.where(missing, fill, X) if missing.any() else X
