"""Sorting the samples by each feature in turn."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import kernel
from cgpfc_cli.matrices import blocks


class Sorted(NamedTuple):
    """Some columns of a matrix, each as a row."""

    columns: slice
    values: np.ndarray  # rising
    samples: np.ndarray  # whose they are, as uint32; equal values come in any order


def sorted_columns(X: np.ndarray) -> Iterator[Sorted]:
    """Of a finite matrix, a block at a time.

    NumPy sorts several times faster than it argsorts, so each value carries its sample's number
    in its last bits.
    """
    mask = np.uint64(2 ** len(X).bit_length() - 1)
    for columns in blocks(X.shape[1], len(X)):
        values = np.array(X[:, columns].T, np.float64, order="C")
        keys = _numbered(values.view(np.uint64), mask)
        keys.view(np.float64).sort()
        yield Sorted(columns, *_exactly_sorted(values, keys, mask))


@kernel
def _numbered(bits: np.ndarray, mask: np.uint64) -> np.ndarray:
    keys = np.empty_like(bits)
    for feature in range(len(bits)):
        for i in range(bits.shape[1]):
            keys[feature, i] = bits[feature, i] & ~mask | np.uint64(i)
    return keys


@kernel
def _exactly_sorted(
    values: np.ndarray, keys: np.ndarray, mask: np.uint64
) -> tuple[np.ndarray, np.ndarray]:
    """An insertion sort, which has only to swap values that differ in those last bits."""
    ordered, samples = np.empty_like(values), np.empty(values.shape, np.uint32)
    for feature in range(len(values)):
        row, whose, highest = ordered[feature], samples[feature], -np.inf
        for i in range(len(row)):
            sample = keys[feature, i] & mask
            at, value = i, values[feature, sample]
            while value < highest and at > 0 and row[at - 1] > value:
                row[at], whose[at] = row[at - 1], whose[at - 1]
                at -= 1
            row[np.uint64(at)], whose[np.uint64(at)], highest = value, sample, max(highest, value)
    return ordered, samples
