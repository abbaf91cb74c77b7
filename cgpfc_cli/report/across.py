"""Statistics across data sets, each of which counts once (Demšar, JMLR 7, 2006)."""

from typing import NamedTuple, Self

import numpy as np
from scipy import special, stats

from cgpfc_cli.report.statistics import ALPHA, NOISE, Runs, tied_ranks, wilcoxon_p


class Effect(NamedTuple):
    """A method's scores minus a reference's."""

    n: int
    ahead: int
    difference: float
    margin: float  # half the 95% t interval of the difference
    cohens_d: float  # the difference, in standard deviations between data sets
    d_interval: tuple[float, float]
    p: float  # Wilcoxon's

    @classmethod
    def of(cls, differences: np.ndarray) -> Self:
        """From one difference for each data set."""
        n, runs = len(differences), Runs(differences[:, None])
        d = runs.mean / runs.deviation if runs.deviation > NOISE else np.nan
        # d √n follows a noncentral t distribution, whose noncentrality is the true d times √n.
        low, high = special.nctdtrinc(n - 1, [1 - ALPHA / 2, ALPHA / 2], d * n**0.5) / n**0.5
        ahead, p = int((differences > NOISE).sum()), wilcoxon_p(differences)
        return cls(n, ahead, runs.mean, runs.margin, d, (low, high), p)


class Ranking(NamedTuple):
    """Friedman's test that all methods rank alike, and Nemenyi's of each pair."""

    mean_ranks: np.ndarray  # 1 is best
    statistic: float  # chi-squared, corrected for ties
    p: float
    critical_difference: float

    @classmethod
    def of(cls, scores: np.ndarray) -> Self:
        """From a row for each data set and a column for each of three or more methods."""
        n, k = scores.shape
        ranks = np.array([tied_ranks(-row) for row in scores])
        statistic, p = stats.friedmanchisquare(*ranks.T) if np.ptp(ranks) else (0, 1)
        q = stats.studentized_range.isf(ALPHA, k, np.inf)
        return cls(ranks.mean(axis=0), statistic, p, q * np.sqrt(k * (k + 1) / (12 * n)))

    def alike(self) -> list[tuple[float, float]]:
        """The first and last mean rank of each longest run of methods that the tests leave level.

        No pair differs unless Friedman's test finds some difference.
        """
        ranks = np.sort(self.mean_ranks)
        reach = self.critical_difference if self.p < ALPHA else np.inf
        lasts, firsts = np.unique(ranks.searchsorted(ranks + reach) - 1, return_index=True)
        return [(ranks[a], ranks[b]) for a, b in zip(firsts, lasts, strict=True) if a < b]
