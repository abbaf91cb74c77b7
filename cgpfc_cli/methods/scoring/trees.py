"""Entropy trees, alone or as a random forest.

Features are ranked once. A node then counts its samples by rank and class, so it never sorts.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import boolean, uint64
from numba.extending import intrinsic
from scipy.special import xlogy

from cgpfc_cli.compiled import kernel, lean_kernel, step
from cgpfc_cli.gp.lanes import prefetch
from cgpfc_cli.methods.scoring.bands import BANDS, banded, entropy_bound
from cgpfc_cli.methods.scoring.levels import ranked

_LEAF = -1
_BARRED = 2**62  # in place of the entropy of a cut that leaves too few on one side
_NO_SPLIT = _BARRED // 2


class Trees(NamedTuple):
    """The nodes of all trees. The first `n_trees` are the roots."""

    n_trees: int
    feature: np.ndarray  # negative at a leaf
    threshold: np.ndarray  # values up to this go left
    left: np.ndarray  # the right child comes next
    counts: np.ndarray  # (nodes, classes) training samples that reach the node

    def class_shares(self, X: np.ndarray) -> np.ndarray:
        """Each class's share of the leaf that a sample reaches, averaged over the trees."""
        return _class_shares(self, np.require(X, np.float64, ["C", "W"]))


class _Problem(NamedTuple):
    X: np.ndarray
    ranks: np.ndarray  # (features, samples)
    bands: np.ndarray  # coarser ranks, or no rows where they would not help
    y: np.ndarray
    n_log_n: np.ndarray  # in fixed point, so that equally good splits tie exactly
    leaf_size: int
    n_tried: int


class _Scratch(NamedTuple):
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


def grow_tree(X: np.ndarray, y: np.ndarray, rng: np.random.Generator, leaf_size: int) -> Trees:
    """One unpruned tree on every sample and feature. `rng` breaks ties between features."""
    return _grow(X, y, np.ones((1, len(y)), np.int64), rng, leaf_size, X.shape[1])


def grow_forest(
    X: np.ndarray, y: np.ndarray, rng: np.random.Generator, n_trees: int, n_tried: int
) -> Trees:
    """Full-grown trees on bootstrap samples, each node trying `n_tried` random features."""
    n = len(y)
    draws = rng.integers(n, size=(n_trees, n)) + n * np.arange(n_trees)[:, None]
    copies = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)
    return _grow(X, y, copies, rng, 1, n_tried)


