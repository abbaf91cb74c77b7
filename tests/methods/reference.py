"""Slow, obvious forms of the fitness, CFS and the sequential searches."""

from functools import cache
from itertools import combinations

import numpy as np

from cgpfc_cli.relevance.anova import top_by_f
from tests.relevance.reference import bins, uncertainty


def scaled(X):
    ranges = np.ptp(X, axis=0)
    return (X - X.min(axis=0)) / np.where(ranges > 0, ranges, 1)


def accuracy(X, y, columns, n_neighbors=1):
    """Leave-one-out k-NN; below any real accuracy without columns."""
    if len(columns) == 0:
        return -1 / len(y)
    distances = np.zeros((len(y), len(y)))
    for values in scaled(X).T[sorted(columns)]:
        distances += np.subtract.outer(values, values) ** 2
    np.fill_diagonal(distances, np.inf)
    nearest = np.argsort(distances, axis=1, kind="stable")[:, : min(n_neighbors, len(y) - 1)]
    return np.mean([np.bincount(votes).argmax() for votes in y[nearest]] == y)


def forward(X, y, max_features):
    chosen, free = [], list(top_by_f(X, y, X.shape[1]))
    while free and len(chosen) < max_features:
        gene = max(free, key=lambda gene: accuracy(X, y, [*chosen, gene]))
        if accuracy(X, y, [*chosen, gene]) <= accuracy(X, y, chosen):
            break
        chosen.append(gene)
        free.remove(gene)
    return sorted(chosen)


def backward(X, y, n_candidates, iterations):
    seen = [list(top_by_f(X, y, n_candidates))]
    while len(seen) <= iterations and len(seen[-1]) > 1:
        smaller = [[gene for gene in seen[-1] if gene != lost] for lost in reversed(seen[-1])]
        seen.append(max(smaller, key=lambda genes: accuracy(X, y, genes)))
    return sorted(max(reversed(seen), key=lambda genes: accuracy(X, y, genes)))


def cfs(X, y, patience, min_gain, locally_predictive):
    binned = [bins(column, y) for column in X.T]
    genes = [gene for gene, row in enumerate(binned) if row.any()]
    with_class = {gene: float(np.float32(uncertainty(binned[gene], y))) for gene in genes}

    @cache
    def between(a, b):
        su = float(np.float32(uncertainty(binned[a], binned[b])))
        return 1.0 if su < 1e-6 else su

    def merit(subset):
        redundancy = sum(between(*pair) for pair in combinations(subset, 2))
        return sum(with_class[gene] for gene in subset) / np.sqrt(len(subset) + 2 * redundancy)

    best, best_merit, queue, n_stale = [], 0, [[]], 0
    while queue and n_stale < patience:
        head = queue.pop(0)
        n_stale += 1
        for subset in ([*head, gene] for gene in genes if gene not in head):
            queue = sorted([*queue, subset], key=merit, reverse=True)[:patience]
            if merit(subset) - best_merit > min_gain:
                best, best_merit, n_stale = subset, merit(subset), 0
    if locally_predictive:
        for gene in sorted(set(genes) - set(best), key=lambda gene: (-with_class[gene], gene)):
            if all(between(gene, other) <= with_class[gene] for other in best):
                best = [*best, gene]
    return sorted(best) or list(top_by_f(X, y, 1))
