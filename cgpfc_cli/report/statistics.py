"""Summaries and paired tests of scores from repeated splits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

ALPHA = 0.05
FEWEST_SEEDS = 6  # with five pairs the smallest two-sided Wilcoxon p is 1/16


class Runs:
    """One value for each seed (row) and fold (column). Empty, and false, if nothing ran."""

    def __init__(self, values: np.ndarray | None = None) -> None:
        self.values = np.empty((0, 1)) if values is None else values
        self.by_seed = self.values.mean(axis=1)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def mean(self) -> float:
        return float(self.by_seed.mean()) if self else np.nan

    @property
    def best(self) -> float:
        return float(self.by_seed.max()) if self else np.nan

    @property
    def deviation(self) -> float:
        return float(self.by_seed.std(ddof=1)) if len(self) > 1 else np.nan

    @property
    def margin(self) -> float:
        """Half the 95% interval of the mean over seeds."""
        return margin(self.deviation / np.sqrt(max(len(self), 1)), len(self))


def pooled(parts: Sequence[Runs]) -> Runs:
    """The mean of several data sets or cells, fold by fold if it can be. Empty unless all ran."""
    n_seeds = min(map(len, parts), default=0)
    if not n_seeds:
        return Runs()
    same_folds = len({part.values.shape[1] for part in parts}) == 1
    values = [part.values if same_folds else part.by_seed[:, None] for part in parts]
    return Runs(np.mean([rows[:n_seeds] for rows in values], axis=0))


def margin(standard_error: float, n: int) -> float:
    """Half the 95% t interval of an estimate from n values."""
    return float(standard_error * stats.t.isf(ALPHA / 2, n - 1)) if n > 1 else np.nan


def wilcoxon_p(differences: np.ndarray) -> float:
    """The two-sided signed-rank test. NaN if there are too few pairs ever to reach ALPHA."""
    if len(differences) < FEWEST_SEEDS:
        return np.nan
    nonzero = _denoised(differences)[_denoised(differences) != 0]
    if not len(nonzero):
        return 1.0
    # Up to 13 values with ties, "auto" would enumerate every permutation.
    return float(stats.wilcoxon(nonzero, method="exact" if len(nonzero) <= 13 else "auto").pvalue)


def corrected_p(differences: np.ndarray, test_to_train: float) -> float:
    """Nadeau and Bengio's two-sided t test, on one difference for each split.

    Training sets overlap, so the mean's variance is (1/n + n_test/n_train) s², not s²/n.
    """
    values = _denoised(differences).ravel()
    if len(values) < 2:
        return np.nan
    variance = (1 / len(values) + test_to_train) * values.var(ddof=1)
    if not np.ptp(values):
        return np.nan if values[0] else 1.0  # the same difference every time has no t
    return float(2 * stats.t.sf(abs(values.mean()) / np.sqrt(variance), len(values) - 1))


def holm(p_values: Sequence[float]) -> np.ndarray:
    """Adjusted for the number of tests. NaN stays NaN and is not counted."""
    adjusted = np.array(p_values, dtype=float)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    steps = adjusted[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(steps), 1)
    return adjusted


class Comparison(NamedTuple):
    """A method's scores minus a reference's."""

    difference: float
    wilcoxon: float
    corrected: float

    @property
    def sign(self) -> str:
        return self._sign(self.wilcoxon)

    @property
    def corrected_sign(self) -> str:
        return self._sign(self.corrected)

    @property
    def mark(self) -> str:
        """The Wilcoxon sign, with a star if the corrected test agrees."""
        return self.sign + "*" * (self.sign in "+-" and self.corrected_sign == self.sign)

    def _sign(self, p: float) -> str:
        if np.isnan(p):
            return "?"
        return "=" if p >= ALPHA or not self.difference else "+" if self.difference > 0 else "-"


def compare(runs: Runs, reference: Runs, test_to_train: float, fixed_split: bool) -> Comparison:
    """Seeds that share their splits add no new test samples, so they count as one."""
    differences = runs.values - reference.values
    by_split = differences.mean(axis=0) if fixed_split else differences
    return Comparison(
        float(differences.mean()),
        wilcoxon_p(differences.mean(axis=1)),
        corrected_p(by_split, test_to_train),
    )


def _denoised(differences: np.ndarray) -> np.ndarray:
    """Scores are stored to six digits. Their rounding errors must not count as differences."""
    return np.round(differences, 3)
