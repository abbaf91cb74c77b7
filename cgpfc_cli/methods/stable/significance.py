"""Tests of each class against the others, with patients as the unit and batches taken out."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse, special, stats

from cgpfc_cli.matrices import blocks

_ROUNDING = 1e-9  # a float32 variance below it, of values that had variance 1, is 0
_ENOUGH_DEGREES = 20  # of freedom; below it a feature's variance borrows from the others'

_Rows = tuple[np.ndarray, np.ndarray, np.ndarray]


class Sampling(NamedTuple):
    """One row for each sample."""

    classes: np.ndarray  # (samples, classes) indicators
    groups: np.ndarray  # codes
    batches: np.ndarray  # (samples, batches) indicators

    def take(self, samples: np.ndarray) -> "Sampling":
        return Sampling(*(part[samples] for part in self))


class Tested(NamedTuple):
    """Of two classes only the second has a contrast, as the first's would mirror it."""

    differences: np.ndarray  # (contrasts, features): a class's mean less the other samples'
    t: np.ndarray  # (contrasts, features)
    q: np.ndarray  # (features,)
    values: np.ndarray  # (rows, features): independent rows, free of patients and batches
    contrasts: np.ndarray  # (rows, contrasts)


class _Stratum(NamedTuple):
    """The comparisons within patients, or those between them, weighted by their precision."""

    values: np.ndarray
    contrasts: np.ndarray
    variances: np.ndarray  # (contrasts, features), of one row
    degrees: float


def class_tests(standardised: np.ndarray, spread: np.ndarray, design: Sampling) -> Tested:
    """`standardised` is used up. `spread` is the deviation that each feature had before."""
    parts = (_stratum(*rows, spread) for rows in _independent_rows(standardised, design))
    strata = [stratum for stratum in parts if stratum]
    n_contrasts = _one_against_rest(design.classes).shape[1]
    if not strata:
        nothing = np.zeros((n_contrasts, len(spread)))
        return Tested(nothing, nothing, np.ones(len(spread)), standardised, nothing[:, :0].T)
    values = np.vstack([s.values for s in strata]) if strata[1:] else strata[0].values
    contrasts = np.vstack([stratum.contrasts for stratum in strata])
    information = np.square(contrasts).sum(axis=0, dtype=float)[:, None]
    sums = (contrasts.T @ values) * spread
    errors = np.array([np.square(s.contrasts).sum(axis=0)[:, None] * s.variances for s in strata])
    t = _ratio(sums, np.sqrt(errors.sum(axis=0)))
    # The mean of two or three samples is far from normal, however many they are compared with.
    carriers = _ratio(information**2, np.sum(contrasts.astype(float) ** 4, axis=0)[:, None])
    degrees = np.minimum(_degrees(errors, strata), carriers**2).clip(1)
    # Bonferroni's correction over a feature's contrasts, then Benjamini and Hochberg's.
    p = np.minimum(n_contrasts * 2 * special.stdtr(degrees, -np.abs(t)).min(axis=0), 1)
    return Tested(_ratio(sums, information), t, stats.false_discovery_control(p), values, contrasts)


def _degrees(errors: np.ndarray, strata: list[_Stratum]) -> np.ndarray:
    """Satterthwaite's degrees of freedom for each sum of the strata's variances.

    A stratum has at least its usual share, or a variance that is small by chance would add some.
    """
    shares = _ratio(errors, errors.sum(axis=0))
    shares = np.maximum(shares, shares.mean(axis=2, keepdims=True))
    return _ratio(1, np.einsum("s...,s", shares**2, [1 / stratum.degrees for stratum in strata]))


def _independent_rows(X: np.ndarray, design: Sampling) -> Iterator[_Rows]:
    """Values, classes and batches: of each patient's mean, then of differences within patients.

    A patient's samples of one class are averaged first, so replicates count once.
    """
    _, patients = np.unique(design.groups, return_inverse=True)
    if patients.max() + 1 == len(patients):
        yield X, design.classes, design.batches
        return
    pairs = np.column_stack([patients, design.classes.argmax(axis=1)])
    cells, cell_of = np.unique(pairs, axis=0, return_inverse=True)
    within = sparse.block_diag([linalg.helmert(size) for size in np.bincount(cells[:, 0])])
    for weights in (_averaging(cells[:, 0]), within):
        rows = sparse.csr_array(weights @ _averaging(cell_of))
        if rows.shape[0]:
            yield rows.astype(np.float32) @ X, rows @ design.classes, rows @ design.batches


