"""Tests of each class against the others, with patients as the unit and batches taken out."""

from functools import reduce
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from scipy import special

from cgpfc_cli.methods.stable.rows import Rows
from cgpfc_cli.methods.stable.values import Noise, column_blocks
from cgpfc_cli.sorting import sorted_columns

_ROUNDING = 1e-9  # a float32 variance below it, of values that had variance 1, is 0
_ENOUGH_DEGREES = 20  # of freedom; below it a feature's variance borrows from the others'
_ORDINARY_T = np.linspace(0, 3, 601)


class Tested(NamedTuple):
    """Of two classes only the second has a contrast, as the first's would mirror it."""

    differences: np.ndarray  # (contrasts, features): a class's mean less the other samples'
    t: np.ndarray  # (contrasts, features)
    q: np.ndarray  # (features,)
    # What was compared: the rows' values, without the nuisance and times the weights.
    weights: np.ndarray  # (rows,); 0 for a row that took no part
    nuisance: np.ndarray  # (rows, any), orthonormal
    contrasts: np.ndarray  # (rows, contrasts)
    sums: np.ndarray  # (contrasts, features): its products with the contrasts
    lengths: np.ndarray  # (features,)

    @property
    def by_class(self) -> np.ndarray:
        """The differences, with a row for every class."""
        return self.differences * ([[-1], [1]] if len(self.differences) == 1 else 1)


class _Stratum(NamedTuple):
    """The comparisons within patients, or those between them, weighted by their precision."""

    weights: np.ndarray
    nuisance: np.ndarray
    contrasts: np.ndarray
    sums: np.ndarray
    squares: np.ndarray  # (features,)
    errors: np.ndarray  # (contrasts, features): the variances of the sums
    degrees: float


def class_tests(rows: Rows, noise: Noise, drawn: np.ndarray | bool = True) -> Tested:
    """`drawn` is a mask of the rows to use."""
    parts = (_stratum(rows, drawn & (rows.is_within == kind), noise) for kind in (False, True))
    strata = [stratum for stratum in parts if stratum]
    if not strata:
        contrasts = 0 * _one_against_rest(rows.classes)
        nothing = np.zeros((contrasts.shape[1], len(noise.spread)))
        unused, q = contrasts[:, 0], 1 + nothing[0]
        return Tested(nothing, nothing, q, unused, contrasts, contrasts, nothing, nothing[0])
    weights, contrasts, sums, squares, errors = (
        reduce(np.add, map(attrgetter(part), strata))
        for part in ("weights", "contrasts", "sums", "squares", "errors")
    )
    t = _ratio(sums * noise.spread, np.sqrt(errors))
    # The mean of two or three samples is far from normal, however many they are compared with.
    degrees = np.minimum(_degrees(strata), _carriers(contrasts) ** 2).clip(1)
    # Bonferroni's correction over a feature's contrasts, then Benjamini and Hochberg's.
    p = np.minimum(len(t) * np.min(list(map(_p_values, np.abs(t), degrees)), axis=0), 1)
    differences = _ratio(sums * noise.spread, np.square(contrasts).sum(axis=0)[:, None])
    nuisance = np.hstack([stratum.nuisance for stratum in strata])
    q = _q_values(p)
    return Tested(differences, t, q, weights, nuisance, contrasts, sums, np.sqrt(squares))


