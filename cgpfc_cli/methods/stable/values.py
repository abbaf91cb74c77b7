"""Raw, logged and count data, brought to one logarithmic scale without the labels."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from cgpfc_cli.matrices import BLOCK_CELLS, blocks

_HIGHEST_LOG = 50  # no logged measurement reaches it
_LONG_TAIL = 5  # positive values whose 99th percentile is this many medians are not logged
_SAMPLED_FEATURES = 2000
_NARROWEST_BLOCK = 256  # features, so that each row's part fills some lines of the cache
_FEWEST_STEADY = 400  # in a short, chosen list of genes, most may change with the class
_FEWEST_PEERS, _MOST_PEER_SETS = 50, 40
_NEGLIGIBLE_OFFSET = 0.1  # of a typical feature's deviation


class Noise(NamedTuple):
    """What a test needs to know of each feature, besides its standardised values."""

    spread: np.ndarray
    has_zeros: np.ndarray  # several cells at the floor of the data, such as counts of 0
    peers: np.ndarray  # a code, shared by features whose highest values are alike


class Logged(NamedTuple):
    """The features that vary. On the log2 scale a value is `level + spread * standardised`."""

    standardised: np.ndarray  # (samples, features) float32
    level: np.ndarray
    noise: Noise
    offsets: np.ndarray  # (samples, 1): the depth or brightness that was removed
    least: float | None  # of values that had to be logged: the least that counts as measured

    @classmethod
    def of(cls, X: np.ndarray, columns: np.ndarray) -> Self:
        some, least = X.take(columns[:: len(columns) // _SAMPLED_FEATURES + 1], axis=1), None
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
        level, spread, highest, n_zeros = np.empty((4, len(columns)))
        for block in column_blocks(*standardised.shape):
            values = X.take(columns[block], axis=1)
            n_zeros[block] = np.count_nonzero(values == floor, axis=0)
            if least is not None:
                values = _soft_log(values / (unit * 2**offsets))
            elif offsets.any():
                # A cell at the floor, such as a count of 0, is no higher in a brighter sample.
                np.subtract(values, offsets, out=values, where=floor < values)
            level[block], highest[block] = values.mean(axis=0), values.max(axis=0)
            values -= level[block]
            spread[block] = np.sqrt(np.einsum("ij,ij->j", values, values) / len(X))
            standardised[:, block] = values / np.where(spread[block] > 0, spread[block], 1)
        shares = np.linspace(0, 1, min(len(columns) // _FEWEST_PEERS, _MOST_PEER_SETS) + 1)
        peers = np.searchsorted(np.quantile(highest, shares)[1:-1], highest)
        return cls(standardised, level, Noise(spread, n_zeros > 1, peers), offsets, least)

    def log_fold_changes(self, differences: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """From each class's difference to the other samples, and its share of all samples."""
        if self.least is None:
            return differences
        others = self.level - shares[:, None] * differences
        own, others = (np.sinh(level * np.log(2)) for level in (others + differences, others))
        return _soft_log(own / self.least) - _soft_log(others / self.least)


def column_blocks(n_rows: int, n_columns: int) -> Iterator[slice]:
    return blocks(n_columns, min(n_rows, BLOCK_CELLS // _NARROWEST_BLOCK))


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
