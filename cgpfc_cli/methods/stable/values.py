"""Raw, logged and count data, brought to one logarithmic scale without the labels."""

from typing import NamedTuple, Self

import numpy as np

from cgpfc_cli.matrices import BLOCK_CELLS, varying

_HIGHEST_LOG = 50  # no logged measurement reaches it
_LONG_TAIL = 5  # positive values whose 99th percentile is this many medians are not logged
_SAMPLED_FEATURES = 2000
_NARROWEST_BLOCK = 256  # features, so that each row's part fills some lines of the cache
_FEWEST_STEADY = 400  # in a short, chosen list of genes, most may change with the class
_NEGLIGIBLE_OFFSET = 0.1  # of a typical feature's deviation


class Logged(NamedTuple):
    """The features that vary. On the log2 scale a value is `level + spread * standardised`."""

    columns: np.ndarray
    standardised: np.ndarray  # (samples, features) float32
    level: np.ndarray
    spread: np.ndarray
    least: float | None  # of values that had to be logged: the least that counts as measured

    @classmethod
    def of(cls, X: np.ndarray) -> Self:
        columns = np.flatnonzero(varying(X))
        some, least = X.take(columns[:: len(columns) // _SAMPLED_FEATURES + 1], axis=1), None
        if not len(columns):
            return cls(columns, some, some[0], some[0], least)
        floor = some.min()
        if _is_linear(some):
            low, unit = np.percentile(np.abs(some[some != 0]), [1, 25])
            if floor < 0:  # negative values show how far noise reaches
                low = max(low, -np.median(some[some < 0]))
            offsets = _sample_offsets(np.log2(some[:, some.min(axis=0) > 0]))
            least = float(low / unit)
        else:
            offsets = _sample_offsets(some[:, some.min(axis=0) > floor])
        standardised = np.empty((len(X), len(columns)), np.float32)
        level, spread = np.empty((2, len(columns)))
        n_blocks = min(standardised.size // BLOCK_CELLS, len(columns) // _NARROWEST_BLOCK) + 1
        for at in np.array_split(np.arange(len(columns)), n_blocks):
            values, block = X.take(columns[at], axis=1), slice(at[0], at[-1] + 1)
            if least is not None:
                values = _soft_log(values / (unit * 2**offsets))
            elif offsets.any():
                # A cell at the floor, such as a count of 0, is no higher in a brighter sample.
                np.subtract(values, offsets, out=values, where=floor < values)
            level[block] = values.mean(axis=0)
            values -= level[block]
            spread[block] = np.sqrt(np.einsum("ij,ij->j", values, values) / len(X))
            standardised[:, block] = values / np.where(spread[block] > 0, spread[block], 1)
        return cls(columns, standardised, level, spread, least)

    def log_fold_changes(self, differences: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """From each class's difference to the other samples, and its share of all samples."""
        if self.least is None:
            return differences
        others = self.level - shares[:, None] * differences
        own, others = (np.sinh(level * np.log(2)) for level in (others + differences, others))
        return _soft_log(own / self.least) - _soft_log(others / self.least)


def _is_linear(X: np.ndarray) -> bool:
    median, high, highest = np.percentile(X, [50, 99, 99.9])
    return bool(highest > _HIGHEST_LOG or (X.min() > 0 and high > _LONG_TAIL * median))


def _soft_log(X: np.ndarray) -> np.ndarray:
    """log2 above 1 and linear below, so that zeros, negatives and faint noise stay small."""
    return np.arcsinh(X) / np.log(2)


def _sample_offsets(logged: np.ndarray) -> np.ndarray:
    """Each sample's depth or brightness, as a column; zeros if the samples are level already."""
    offsets = np.zeros((len(logged), 1))
    if logged.shape[1] < _FEWEST_STEADY:
        return offsets
    centred = logged - logged.mean(axis=0)
    for _ in range(2):  # the steadier half leaves out features that change with the class
        deviations = (centred - offsets).std(axis=0)
        typical = np.median(deviations)
        offsets = np.median(centred[:, deviations <= typical], axis=1, keepdims=True)
    return offsets * (offsets.std() > _NEGLIGIBLE_OFFSET * typical)
