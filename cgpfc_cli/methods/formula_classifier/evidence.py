"""How large each gene's true difference between classes is likely to be."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

N_FACTORS = 3
# Added to each variance within classes: a tenth of a typical robustly scaled gene's variance.
VARIANCE_FLOOR = 0.018
# The prior mixes these variances of the true effect, in units of its sampling variance.
EFFECT_VARIANCES = np.array([0, 1, 2, 4, 8, 16, 32, 64, 128])[:, None]
EM_STEPS = 30
GRID_POINTS = 64


def effect_shares(X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each column's expected share of the squared class effects.

    Half is judged from the values as they are. Half is judged after removing the main factors of
    variation within classes (batch, tissue make-up), which hide some genes and flatter others.
    """
    counts = np.bincount(y)
    means = np.array([X[y == code].mean(axis=0) for code in range(len(counts))])
    residuals = X - means[y]
    within, freedom = np.einsum("ij,ij->j", residuals, residuals), max(len(y) - len(counts), 1)
    differences = means - counts @ means / len(y)
    plain = _shares(counts @ differences**2, within / freedom, len(counts) - 1)

    n_factors = min(N_FACTORS, freedom // 4, X.shape[1] // 10)
    if n_factors == 0:
        return plain
    seed = int(rng.integers(2**32))
    _, strengths, factors = randomized_svd(
        residuals, n_factors, n_oversamples=N_FACTORS, n_iter=2, random_state=seed
    )
    differences -= differences @ factors.T @ factors
    within = np.maximum(within - strengths**2 @ factors**2, 0)
    adjusted = _shares(counts @ differences**2, within / (freedom - n_factors), len(counts) - 1)
    return (plain + adjusted) / 2


def _shares(between: np.ndarray, variances: np.ndarray, freedom: int) -> np.ndarray:
    """Empirical Bayes: learn the mix of effect sizes from all genes, then apply it to each.

    A gene's statistic is `1 + v` times a chi-square, where v is one of `EFFECT_VARIANCES`. So a
    few strong markers get nearly everything, and a diffuse signal is shared widely.
    """
    statistics = between / (variances + VARIANCE_FLOOR) * 1.1  # as if a typical gene had no floor
    roots = np.sqrt(statistics)
    grid, step = np.linspace(0, max(roots.max(), 1), GRID_POINTS, retstep=True)
    counts = np.bincount(np.rint(roots / step).astype(np.intp), minlength=GRID_POINTS)
    log_density = -(grid**2 / (1 + EFFECT_VARIANCES) + freedom * np.log1p(EFFECT_VARIANCES)) / 2
    density = np.exp(log_density - log_density.max(axis=0))

    prior = 0.3 ** np.arange(len(EFFECT_VARIANCES))  # starts from "most effects are small"
    for _ in range(EM_STEPS):
        prior = prior * (density @ (counts / (prior @ density))) / len(roots) + 1e-12
    kept = EFFECT_VARIANCES / (1 + EFFECT_VARIANCES)
    expected = prior @ (density * (kept**2 * grid**2 + kept * freedom)) / (prior @ density)
    effects = np.interp(statistics, grid**2, expected)
    return effects / effects.sum()
