"""Tran, Xue and Zhang's redundancy-based feature clustering, and its silhouette."""

from typing import Any, Literal, Self

import numpy as np

from cgpfc_cli.compiled import kernel
from cgpfc_cli.methods.base import Selector
from cgpfc_cli.parameters import Count, Share
from cgpfc_cli.preprocessing.imputation import impute
from cgpfc_cli.preprocessing.scaling import self_scaled
from cgpfc_cli.relevance.anova import f_scores, top_by_f
from cgpfc_cli.relevance.uncertainty import relevant_features

SEEDING_BLOCK = 128  # features compared with the seeds in one matrix product
MOST_CORRELATIONS = 2**22  # held at once


class RedundancyClustering(Selector):
    """Cluster relevant features that repeat each other, and keep the best of each cluster.

    In column order, the first free feature seeds a cluster and takes every free feature that
    correlates with it. Relevance is symmetrical uncertainty (SU) with the class, after MDL
    discretisation.

    Parameters
    ----------
    threshold : float, default=0.9
        A feature joins a seed if their absolute Pearson correlation exceeds this.
    min_relevance : float, default=0.0
        A feature is relevant if its SU exceeds this.
    n_fallback : int, default=10
        If no feature is relevant, this many with the highest ANOVA F are clustered instead.
    values : {"continuous", "three-level"}, default="continuous"
        What is clustered. The paper's text says three-level, but its Table 4 needs continuous.

    Attributes
    ----------
    representatives_ : ndarray of shape (n_clusters_,)
        The column of each cluster's most relevant feature, the first on ties.
    labels_ : ndarray of shape (n_features_in_,)
        Each feature's cluster; -1 for an irrelevant feature.
    n_clusters_ : int
    used_fallback_ : bool
        Whether ANOVA F stood in for SU.
    """

    def __init__(
        self,
        threshold: Share = 0.9,
        *,
        min_relevance: Share = 0.0,
        n_fallback: Count = 10,
        values: Literal["continuous", "three-level"] = "continuous",
    ) -> None:
        self.threshold = threshold
        self.min_relevance = min_relevance
        self.n_fallback = n_fallback
        self.values = values

    def fit(self, X: Any, y: Any) -> Self:
        """Cluster the features of `X`, of shape (n_samples, n_features), given class labels."""
        X, y, _ = self._training_set(X, y)
        if self.values == "three-level":
            X = np.array(self_scaled(X, "three-level"), dtype=np.float64, order="C")
        columns, relevance, _ = relevant_features(X, y)
        enough = relevance > self.min_relevance
        columns, relevance = columns[enough], relevance[enough]
        self.used_fallback_ = len(columns) == 0
        if self.used_fallback_:
            columns = np.sort(top_by_f(X, y, self.n_fallback))
            relevance = f_scores(X, y)[columns]
        labels = _cluster(_unit_vectors(X, columns), float(self.threshold))
        by_relevance = np.argsort(-relevance, kind="stable")
        _, best = np.unique(labels[by_relevance], return_index=True)
        self.representatives_ = columns[by_relevance[best]]
        self.n_clusters_ = len(best)
        self.labels_ = np.full(X.shape[1], -1)
        self.labels_[columns] = labels
        return self._keep(self.representatives_)


