"""Entropy trees, alone or as a random forest."""

from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from cgpfc_cli.compiled import kernel, lean_kernel, step
from cgpfc_cli.gp.lanes import prefetch
from cgpfc_cli.methods.scoring.bands import BANDS, banded, entropy_bound
from cgpfc_cli.methods.scoring.cuts import (
    NO_SPLIT,
    Problem,
    Scratch,
    best_cut,
    enter_node,
    new_scratch,
)
from cgpfc_cli.methods.scoring.levels import ranked

_LEAF = -1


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
    problem = Problem(X, ranks, bands, y.astype(np.uint32), n_log_n, int(leaf_size), int(n_tried))
    scratch = new_scratch(n, n_features, n_classes)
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


@step
def _fetch(row: np.ndarray) -> None:
    for at in range(0, len(row), 64 // row.itemsize):
        prefetch(row, at)


@step
def _draw(state: np.uint64, start: int, stop: int) -> tuple[np.uint64, np.int64]:
    """Knuth's 64-bit linear congruential generator; its high half is the random one."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, start + np.int64((state >> np.uint64(32)) % np.uint64(stop - start))


@lean_kernel
def _grow_trees(
    problem: Problem, scratch: Scratch, copies: np.ndarray, state: np.uint64, trees: Trees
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

            enter_node(problem, scratch, inside, copies[root], totals)
            best, chosen, lower, upper = NO_SPLIT, 0, 0, 0
            for tried in range(len(features)):
                if best == 0 or (tried >= problem.n_tried and best < NO_SPLIT):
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
                cut = best_cut(problem, scratch, feature, inside, best)
                if cut[0] < best:
                    (best, lower, upper), chosen = cut, feature
            if best == NO_SPLIT:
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
