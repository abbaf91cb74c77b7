"""Passes over a large matrix that make no second one of its size."""

from collections.abc import Iterator

import numpy as np

BLOCK_CELLS = 2**16  # stay in the processor's cache


def blocks(length: int, cells_each: int) -> Iterator[slice]:
    """Slices that divide `length` rows or columns into blocks."""
    size = BLOCK_CELLS // max(cells_each, 1) + 1
    return (slice(start, start + size) for start in range(0, length, size))


def is_surely_finite(X: np.ndarray) -> bool:
    """False if a cell is missing or infinite, and also if one is too large to be squared."""
    cells = X.ravel("K")
    with np.errstate(all="ignore"):
        return bool(np.isfinite(cells @ cells))


def varying(X: np.ndarray) -> np.ndarray:
    """A mask of the columns with more than one value. Most show it in the first few rows."""
    varies, start = np.zeros(X.shape[1], dtype=bool), 1
    while start < len(X) and not varies.all():
        rest = np.flatnonzero(~varies) if 8 * varies.sum() > 7 * len(varies) else slice(None)
        varies[rest] |= (X[0, rest] != X[start : 2 * start, rest]).any(axis=0)
        start *= 2
    return varies
