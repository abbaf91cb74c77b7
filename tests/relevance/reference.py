"""Slow, obvious forms of MDL, symmetrical uncertainty, clustering and the silhouette."""

from collections import Counter
from math import log2
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

ROUNDING = 1e-12  # entropies this close are equal but for rounding


def weka(dataset, name):
    """What WEKA 3.9.7 gives on all samples of colon, srbct or lymphoma.

    `columns`, `n_cuts` and `cuts` are from `Discretize -E`, and `su` from
    `SymmetricalUncertAttributeEval`. `selected` is from `CfsSubsetEval` with `BestFirst`;
    `searched` and its `merit` are without the locally predictive step.
    """
    with np.load(Path(__file__).with_name("weka.npz")) as values:
        return values[f"{dataset}_{name}"]


def arrays(data):
    return data.X.to_numpy(), np.unique(data.y, return_inverse=True)[1]


def problem(seed, n_samples=30, n_features=12, n_classes=2, signal=1.0, levels=None):
    """Features that depend on the class; rounded to `levels` values a unit, to make ties."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n_samples) % n_classes)
    X = rng.normal(size=(n_samples, n_features))
    X += signal * rng.normal(size=(n_classes, n_features))[y]
    return (X if levels is None else np.round(X * levels)), y


def problems(max_samples=70, max_features=12):
    return st.builds(
        problem,
        seed=st.integers(0, 10_000),
        n_samples=st.integers(4, max_samples),
        n_features=st.integers(1, max_features),
        n_classes=st.integers(2, 4),
        signal=st.sampled_from([0.3, 1.0, 3.0]),
        levels=st.sampled_from([None, 0.5, 1, 3]),
    )


def entropy(items):
    return -sum(n / len(items) * log2(n / len(items)) for n in Counter(items).values())


def cut_points(values, y):
    distinct = np.unique(values)
    candidates = (distinct[:-1] + distinct[1:]) / 2
    least, best = entropy(y), None
    for cut in candidates:
        sides = y[values <= cut], y[values > cut]
        remaining = sum(len(side) / len(y) * entropy(side) for side in sides)
        if remaining < least - ROUNDING:
            least, best = remaining, cut
    if best is None:
        return []
    low, k = values <= best, len(set(y))
    delta = log2(3**k - 2) - k * entropy(y)
    delta += sum(len(set(side)) * entropy(side) for side in (y[low], y[~low]))
    if entropy(y) - least <= (log2(len(candidates)) + delta) / len(y):
        return []
    return [*cut_points(values[low], y[low]), best, *cut_points(values[~low], y[~low])]


def bins(values, y):
    return np.searchsorted(cut_points(values, y), values)


def uncertainty(a, b):
    apart = entropy(a) + entropy(b)
    return 2 * (apart - entropy(list(zip(a, b, strict=True)))) / apart if apart else 0.0


def clusters(X, y, threshold):
    """Labels and representatives."""
    su = [round(uncertainty(bins(column, y), y), 12) for column in X.T]
    correlation = np.abs(np.corrcoef(X.T))
    free = [j for j in range(X.shape[1]) if su[j] > 0]
    labels, representatives = np.full(X.shape[1], -1), []
    while free:
        members = [j for j in free if j == free[0] or correlation[free[0], j] > threshold]
        labels[members] = len(representatives)
        representatives.append(max(members, key=lambda j: su[j]))
        free = [j for j in free if j not in members]
    return labels, representatives


def published_silhouette(distances, labels):
    scores = []
    for row, own in zip(distances, labels, strict=True):
        a = row[labels == own].mean()
        b = min(row[labels == other].mean() for other in set(labels) - {own})
        scores.append((b - a) / max(a, b))
    return np.mean(scores)
