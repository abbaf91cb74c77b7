"""How large each gene's true difference between classes is likely to be."""

from typing import NamedTuple, Self

import numpy as np

CANDIDATES = 200  # for each class but one, up to five
# The prior mixes these variances of the true effect, in units of its sampling variance.
EFFECT_VARIANCES = np.array([0, 1, 2, 4, 8, 16, 32, 64, 128])[:, None]
EM_STEPS = 30
GRID = np.linspace(0, 12, 97)  # of the root of the statistic
PSEUDO_GENES = 0.5  # of each effect size, so that a handful of genes rule none out
LEAST_KEPT = 0.02
PRIOR_FREEDOM = 6


class Evidence(NamedTuple):
    """Each gene's class means against their average, with the classes counted equally."""

    differences: np.ndarray  # (classes, genes)
    variances: np.ndarray  # within classes
    kept: np.ndarray  # the share of each gene's differences that new samples should repeat

    @classmethod
    def of(cls, means: np.ndarray, squares: np.ndarray, counts: np.ndarray) -> Self:
        """From each class's mean, mean square and size."""
        within, sizes = np.maximum(squares - means**2, 0), counts.astype(means.dtype)
        freedom = max(int(counts.sum()) - len(counts), 1)
        pooled = sizes @ within / freedom
        between = sizes @ (means - sizes @ means / sizes.sum()) ** 2
        # A variance is itself uncertain, so it is drawn towards the usual one.
        pooled += (pooled.mean() - pooled) * PRIOR_FREEDOM / (PRIOR_FREEDOM + freedom)
        statistics = between / (pooled + 1e-9)
        kept = _shrinkage(np.sqrt(statistics), len(counts) - 1).astype(means.dtype)
        return cls(means - means.mean(axis=0), within.mean(axis=0), kept)

    def candidates(self, floor: float, size: int, usable: np.ndarray) -> tuple[np.ndarray, ...]:
        """The best columns for each class, and their merit against that of a panel's genes."""
        n_scores = len(self.differences) - 1
        differences = self.differences[int(n_scores == 1) :] * self.kept
        merits = (differences**2 / (self.variances + floor) + 1e-12) * usable
        wanted = max(CANDIDATES * min(n_scores, 5) // len(merits), size)
        each = min(wanted, int(np.count_nonzero(usable)))
        best = np.argpartition(-merits, each - 1, axis=1)[:, :each]
        leaders = -np.sort(-np.take_along_axis(merits, best, axis=1))[:, : -(-size // len(merits))]
        columns = np.unique(best)
        return columns, merits[:, columns].max(axis=0) / leaders.mean()


def _shrinkage(roots: np.ndarray, freedom: int) -> np.ndarray:
    """Empirical Bayes: learn the mix of effect sizes from all genes, then apply it to each.

    A gene's statistic is `1 + v` times a chi-square, where v is one of `EFFECT_VARIANCES`. So a
    few strong markers keep nearly everything, and a diffuse signal is shared widely.
    """
    cells = (np.minimum(roots, GRID[-1]) / GRID[1] + 0.5).astype(np.intp)
    counts = np.bincount(cells, minlength=len(GRID))
    log_density = -(GRID**2 / (1 + EFFECT_VARIANCES) + freedom * np.log1p(EFFECT_VARIANCES)) / 2
    density = np.exp(log_density - log_density.max(axis=0))
    prior = 0.3 ** np.arange(len(EFFECT_VARIANCES))  # starts from "most effects are small"
    for _ in range(EM_STEPS):
        prior = prior * (density @ (counts / (prior @ density))) + PSEUDO_GENES
    kept = prior @ (density * EFFECT_VARIANCES / (1 + EFFECT_VARIANCES)) / (prior @ density)
    return np.maximum(kept, LEAST_KEPT)[cells]
