"""Fayyad and Irani's minimum-description-length discretisation, as inside WEKA's CFS."""

from math import log2
from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import lean_kernel, step
from cgpfc_cli.relevance.entropy import EntropyTable, entropy_table
from cgpfc_cli.sorting import sorted_columns


class Discretised(NamedTuple):
    """The features that have a cut point. The others say nothing about the class."""

    columns: np.ndarray  # (features,) rising
    bins: np.ndarray  # (features, samples) int32, numbered from the lowest values up


class _Interval(NamedTuple):
    """What the sizes of an interval's classes decide, whatever the order of its samples."""

    firsts: np.ndarray  # where each class starts in `changes`
    changes: np.ndarray  # in the class's terms of the entropy, as each member passes below a cut


class _Scratch(NamedTuple):
    everyone: _Interval  # which every feature starts with
    part: _Interval
    labels: np.ndarray
    counts: np.ndarray
    stops: np.ndarray  # a stack of the ends of intervals not yet examined


def discretise(X: np.ndarray, y: np.ndarray) -> Discretised:
    """Cut each column of `X` wherever that shortens the description of the class codes `y`."""
    table, y, n_classes = entropy_table(len(y)), y.astype(np.uint64), int(y.max()) + 1
    class_costs = np.array([log2(max(3**k - 2, 1)) for k in range(n_classes + 1)])
    counts, stops = np.empty(n_classes, np.uint64), np.empty(len(y), np.int64)
    everyone, part = (_Interval(counts.copy(), stops.copy()) for _ in range(2))
    scratch = _Scratch(everyone, part, y.copy(), counts, stops)
    columns, bins = [], []
    for block, ordered, samples in sorted_columns(X):
        cut = Discretised(np.empty(len(ordered), np.int64), np.empty(ordered.shape, np.int32))
        n_cut = _cut_features(ordered, samples, y, table, class_costs, scratch, cut)
        columns.append(block.start + cut.columns[:n_cut])
        bins.append(cut.bins[:n_cut].copy())
    return Discretised(np.concatenate(columns), np.concatenate(bins))


@lean_kernel
def _cut_features(
    values: np.ndarray,
    samples: np.ndarray,
    y: np.ndarray,
    table: EntropyTable,
    class_costs: np.ndarray,
    scratch: _Scratch,
    out: Discretised,
) -> int:
    """List in `out` the rows of sorted `values` that have a cut. Returns how many do."""
    everyone, part, labels, counts, stops = scratch
    of_all, n_cut = _describe(y, table.n_log_n, everyone), 0
    for feature in range(len(values)):
        whose = samples[feature]
        for i in range(len(y)):
            labels[i] = y[whose[i]]
        start, top, n_bins = 0, 0, 0
        stops[0] = len(y)
        while top >= 0:
            stop = stops[top]
            ordered, inside = values[feature, start:stop], labels[start:stop]
            is_part = len(inside) < len(y)
            entropy, k = _describe(inside, table.n_log_n, part) if is_part else of_all
            interval = part if is_part else everyone
            cut = _accepted_cut(ordered, inside, interval, entropy, k, table, class_costs, counts)
            if cut > 0:
                top += 1
                stops[top] = start + cut
                continue
            if is_part:
                for sample in whose[start:stop]:
                    out.bins[n_cut, sample] = n_bins
            start, top, n_bins = stop, top - 1, n_bins + 1
        out.columns[n_cut] = feature
        n_cut += n_bins > 1
    return n_cut


@step
def _describe(labels: np.ndarray, n_log_n: np.ndarray, interval: _Interval) -> tuple[int, int]:
    """Fills `interval`, and returns what `_entropy` does."""
    (firsts, changes), first = interval, np.int64(0)
    result = _entropy(labels, n_log_n, firsts)
    for label in range(len(firsts)):
        size, firsts[label] = np.int64(firsts[label]), first
        for below in range(size):
            above = np.uint64(size - below - 1)
            lost = n_log_n[above + np.uint64(1)] - n_log_n[above]
            changes[np.uint64(first + below)] = n_log_n[below + 1] - n_log_n[below] - lost
        first += size
    return result


@step
def _accepted_cut(
    ordered: np.ndarray,
    labels: np.ndarray,
    interval: _Interval,
    whole: int,
    k: int,
    table: EntropyTable,
    class_costs: np.ndarray,
    counts: np.ndarray,
) -> int:
    """How many of an interval's samples lie below its best cut; 0 if no cut pays for itself.

    The interval has `k` classes, and `whole` is its size times its entropy.
    """
    (firsts, changes), n_log_n, size = interval, table.n_log_n, len(labels)
    if k < 2:
        return 0
    for label in range(len(firsts)):
        counts[label] = firsts[label]
    terms = n_log_n[size] - whole
    least, cut, n_candidates = whole, 0, 0
    for i in range(size - 1):
        terms += changes[counts[labels[i]]]
        counts[labels[i]] += np.uint64(1)
        entropy = n_log_n[i + 1] + n_log_n[np.uint64(size - 1 - i)] - terms
        is_candidate = ordered[i] < ordered[i + 1]
        n_candidates += is_candidate
        if is_candidate & (entropy < least):
            least, cut = entropy, i + 1
    # N gain > log2 C + log2(3^k - 2) - k H + k1 H1 + k2 H2, where C counts the candidate cuts.
    cost = n_log_n[n_candidates] / n_candidates + class_costs[k] * table.bit
    if cut == 0 or whole - least <= cost - k * (whole / size):  # H1 and H2 can only add to it
        return 0
    lower, k_lower = _entropy(labels[:cut], n_log_n, counts)
    upper, k_upper = _entropy(labels[cut:], n_log_n, counts)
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
