"""Columns whose values show that they are ids or codes, and no measurements.

`found` are the columns that are already known to be annotation.
"""

from collections.abc import Collection

import numpy as np

from cgpfc_cli.matrices import blocks

# With fewer values than this, a pattern in them may well be chance.
MIN_EVIDENCE = 8
MAX_EVIDENCE = 400


def all_but(size: int, positions: Collection[int]) -> list[int]:
    return np.delete(np.arange(size), list(positions)).tolist()


def at_edges(marked: np.ndarray, found: set[int]) -> set[int]:
    """Those marked that lie before the first measurement or after the last."""
    is_ordinary = ~marked
    is_ordinary[list(found)] = False
    inside = (
        np.logical_or.accumulate(is_ordinary) & np.logical_or.accumulate(is_ordinary[::-1])[::-1]
    )
    return set(np.flatnonzero(marked & ~inside).tolist())


def is_whole(values: np.ndarray) -> np.ndarray:
    whole = np.ones(values.shape[1:], dtype=bool)
    for some in (values[rows] for rows in blocks(len(values), whole.size)):
        whole &= ((some == np.rint(some)) | np.isnan(some)).all(axis=0)
    return whole


def could_be_ids(values: np.ndarray) -> np.ndarray:
    return is_whole(values) & (_distinct(values) == len(values))


def _evidence(values: np.ndarray) -> np.ndarray:
    return values[:: len(values) // MAX_EVIDENCE + 1]


def _distinct(values: np.ndarray) -> np.ndarray:
    ordered = np.sort(values, axis=0)
    return 1 + (ordered[1:] > ordered[:-1]).sum(axis=0)


def whole_among_fractions(values: np.ndarray, found: set[int]) -> set[int]:
    """Whole numbers at the edge of a matrix of fractions are codes or ids, whatever their name."""
    if len(values) < MIN_EVIDENCE:
        return set()
    values = _evidence(values)
    whole = is_whole(values[:MIN_EVIDENCE])  # Which rules out nearly all.
    whole[whole] = is_whole(values if whole.all() else values[:, whole])
    if not (fractional := int((~whole).sum())):
        return set()
    odd, some = whole.copy(), values[:, whole]
    highest = np.fmax.reduce(some)
    # A feature that is nearly always absent is whole by chance; codes would be small.
    odd[whole] = (highest > np.fmin.reduce(some)) & (((some == 0).mean(0) <= 0.5) | (highest <= 10))
    if fractional < MIN_EVIDENCE:  # Too few to judge by, except against a yes or no.
        odd[odd] = _distinct(values[:, odd]) == 2
    edges = at_edges(odd, found) - found
    inside = set(np.flatnonzero(odd).tolist()) - edges - found
    return edges if len(inside) <= fractional / 500 and len(edges) <= fractional / 2 else set()


def class_codes(values: np.ndarray, found: set[int]) -> set[int]:
    """A matrix without names may carry its classes first or last, as a few small integers."""
    values, rest = _evidence(values), all_but(values.shape[1], found)
    if len(rest) < 3:
        return set()

    def are_codes(columns: list[int]) -> np.ndarray:
        some = values[:, columns]
        classes = _distinct(some)
        is_small = np.abs(some).max(axis=0) <= 2 * classes
        return is_whole(some) & is_small & (classes > 1) & (classes <= len(some) / 2)

    # Among discretised values or low counts, such a column is nothing special.
    if are_codes(rest[1 : -1 : len(rest) // MAX_EVIDENCE + 1]).mean() > 0.02:
        return set()
    return {j for j in (rest[0], rest[-1]) if are_codes([j])[0]}


def numeric_ids(names: list[str], values: np.ndarray, found: set[int]) -> set[int]:
    """Row numbers, and a first column that is alone in holding distinct whole numbers."""
    ids = {0} if names[0] in ("X", "...1", "#") and is_whole(values[:, :1])[0] else set()
    if len(values) < MIN_EVIDENCE:
        return ids
    values = values[:MAX_EVIDENCE]
    serial = np.flatnonzero(values[1] == values[0] + 1)
    serial = serial[(np.diff(values[:, serial], axis=0) == 1).all(axis=0)]
    serial = serial[is_whole(values[:1, serial])]
    if len(serial) <= 2 < len(names) - len(found):
        ids |= set(serial.tolist())
    if 0 not in found:
        unique = could_be_ids(values[:, :MAX_EVIDENCE])
        ids |= {0} if unique[0] and unique.sum() == 1 and len(names) > 3 else set()
    return ids