def in_order(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The values sorted, and their positions. Several times faster than `argsort`."""
    _, (ordered,), (order,) = next(sorted_columns(values[:, None]))
    return ordered, order


def _q_values(p: np.ndarray) -> np.ndarray:
    (ordered, order), q = in_order(p), np.empty(len(p))
    q[order] = np.minimum.accumulate((ordered * len(p) / np.arange(1, len(p) + 1))[::-1])[::-1]
    return q


def _p_values(sizes: np.ndarray, degrees: np.ndarray) -> np.ndarray:
    """Two-sided. The distribution is slow to compute, so ordinary sizes come from a table."""
    if len(degrees) > 1 or len(sizes) < len(_ORDINARY_T):
        return 2 * special.stdtr(degrees, -sizes)
    table, is_large = special.stdtr(degrees, -_ORDINARY_T), sizes >= _ORDINARY_T[-1]
    places = np.where(is_large, 0, sizes / _ORDINARY_T[1])
    below = places.astype(np.intp)
    tails = table[below] + (places - below) * np.diff(table, append=0)[below]
    tails[is_large] = special.stdtr(degrees, -sizes[is_large])
    return 2 * tails


def _carriers(contrasts: np.ndarray) -> np.ndarray:
    """How many rows each contrast rests on, as a column: about a small class's size."""
    return _ratio(np.square(contrasts).sum(axis=0) ** 2, np.sum(contrasts**4, axis=0))[:, None]


def _degrees(strata: list[_Stratum]) -> np.ndarray | float:
    """Satterthwaite's degrees of freedom for each sum of the strata's variances.

    A stratum has at least its usual share, or a variance that is small by chance would add some.
    """
    if len(strata) == 1:
        return strata[0].degrees
    errors = np.array([stratum.errors for stratum in strata])
    shares = _ratio(errors, errors.sum(axis=0))
    shares = np.maximum(shares, shares.mean(axis=2, keepdims=True))
    return _ratio(1, np.einsum("s...,s", shares**2, [1 / stratum.degrees for stratum in strata]))


def _stratum(rows: Rows, used: np.ndarray, noise: Noise) -> _Stratum | None:
    """None if these rows cannot tell classes from batches, or leave nothing to measure noise."""
    nuisance, classes = _basis(used[:, None] * rows.batches), used[:, None] * rows.classes
    contrasts = _one_against_rest(classes - nuisance @ (nuisance.T @ classes))
    contrasts = contrasts * (np.linalg.norm(contrasts, axis=0) > 1e-6)
    effects = _basis(contrasts)
    basis = np.hstack([effects, nuisance])
    degrees = int(used.sum()) - basis.shape[1]
    if degrees < 1 or not effects.size:
        return None
    # Welch's variance (HC2) where it exceeds the pooled one: a few extreme samples in a small
    # class would otherwise give a tiny p.
    information = np.square(contrasts).sum(axis=0)
    unexplained = 1 - np.square(basis).sum(axis=1, keepdims=True)
    welch = _ratio(contrasts**2, unexplained.round(9) * information)
    fitted, estimates = _regress(rows.values, used, basis, np.vstack([used / degrees, welch.T]))
    fitted = fitted[: effects.shape[1]]
    squares = degrees * estimates[0] + np.square(fitted).sum(axis=0)
    is_noisy = estimates[0] > 2 * _ROUNDING
    estimates = np.maximum(estimates, _ROUNDING) * noise.spread**2
    pooled, variances = estimates[0], np.maximum(estimates[0], estimates[1:])

    prior, borrowed = _variance_prior(pooled[is_noisy], degrees)
    variances = (borrowed * prior + degrees * variances) / (borrowed + degrees)
    _raise_to_peers(variances, pooled, noise, _carriers(contrasts)[information > 0].min())
    precision = np.mean(noise.spread**2) / pooled.mean()
    return _Stratum(
        np.sqrt(precision) * used,
        nuisance,
        np.sqrt(precision) * contrasts,
        np.dot(precision * contrasts.T @ effects, fitted),
        precision * squares,
        precision**2 * information[:, None] * variances,
        borrowed + degrees,
    )


def _regress(
    X: np.ndarray, used: np.ndarray, basis: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The columns' coefficients on `basis`, and weighted sums of their squared residuals."""
    basis, weights = basis[used].astype(np.float32), weights[:, used].astype(np.float32)
    fitted, sums = np.empty((basis.shape[1], X.shape[1])), np.empty((len(weights), X.shape[1]))
    for block in column_blocks(*X.shape):
        values = X[used, block]
        fitted[:, block] = coefficients = basis.T @ values
        values -= np.dot(basis, coefficients)
        sums[:, block] = weights @ np.square(values, out=values)
    return fitted, sums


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


def _raise_to_peers(variances: np.ndarray, pooled: np.ndarray, noise: Noise, fewest: float) -> None:
    """Give a feature with zeros at least the mean variance of those that reach as high.

    In a small class, zeros fall in line with the labels by chance and leave no variance. Its
    peers show whether a feature so bright often drops to zero, or never does.
    """
    share = min(2 - 2 * fewest / _ENOUGH_DEGREES, 1)  # it fades as the smallest class grows
    if share > 0 and noise.has_zeros.any():
        usual = _ratio(np.bincount(noise.peers, pooled), np.bincount(noise.peers))
        np.maximum(variances, share * usual[noise.peers] * noise.has_zeros, out=variances)


def _one_against_rest(classes: np.ndarray) -> np.ndarray:
    return classes[:, 1:] if classes.shape[1] == 2 else classes


def _basis(columns: np.ndarray) -> np.ndarray:
    """Orthonormal columns with the same span; none for a matrix of rounding errors."""
    vectors, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return vectors[:, sizes > 1e-6]


def _ratio(above: np.ndarray | float, below: np.ndarray) -> np.ndarray:
    """0 where `below` is."""
    return above / np.where(below > 0, below, np.inf)
