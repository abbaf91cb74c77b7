"""Summaries and paired tests of scores from repeated splits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

ALPHA = 0.05
FEWEST_SEEDS = 6  # with five pairs the smallest two-sided Wilcoxon p is 1/16
NOISE = 2.5e-4  # percentages are stored to four decimals, which can part equal differences
_MOST_EXACT = 200  # pairs; the exact test takes cubic time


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
    return float(standard_error * special.stdtrit(n - 1, 1 - ALPHA / 2)) if n > 1 else np.nan


def wilcoxon_p(differences: np.ndarray) -> float:
    """The two-sided signed-rank test, without the zeros and with mean ranks for ties.

    NaN if there are too few pairs ever to reach ALPHA.
    """
    if len(differences) < FEWEST_SEEDS:
        return np.nan
    nonzero = differences[np.abs(differences) > NOISE]
    ranks = tied_ranks(np.abs(nonzero))
    smaller = min(ranks[nonzero > 0].sum(), ranks[nonzero < 0].sum())
    if len(ranks) > _MOST_EXACT:
        return float(2 * special.ndtr((2 * smaller - ranks.sum()) / np.linalg.norm(ranks)))
    # SciPy's exact method ignores ties. Each rank joins the sum with chance 1/2; doubled, a mean
    # rank is whole, and chances[s] is that of a doubled sum s.
    chances = np.zeros(int(2 * smaller) + 1)
    chances[0] = 1
    for step in (2 * ranks).astype(int):
        chances[step:] += chances[:-step]
        chances /= 2
    return min(float(2 * chances.sum()), 1.0)


def tied_ranks(values: np.ndarray) -> np.ndarray:
    """From 1 for the lowest. Values within NOISE of each other share their mean rank."""
    order = np.argsort(values)
    levels = np.cumsum(np.diff(values[order], prepend=-np.inf) > NOISE)
    ranks = np.empty(len(values))
    ranks[order] = (levels.searchsorted(levels) + 1 + levels.searchsorted(levels, "right")) / 2
    return ranks


def corrected_test(differences: np.ndarray, test_to_train: float) -> tuple[float, float]:
    """Nadeau and Bengio's two-sided p and half 95% interval, from one difference for each split.

    Training sets overlap, so the mean's variance is (1/n + n_test/n_train) s², not s²/n.
    """
    values, n = differences.ravel(), differences.size
    if n < 2:
        return np.nan, np.nan
    if np.ptp(values) <= NOISE:  # the same difference every time has no t
        return np.nan if abs(values[0]) > NOISE else 1.0, np.nan
    error = np.sqrt((1 / n + test_to_train) * values.var(ddof=1))
    return float(2 * special.stdtr(n - 1, -abs(values.mean()) / error)), margin(error, n)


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
    margin: float = np.nan  # half the 95% interval over seeds
    corrected_margin: float = np.nan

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
    gap = Runs(differences)
    p, wide_margin = corrected_test(by_split, test_to_train)
    return Comparison(gap.mean, wilcoxon_p(gap.by_seed), p, gap.margin, wide_margin)