def _unit_vectors(X: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """One row a column, such that the product of two rows is their Pearson correlation."""
    vectors = np.ascontiguousarray(X.T[columns])
    vectors -= vectors[:, :1].copy()  # a constant column becomes exactly 0
    vectors -= vectors.mean(axis=1, keepdims=True)
    # Scaling first keeps the squares of huge and tiny values in range.
    peaks = np.maximum(vectors.max(axis=1), -vectors.min(axis=1))
    vectors /= np.where(peaks > 0, peaks, 1)[:, None]
    vectors /= np.sqrt(np.maximum(np.vecdot(vectors, vectors), 1))[:, None]
    return vectors


def _cluster(vectors: np.ndarray, threshold: float) -> np.ndarray:
    """Cluster numbers. Each feature joins the earliest seed that it matches, or becomes a seed."""
    rough = vectors.astype(np.float32)
    labels = np.empty(len(vectors), dtype=np.int64)
    seeds = np.empty(len(vectors), dtype=np.int64)
    n_seeds = 0
    for start in range(0, len(vectors), SEEDING_BLOCK):
        block = rough[start : start + SEEDING_BLOCK].copy()
        # Rows of `rough` that are done with are reused, to hold the seeds and then the block.
        rough[n_seeds : n_seeds + len(block)] = block
        estimates = block @ rough[: n_seeds + len(block)].T
        known = n_seeds
        n_seeds = _assign(vectors, start, estimates, threshold, seeds, known, labels)
        rough[known:n_seeds] = block[seeds[known:n_seeds] - start]
    return labels


@kernel
def _assign(
    vectors: np.ndarray,
    start: int,
    estimates: np.ndarray,
    threshold: float,
    seeds: np.ndarray,
    known: int,
    labels: np.ndarray,
) -> int:
    """Label a block of features, and return the new number of seeds.

    `estimates` holds float32 correlations with the `known` seeds and then with the block itself.
    They differ between processors, so they only rule pairs out; a float64 sum decides the rest.
    """
    n_samples, n_seeds = vectors.shape[1], known
    hopeless = threshold - (n_samples + 2) * 2.0**-23
    for row in range(len(estimates)):
        feature, label = start + row, n_seeds
        for cluster in range(n_seeds):
            column = cluster if cluster < known else known + seeds[cluster] - start
            if abs(estimates[row, np.uint64(column)]) > hopeless:
                correlation, seed = 0.0, vectors[seeds[cluster]]
                for i in range(n_samples):
                    correlation += vectors[feature, i] * seed[i]
                if threshold < 1 and abs(correlation) > threshold:
                    label = cluster
                    break
        labels[feature] = label
        if label == n_seeds:
            seeds[n_seeds] = feature
            n_seeds += 1
    return n_seeds


def _by_cluster(labels: np.ndarray) -> np.ndarray:
    """The columns of the first cluster, then those of the second, and so on."""
    return np.argsort(labels, kind="stable")[np.count_nonzero(labels < 0) :]


def loose_pairs(X: Any, labels: np.ndarray, threshold: float) -> float:
    """The share of pairs within a cluster whose absolute correlation is at most `threshold`.

    Clustering compares a feature with the seed alone, so two other members may be this loose.
    `X` and `labels` are as in `silhouettes`. NaN if no cluster has two features.
    """
    X, labels = np.asarray(X, dtype=np.float64), np.asarray(labels)
    columns = _by_cluster(labels)
    sizes = np.bincount(labels[columns])
    vectors = _unit_vectors(impute(X, X), columns[sizes[labels[columns]] > 1])
    n_loose = n_pairs = 0
    for members in np.split(vectors, np.cumsum(sizes[sizes > 1]))[:-1]:
        n_pairs += len(members) * (len(members) - 1) // 2
        height = max(MOST_CORRELATIONS // len(members), 1)
        for start in range(0, len(members), height):
            correlations = members[start : start + height] @ members[start:].T
            n_loose += int(np.count_nonzero(np.triu(np.abs(correlations) <= threshold, 1)))
    return n_loose / n_pairs if n_pairs else np.nan


def silhouettes(X: Any, labels: np.ndarray) -> tuple[float, float]:
    """The mean silhouette of clustered features, with 1 - |correlation| as their distance.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
    labels : ndarray of shape (n_features,)
        Each feature's cluster; -1 leaves it out.

    Returns
    -------
    published : float
        By the paper's Eq. 5-7, where a feature counts towards the size of its own cluster, and
        so a singleton scores 1.
    usual : float
        By Rousseeuw's definition, where a singleton scores 0. Both are NaN for a lone cluster.
    """
    X, labels = np.asarray(X, dtype=np.float64), np.asarray(labels)
    columns = _by_cluster(labels)
    _, clusters, sizes = np.unique(labels[columns], return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return np.nan, np.nan
    vectors = _unit_vectors(impute(X, X), columns).astype(np.float32)
    in_company = np.flatnonzero(sizes[clusters] > 1)
    a, b = np.maximum(1 - _closeness(vectors, clusters, sizes, in_company), 0)
    size = sizes[clusters[in_company]]

    def total(a: np.ndarray) -> float:
        return float(np.sum((b - a) / np.maximum(np.maximum(a, b), np.finfo(float).tiny)))

    n_singletons = len(columns) - len(in_company)
    return (total(a) + n_singletons) / len(columns), total(a * size / (size - 1)) / len(columns)


def _closeness(
    vectors: np.ndarray, clusters: np.ndarray, sizes: np.ndarray, features: np.ndarray
) -> np.ndarray:
    """Mean |correlation| of `features` with their own cluster and with the closest other one.

    Let a cluster's members lie within r of their centre c. The mean of |z . member| is then
    between |z . c| and |z . c| + r, and equals |z . c| if that exceeds r, as no product changes
    sign. So centres settle nearly every pair of a feature and a cluster. `clusters` is sorted.
    """
    starts = np.cumsum(sizes) - sizes
    members = {c: vectors[starts[c] : starts[c] + sizes[c]] for c in np.flatnonzero(sizes > 1)}
    centres = vectors[starts]
    radii = np.zeros(len(sizes), dtype=np.float32)
    for cluster, aligned in members.items():
        aligned[aligned @ aligned[0] < 0] *= -1
        centres[cluster] = aligned.mean(axis=0)
        offsets = aligned - centres[cluster]
        radii[cluster] = np.sqrt(np.vecdot(offsets, offsets).max())
    result = np.empty((2, len(features)))
    height = max(MOST_CORRELATIONS // len(vectors), 1)
    for start in range(0, len(features), height):
        rows = slice(start, start + height)
        block = vectors[features[rows]]
        own = np.arange(len(block)), clusters[features[rows]]
        closeness = np.abs(block @ centres.T)
        is_other = np.ones(closeness.shape, dtype=bool)
        is_other[own] = False
        rival = closeness.max(axis=1, where=is_other, initial=0, keepdims=True)
        unsettled = (closeness < radii) & ((closeness + radii > rival) | ~is_other)
        for cluster in np.flatnonzero(unsettled.any(axis=0)):
            asked = unsettled[:, cluster]
            closeness[asked, cluster] = np.abs(block[asked] @ members[cluster].T).mean(axis=1)
        result[0, rows] = closeness[own]
        closeness[own] = 0
        result[1, rows] = closeness.max(axis=1)
    return result