def _grow(
    X: np.ndarray,
    y: np.ndarray,
    copies: np.ndarray,
    rng: np.random.Generator,
    leaf_size: int,
    n_tried: int,
) -> Trees:
    """One tree for each row of `copies`, which says how often each sample counts."""
    (n, n_features), n_classes = X.shape, int(y.max()) + 1
    X, ranks = np.require(X, np.float64, ["C", "W"]), ranked(X)
    sizes = np.arange(n + 1)
    n_log_n = np.rint(xlogy(sizes, sizes) * 2**30).astype(np.int64)
    is_screened = n_classes == 2 and leaf_size == 1 and n_tried > BANDS
    bands = banded(ranks if is_screened else ranks[:0])
    problem = _Problem(X, ranks, bands, y.astype(np.uint32), n_log_n, int(leaf_size), int(n_tried))
    n_pairs = (n_classes + 1) // 2  # two classes share a 64-bit word of counts
    scratch = _Scratch(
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
    room = 2 * copies.size
    nodes = (
        np.empty(room, np.int64),
        np.empty(room),
        np.empty(room, np.int64),
        np.zeros((room, n_classes), np.uint32),
    )
    seed = np.uint64(rng.bit_generator.random_raw())
    used = _grow_trees(problem, scratch, copies, seed, Trees(len(copies), *nodes))
    return Trees(len(copies), *(column[:used].copy() for column in nodes))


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
def _fetch(row: np.ndarray) -> None:
    for at in range(0, len(row), 64 // row.itemsize):
        prefetch(row, at)


@step
def _draw(state: np.uint64, start: int, stop: int) -> tuple[np.uint64, np.int64]:
    """Knuth's 64-bit linear congruential generator; its high half is the random one."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, start + np.int64((state >> np.uint64(32)) % np.uint64(stop - start))


@step
def _enter(
    problem: _Problem,
    scratch: _Scratch,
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
def _best_cut(
    problem: _Problem, scratch: _Scratch, feature: int, members: np.ndarray, best: int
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
    least = _NO_SPLIT  # only the last pair's counts, since its entropies hold all classes
    for pair in range(len(histogram)):
        counts, below, least = histogram[pair], np.uint64(0), _NO_SPLIT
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


@lean_kernel
def _grow_trees(
    problem: _Problem, scratch: _Scratch, copies: np.ndarray, state: np.uint64, trees: Trees
) -> int:
    """Fill `trees`, and return the number of nodes."""
    features, members, stretches = scratch.features, scratch.members, scratch.stretches
    n_nodes, by_band = trees.n_trees, scratch.by_band
    for root in range(trees.n_trees):
        stop = 0
        for sample in range(len(members)):
            members[stop] = sample
            stop += copies[root, sample] > 0
        stretches[0, 0], stretches[0, 1], stretches[0, 2] = root, 0, stop
        pending = 1
        while pending:
            pending -= 1
            node, start, stop = stretches[pending, 0], stretches[pending, 1], stretches[pending, 2]
            trees.feature[node], trees.threshold[node], trees.left[node] = _LEAF, 0.0, _LEAF
            inside, totals, size = members[start:stop], trees.counts[node], 0
            for sample in inside:
                totals[problem.y[sample]] += copies[root, sample]
                size += copies[root, sample]
            if totals[problem.y[inside[0]]] == size or size < 2 * problem.leaf_size:
                continue

            _enter(problem, scratch, inside, copies[root], totals)
            best, chosen, lower, upper = _NO_SPLIT, 0, 0, 0
            for tried in range(len(features)):
                if best == 0 or (tried >= problem.n_tried and best < _NO_SPLIT):
                    break
                state, drawn = _draw(state, tried, len(features))
                feature = features[drawn]
                features[drawn], features[tried] = features[tried], feature
                following = _draw(state, min(tried + 1, len(features) - 1), len(features))[1]
                if len(problem.bands):
                    _fetch(problem.bands[features[following]])
                    least = entropy_bound(
                        problem.bands[feature], inside, scratch.weights, scratch.terms, by_band
                    )
                    if least >= best:
                        continue
                else:
                    _fetch(problem.ranks[features[following]])
                cut = _best_cut(problem, scratch, feature, inside, best)
                if cut[0] < best:
                    (best, lower, upper), chosen = cut, feature
            if best == _NO_SPLIT:
                continue

            middle, below, above = start, 0, 0
            for i in range(start, stop):
                rank = problem.ranks[chosen, members[i]]
                below = members[i] if rank == lower else below
                above = members[i] if rank == upper else above
                if rank <= lower:
                    members[i], members[middle] = members[middle], members[i]
                    middle += 1
            low, high = problem.X[below, chosen], problem.X[above, chosen]
            midpoint = low / 2 + high / 2  # rounds up to `high` if they are adjacent floats
            trees.threshold[node] = midpoint if midpoint < high else low
            trees.feature[node], trees.left[node] = chosen, n_nodes
            stretches[pending, 0], stretches[pending, 2] = n_nodes, middle
            pending += 1
            stretches[pending, 0], stretches[pending, 1] = n_nodes + 1, middle
            stretches[pending, 2] = stop
            pending += 1
            n_nodes += 2
    return n_nodes


@kernel
def _class_shares(trees: Trees, X: np.ndarray) -> np.ndarray:
    shares = np.zeros((len(X), trees.counts.shape[1]))
    for i in range(len(X)):
        for root in range(trees.n_trees):
            node, size = root, 0
            while trees.feature[node] != _LEAF:
                node = trees.left[node] + (X[i, trees.feature[node]] > trees.threshold[node])
            for label in range(shares.shape[1]):
                size += trees.counts[node, label]
            for label in range(shares.shape[1]):
                shares[i, label] += trees.counts[node, label] / size
        for label in range(shares.shape[1]):
            shares[i, label] /= trees.n_trees
    return shares
