"""Entropy trees, alone or as a random forest.

Features are ranked once. A node then counts its samples by rank and class, so it never sorts.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import boolean
from numba.extending import intrinsic
from scipy.special import xlogy

from cgpfc_cli.compiled import kernel, step
from cgpfc_cli.methods.scoring.levels import ranked

_LEAF = -1
_NO_SPLIT = np.iinfo(np.int64).max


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
    ranks: np.ndarray  # (features, samples) positions in `levels`
    levels: np.ndarray  # each feature's row starts with its distinct values, rising
    y: np.ndarray
    n_log_n: np.ndarray  # in fixed point, so that equally good splits tie exactly
    leaf_size: int
    n_tried: int


class _Scratch(NamedTuple):
    histogram: np.ndarray  # (ranks, classes), all zero between uses
    occupied: np.ndarray  # one bit a rank, all zero between uses
    below: np.ndarray  # (classes,) counts left of a cut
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
    ranks, levels = ranked(X)
    sizes = np.arange(n + 1)
    n_log_n = np.rint(xlogy(sizes, sizes) * 2**30).astype(np.int64)
    problem = _Problem(ranks, levels, y.astype(np.uint32), n_log_n, int(leaf_size), int(n_tried))
    scratch = _Scratch(
        np.zeros((n, n_classes), np.uint32),
        np.zeros(n // 64 + 1, np.uint64),
        np.zeros(n_classes, np.uint32),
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


@step
def _best_cut(
    problem: _Problem,
    scratch: _Scratch,
    feature: int,
    members: np.ndarray,
    copies: np.ndarray,
    totals: np.ndarray,
) -> tuple[int, np.uint32, np.uint32]:
    """The least entropy that a cut of `feature` leaves, and the ranks on either side of it."""
    histogram, occupied, below = scratch.histogram, scratch.occupied, scratch.below
    n_log_n, size = problem.n_log_n, 0
    for sample in members:
        rank = problem.ranks[feature, sample]
        histogram[rank, problem.y[sample]] += copies[sample]
        occupied[rank >> 6] |= np.uint64(1) << np.uint64(rank & 63)
        size += copies[sample]
    for label in range(len(below)):
        below[label] = 0
    best = entropy = _NO_SPLIT
    lower = upper = previous = np.uint32(0)
    n_below = 0
    for word in range(len(occupied)):
        bits, occupied[word] = occupied[word], 0
        while bits:
            rank = np.uint32(64 * word + np.int64(_lowest_bit(bits)))
            bits &= bits - np.uint64(1)
            if entropy < best and min(n_below, size - n_below) >= problem.leaf_size:
                best, lower, upper = entropy, previous, rank
            entropy, previous = 0, rank
            for label in range(len(below)):
                n_below += histogram[rank, label]
                below[label] += histogram[rank, label]
                histogram[rank, label] = 0
                entropy -= n_log_n[below[label]] + n_log_n[totals[label] - below[label]]
            entropy += n_log_n[np.uint32(n_below)] + n_log_n[np.uint32(size - n_below)]
    return best, lower, upper


@kernel
def _grow_trees(
    problem: _Problem, scratch: _Scratch, copies: np.ndarray, state: np.uint64, trees: Trees
) -> int:
    """Fill `trees`, and return the number of nodes."""
    features, members, stretches = scratch.features, scratch.members, scratch.stretches
    n_nodes = trees.n_trees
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

            best, chosen, lower, upper = _NO_SPLIT, 0, 0, 0
            for tried in range(len(features)):
                if best == 0 or (tried >= problem.n_tried and best < _NO_SPLIT):
                    break
                # Knuth's 64-bit linear congruential generator; its high half is the random one.
                state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                drawn = tried + np.int64(state >> np.uint64(32)) % (len(features) - tried)
                feature = features[drawn]
                features[drawn], features[tried] = features[tried], feature
                cut = _best_cut(problem, scratch, feature, inside, copies[root], totals)
                if cut[0] < best:
                    (best, lower, upper), chosen = cut, feature
            if best == _NO_SPLIT:
                continue

            low, high = problem.levels[chosen, lower], problem.levels[chosen, upper]
            midpoint = low / 2 + high / 2  # rounds up to `high` if they are adjacent floats
            trees.threshold[node] = midpoint if midpoint < high else low
            trees.feature[node], trees.left[node] = chosen, n_nodes
            middle = start
            for i in range(start, stop):
                if problem.ranks[chosen, members[i]] <= lower:
                    members[i], members[middle] = members[middle], members[i]
                    middle += 1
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
