"""Fayyad and Irani's minimum-description-length discretisation, as inside WEKA's CFS."""

from math import log2
from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import kernel, step
from cgpfc_cli.relevance.entropy import EntropyTable, entropy_table

BLOCK_CELLS = 2**15  # features are sorted and cut in blocks that stay in the processor's cache


class Discretised(NamedTuple):
    """The features that have a cut point. The others say nothing about the class."""

    columns: np.ndarray  # (features,) rising
    bins: np.ndarray  # (features, samples) int32, numbered from the lowest values up


def discretise(X: np.ndarray, y: np.ndarray) -> Discretised:
    """Cut each column of `X` wherever that shortens the description of the class codes `y`."""
    table = entropy_table(len(y))
    class_costs = np.array([log2(max(3**k - 2, 1)) for k in range(int(y.max()) + 2)])
    width = max(BLOCK_CELLS // len(y), 8)
    columns, bins = [], []
    for start in range(0, X.shape[1], width):
        values = X[:, start : start + width].T.copy()
        # NumPy's vectorised sort is several times quicker than Numba's.
        order = values.argsort(axis=1)
        block_bins = np.empty(values.shape, dtype=np.int32)
        is_cut = np.empty(len(values), dtype=np.bool_)
        _cut_features(values, order, y, table, class_costs, block_bins, is_cut)
        columns.append(start + np.flatnonzero(is_cut))
        bins.append(block_bins[is_cut])
    return Discretised(np.concatenate(columns), np.concatenate(bins))


@kernel
def _cut_features(
    values: np.ndarray,
    order: np.ndarray,
    y: np.ndarray,
    table: EntropyTable,
    class_costs: np.ndarray,
    bins: np.ndarray,
    is_cut: np.ndarray,
) -> None:
    n_features, n_samples = values.shape
    ordered = np.empty(n_samples, np.float64)
    labels = np.empty(n_samples, np.uint64)
    counts = np.empty((2, len(class_costs) - 1), np.uint64)
    stops = np.empty(n_samples, np.int64)  # a stack of the ends of intervals not yet examined
    for feature in range(n_features):
        for i in range(n_samples):
            sample = np.uint64(order[feature, i])
            ordered[i] = values[feature, sample]
            labels[i] = y[sample]
        start, top, n_bins = 0, 0, 0
        stops[0] = n_samples
        while top >= 0:
            stop = stops[top]
            cut = _accepted_cut(ordered[start:stop], labels[start:stop], table, class_costs, counts)
            if cut > 0:
                top += 1
                stops[top] = start + cut
                continue
            if stop - start < n_samples:
                for i in range(start, stop):
                    bins[feature, np.uint64(order[feature, np.uint64(i)])] = n_bins
            start, top, n_bins = stop, top - 1, n_bins + 1
        is_cut[feature] = n_bins > 1


@step
def _accepted_cut(
    ordered: np.ndarray,
    labels: np.ndarray,
    table: EntropyTable,
    class_costs: np.ndarray,
    counts: np.ndarray,
) -> int:
    """How many of an interval's samples lie below its best cut; 0 if no cut pays for itself."""
    n_log_n, size, one = table.n_log_n, len(labels), np.uint64(1)
    below, above = counts[0], counts[1]
    whole, k = _entropy(labels, n_log_n, above)
    if k < 2:
        return 0
    for label in range(len(below)):
        below[label] = 0
    # Samples move below the cut one by one, and each changes two terms of the entropy.
    terms = n_log_n[size] - whole
    least, cut, n_candidates = whole, 0, 0
    for i in range(size - 1):
        label = labels[i]
        low, high = below[label], above[label]
        terms += n_log_n[low + one] - n_log_n[low] + n_log_n[high - one] - n_log_n[high]
        below[label], above[label] = low + one, high - one
        entropy = n_log_n[i + 1] + n_log_n[np.uint64(size - 1 - i)] - terms
        is_candidate = ordered[i] < ordered[i + 1]
        n_candidates += is_candidate
        if is_candidate & (entropy < least):
            least, cut = entropy, i + 1
    # N gain > log2 C + log2(3^k - 2) - k H + k1 H1 + k2 H2, where C counts the candidate cuts.
    cost = n_log_n[n_candidates] / n_candidates + class_costs[k] * table.bit
    if cut == 0 or whole - least <= cost - k * (whole / size):  # H1 and H2 can only add to it
        return 0
    lower, k_lower = _entropy(labels[:cut], n_log_n, below)
    upper, k_upper = _entropy(labels[cut:], n_log_n, above)
    cost += k_lower * (lower / cut) + k_upper * (upper / (size - cut)) - k * (whole / size)
    return cut if whole - least > cost else 0


@step
def _entropy(labels: np.ndarray, n_log_n: np.ndarray, counts: np.ndarray) -> tuple[int, int]:
    """The labels' number times their entropy, and how many classes occur. Fills `counts`."""
    for label in range(len(counts)):
        counts[label] = 0
    for i in range(len(labels)):
        counts[labels[i]] += np.uint64(1)
    entropy, n_classes = n_log_n[len(labels)], 0
    for label in range(len(counts)):
        entropy -= n_log_n[counts[label]]
        n_classes += counts[label] > 0
    return entropy, n_classes
