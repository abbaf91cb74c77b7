"""Samples, turned into rows that are independent of each other although patients repeat."""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse


class Sampling(NamedTuple):
    """One row for each sample."""

    classes: np.ndarray  # (samples, classes) indicators
    groups: np.ndarray  # codes, from 0 and without gaps
    batches: np.ndarray  # (samples, batches) indicators


class Rows(NamedTuple):
    """Each patient's mean, then the differences within patients.

    Every row is one patient's, so a resample of patients is a mask of the rows.
    """

    values: np.ndarray  # (rows, features) float32
    classes: np.ndarray
    batches: np.ndarray
    groups: np.ndarray
    is_within: np.ndarray


def independent_rows(X: np.ndarray, design: Sampling) -> Rows:
    """A patient's samples of one class are averaged first, so replicates count once."""
    n_groups = design.groups.max() + 1
    if n_groups == len(X):
        return Rows(X, design.classes, design.batches, design.groups, np.zeros(len(X), bool))
    pairs = np.column_stack([design.groups, design.classes.argmax(axis=1)])
    cells, cell_of = np.unique(pairs, axis=0, return_inverse=True)
    sizes = np.bincount(cells[:, 0])
    within = sparse.block_diag([linalg.helmert(size) for size in sizes])
    weights = sparse.vstack([_averaging(cells[:, 0]), within]) @ _averaging(cell_of)
    return Rows(
        weights.astype(np.float32) @ X,
        weights @ design.classes,
        weights @ design.batches,
        np.r_[:n_groups, np.repeat(range(n_groups), sizes - 1)],
        np.arange(len(cells)) >= n_groups,
    )


def _averaging(codes: np.ndarray) -> sparse.csr_array:
    """Times a matrix, the mean of the rows with each code."""
    return sparse.csr_array((1 / np.bincount(codes)[codes], (codes, np.arange(len(codes)))))
