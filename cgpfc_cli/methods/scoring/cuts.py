"""The best cut of one feature at one node of a tree.

Features are ranked once. A node then counts its samples by rank and class, so it never sorts.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import boolean, uint64
from numba.extending import intrinsic

from cgpfc_cli.compiled import step
from cgpfc_cli.methods.scoring.bands import BANDS

_BARRED = 2**62  # in place of the entropy of a cut that leaves too few on one side
NO_SPLIT = _BARRED // 2


class Problem(NamedTuple):
    X: np.ndarray
    ranks: np.ndarray  # (features, samples)
    bands: np.ndarray  # coarser ranks, or no rows where they would not help
    y: np.ndarray
    n_log_n: np.ndarray  # in fixed point, so that equally good splits tie exactly
    leaf_size: int
    n_tried: int


class Scratch(NamedTuple):
    histogram: np.ndarray  # (pairs, ranks) counts, all zero between uses
    by_band: np.ndarray  # the same for bands
    seen: np.ndarray  # a byte for each rank, all zero between uses
    weights: np.ndarray  # what each of a node's members adds to the histogram
    pairs: np.ndarray  # and to which row
    terms: np.ndarray  # of a node's entropy, by the count below a cut: a row a class, then for all
    cuts: np.ndarray  # the ranks that occur, rising
    entropies: np.ndarray  # of a cut above each
    sizes: np.ndarray  # the samples below it
    features: np.ndarray  # a permutation, shuffled as features are drawn
    members: np.ndarray  # a tree's distinct samples; each node owns a stretch
    stretches: np.ndarray  # (nodes of one tree, 3) node, start, stop


def new_scratch(n: int, n_features: int, n_classes: int) -> Scratch:
    n_pairs = (n_classes + 1) // 2  # two classes share a 64-bit word of counts
    return Scratch(
        np.zeros((n_pairs, n), np.uint64),
        np.zeros(2 * BANDS, np.uint64),
        np.zeros(64 * (n // 64 + 1), np.uint8),
        np.empty(n, np.uint64),
        np.empty(n, np.uint32),
        np.zeros((2 * n_pairs + 1, n + 1), np.int64),
        np.empty(n, np.uint32),
        np.empty(n, np.int64),
        np.empty(n, np.uint32),
        np.arange(n_features),
        np.empty(n, np.uint32),
        np.empty((2 * n, 3), np.int64),
    )


@intrinsic
def _lowest_bit(typing_context: Any, word: Any) -> Any:
    """The position of a word's lowest set bit, in one instruction."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(boolean, False))

    return word(word), generate


@intrinsic
def _taken_bits(typing_context: Any, flags: Any, start: Any) -> Any:
    """A bit for each of 64 bytes that is not 0. The bytes are cleared."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(flags)(context, builder, arguments[0]).data
        zeros = ir.VectorType(ir.IntType(8), 64)(None)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), zeros.type.as_pointer())
        is_set = builder.icmp_unsigned("!=", builder.load(address, align=1), zeros)
        builder.store(zeros, address, align=1)
        return builder.bitcast(is_set, ir.IntType(64))

    return uint64(flags, start), generate


@step
def enter_node(
    problem: Problem,
    scratch: Scratch,
    members: np.ndarray,
    copies: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Work out what all of a node's cuts share."""
    n_log_n, terms, size = problem.n_log_n, scratch.terms, 0
    for i in range(len(members)):
        label = problem.y[members[i]]
        scratch.weights[i] = copies[members[i]] << (32 * (label & 1))
        scratch.pairs[i] = label >> 1
    for label in range(len(totals)):
        size += totals[label]
        for below in range(totals[label] + 1):
            terms[label, below] = n_log_n[below] + n_log_n[totals[label] - below]
    for below in range(size + 1):
        is_allowed = min(below, size - below) >= problem.leaf_size
        terms[-1, below] = n_log_n[below] + n_log_n[size - below] if is_allowed else _BARRED


@step
def best_cut(
    problem: Problem, scratch: Scratch, feature: int, members: np.ndarray, best: int
) -> tuple[int, np.uint32, np.uint32]:
    """The least entropy that a cut of `feature` leaves, and the ranks on either side of it.

    Only if that is less than `best`, which is otherwise returned.
    """
    histogram, seen, terms = scratch.histogram, scratch.seen, scratch.terms
    cuts, entropies, sizes = scratch.cuts, scratch.entropies, scratch.sizes
    ranks, one = problem.ranks[feature], np.uint64(1)
    for i in range(len(members)):
        rank = ranks[members[i]]
        histogram[scratch.pairs[i], rank] += scratch.weights[i]
        seen[rank] = 1
    n_cuts = np.uint64(0)
    for start in range(0, len(seen), 64):
        bits = _taken_bits(seen, start)
        while bits:
            cuts[n_cuts] = start + np.int64(_lowest_bit(bits))
            bits, n_cuts = bits & (bits - one), n_cuts + one
    least = NO_SPLIT  # only the last pair's counts, since its entropies hold all classes
    for pair in range(len(histogram)):
        counts, below, least = histogram[pair], np.uint64(0), NO_SPLIT
        firsts, seconds, alls = terms[2 * pair], terms[2 * pair + 1], terms[-1]
        for i in range(n_cuts):
            below += counts[cuts[i]]
            counts[cuts[i]] = 0
            first, second = np.uint32(below), np.uint32(below >> np.uint64(32))
            size, entropy = np.uint32(first + second), -firsts[first] - seconds[second]
            if pair:
                size, entropy = np.uint32(size + sizes[i]), entropy + entropies[i]
            sizes[i], entropies[i] = size, entropy
            least = min(least, entropy + alls[size])
    if least < best:
        for i in range(n_cuts):
            if entropies[i] + terms[-1, sizes[i]] == least:
                return least, cuts[i], cuts[i + 1]
    return best, np.uint32(0), np.uint32(0)