def _averaging(codes: np.ndarray) -> sparse.csr_array:
    """Times a matrix, the mean of the rows with each code."""
    return sparse.csr_array((1 / np.bincount(codes)[codes], (codes, np.arange(len(codes)))))


def _stratum(
    X: np.ndarray, classes: np.ndarray, batches: np.ndarray, spread: np.ndarray
) -> _Stratum | None:
    """None if these rows cannot tell classes from batches, or leave nothing to measure noise."""
    nuisance = _basis(batches)
    contrasts = _one_against_rest(classes - nuisance @ (nuisance.T @ classes))
    contrasts = contrasts * (np.linalg.norm(contrasts, axis=0) > 1e-6)
    effects = _basis(contrasts)
    degrees = len(X) - nuisance.shape[1] - effects.shape[1]
    if degrees < 1 or not effects.size:
        return None
    values = _without(nuisance, X, out=X)
    squares = _without(effects, values, out=np.empty_like(values))
    squares *= squares
    # Welch's variance (HC2) where it exceeds the pooled one: a few extreme samples in a small
    # class would otherwise give a tiny p.
    unexplained = 1 - np.square(np.hstack([nuisance, effects])).sum(axis=1, keepdims=True)
    welch = _ratio(contrasts**2, unexplained.round(9) * np.square(contrasts).sum(axis=0))
    weights = np.vstack([np.full(len(X), 1 / degrees), welch.T]).astype(np.float32)
    estimates = np.maximum(weights @ squares, _ROUNDING) * spread**2
    pooled, variances = estimates[0], np.maximum(estimates[0], estimates[1:])

    prior, borrowed = _variance_prior(pooled[pooled > 2 * _ROUNDING * spread**2], degrees)
    variances = (borrowed * prior + degrees * variances) / (borrowed + degrees)
    scale = np.float32(np.sqrt(np.mean(spread**2) / pooled.mean()))
    values *= scale
    contrasts = (scale * contrasts).astype(np.float32)
    return _Stratum(values, contrasts, scale**2 * variances, borrowed + degrees)


def _variance_prior(variances: np.ndarray, degrees: int) -> tuple[float, float]:
    """The variance that features share, and its degrees of freedom, by the moments of their logs.

    This is the prior of the moderated t test, used only as far as a small study needs it: more
    would cost the features of least variance their power.
    """
    if degrees >= _ENOUGH_DEGREES or not len(variances):
        return 0, 0
    logs = np.log(variances) - special.digamma(degrees / 2) + np.log(degrees / 2)
    excess = max(logs.var() - special.polygamma(1, degrees / 2), _ROUNDING)
    half = (1 + np.sqrt(1 + 2 * excess)) / (2 * excess)  # trigamma(x) is about 1/x + 1/(2x²)
    prior = np.exp(logs.mean() + special.digamma(half) - np.log(half))
    return prior, min(2 * half, _ENOUGH_DEGREES - degrees, degrees * (len(variances) - 1))


def _one_against_rest(classes: np.ndarray) -> np.ndarray:
    return classes[:, 1:] if classes.shape[1] == 2 else classes


def _basis(columns: np.ndarray) -> np.ndarray:
    """Orthonormal columns with the same span; none for a matrix of rounding errors."""
    vectors, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return vectors[:, sizes > 1e-6]


def _without(basis: np.ndarray, X: np.ndarray, out: np.ndarray) -> np.ndarray:
    basis = basis.astype(X.dtype)
    coefficients = basis.T @ X
    if basis.shape[1] != 1:
        return np.subtract(X, np.dot(basis, coefficients), out=out)
    for rows in blocks(*X.shape):  # BLAS is slow at an outer product
        np.subtract(X[rows], basis[rows] * coefficients, out=out[rows])
    return out


def _ratio(above: np.ndarray | float, below: np.ndarray) -> np.ndarray:
    """0 where `below` is."""
    return above / np.where(below > 0, below, np.inf)
