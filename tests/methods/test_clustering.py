from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_selection import f_classif
from sklearn.metrics import silhouette_score
from sklearn.model_selection import StratifiedKFold

from cgpfc_cli import RedundancyClustering
from cgpfc_cli.methods import clustering
from cgpfc_cli.methods.clustering import loose_pairs, silhouettes
from tests.relevance import reference
from tests.relevance.reference import arrays, problem


def redundant_problem(seed, n_features):
    """Noisy copies of a few features, some of them negated."""
    sources, y = problem(seed, n_samples=24, n_features=8, signal=2)
    rng = np.random.default_rng(seed)
    X = sources[:, rng.integers(8, size=n_features)] * rng.choice([-1, 1], n_features)
    return X + rng.normal(size=X.shape) * rng.uniform(0.1, 1, n_features), y


@pytest.mark.parametrize("threshold", [0, 0.6, 0.8, 0.9, 1])
def test_clusters_equal_the_plain_algorithm(threshold):
    X, y = redundant_problem(0, n_features=500)
    labels, representatives = reference.clusters(X, y, threshold)
    assert np.count_nonzero(labels >= 0) > 2 * clustering.SEEDING_BLOCK
    model = RedundancyClustering(threshold).fit(X, y)
    np.testing.assert_array_equal(model.labels_, labels)
    assert model.representatives_.tolist() == representatives
    assert model.n_clusters_ == len(representatives)
    assert model.get_support(indices=True).tolist() == sorted(representatives)
    assert not model.used_fallback_


@pytest.mark.parametrize("seed", range(5))
def test_the_threshold_is_sharper_than_float32(seed):
    X, y = problem(seed, n_features=2)
    X += 5 * y[:, None]
    correlation = np.corrcoef(X.T)[0, 1]
    assert RedundancyClustering(correlation - 1e-12).fit(X, y).n_clusters_ == 1
    assert RedundancyClustering(correlation + 1e-12).fit(X, y).n_clusters_ == 2


@pytest.mark.parametrize("scale", [1e-200, 1e30, 1e200])
def test_units_do_not_matter(scale):
    X, y = redundant_problem(1, n_features=40)
    labels = RedundancyClustering().fit(X, y).labels_
    np.testing.assert_array_equal(RedundancyClustering().fit(X * scale, y).labels_, labels)
    assert silhouettes(X * scale, labels) == pytest.approx(silhouettes(X, labels), abs=1e-5)


@pytest.mark.parametrize(("signal", "min_relevance"), [(0, 0), (3, 1)])
def test_without_relevant_features_the_highest_f_are_clustered(signal, min_relevance):
    X, y = problem(0, n_features=6, signal=signal)
    model = RedundancyClustering(0, min_relevance=min_relevance, n_fallback=3).fit(X, y)
    ranked = np.argsort(-f_classif(X, y)[0])
    assert model.used_fallback_
    assert set(np.flatnonzero(model.labels_ >= 0)) == set(ranked[:3])
    assert model.representatives_.tolist() == [ranked[0]]


@given(st.integers(0, 10_000), st.sampled_from([0.5, 0.8, 0.9, None]))
def test_silhouettes_equal_their_definitions(seed, threshold):
    X, y = redundant_problem(seed, n_features=60)
    if threshold is None:
        labels = np.random.default_rng(seed).integers(-1, 20, size=60)
    else:
        labels = RedundancyClustering(threshold).fit(X, y).labels_
    labels[:3] = 100, 100, 101
    kept = labels >= 0
    distances = 1 - np.abs(np.corrcoef(X.T[kept]))
    np.fill_diagonal(distances, 0)
    expected = (
        reference.published_silhouette(distances, labels[kept]),
        silhouette_score(distances, labels[kept], metric="precomputed"),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clustering, "MOST_CORRELATIONS", 500)
        assert silhouettes(X, labels) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("threshold", [0.6, 0.9])
def test_loose_pairs_equal_the_plain_count(monkeypatch, threshold):
    monkeypatch.setattr(clustering, "MOST_CORRELATIONS", 50)
    X, y = redundant_problem(0, n_features=120)
    labels, correlations = RedundancyClustering(threshold).fit(X, y).labels_, np.corrcoef(X.T)
    pairs = [(a, b) for a, b in combinations(range(120), 2) if labels[a] == labels[b] >= 0]
    expected = np.mean([abs(correlations[pair]) <= threshold for pair in pairs])
    assert 0 < loose_pairs(X, labels, threshold) == pytest.approx(expected)
    assert np.isnan(loose_pairs(X[:, :4], [0, 1, -1, -1], threshold))


def test_three_level_values_are_cut_before_clustering():
    X, y = redundant_problem(0, n_features=120)
    scores = (X - X.mean(axis=0)) / X.std(axis=0)
    expected, _ = reference.clusters(np.sign(scores) * (np.abs(scores) > 0.5), y, 0.83)
    found = RedundancyClustering(0.83, values="three-level").fit(X, y).labels_
    np.testing.assert_array_equal(found, expected)
    assert found.tolist() != RedundancyClustering(0.83).fit(X, y).labels_.tolist()


def test_silhouettes_of_singletons_and_of_a_lone_cluster():
    X, _ = problem(0, n_features=3)
    assert silhouettes(X, [0, 1, 2]) == (1, 0)
    assert np.isnan(silhouettes(X, [0, 0, -1])).all()


@pytest.mark.parametrize(
    ("name", "n_clusters", "silhouette"), [("colon", 104.1, 0.80), ("alizadeh", 93.6, 0.94)]
)
def test_table_4_of_the_paper(benchmark_data, name, n_clusters, silhouette):
    X, y = arrays(benchmark_data(name))
    folds = []
    for rows, _ in StratifiedKFold(10, shuffle=True, random_state=0).split(X, y):
        model = RedundancyClustering().fit(X[rows], y[rows])
        folds.append((model.n_clusters_, silhouettes(X[rows], model.labels_)[0]))
    assert np.mean(folds, axis=0)[0] == pytest.approx(n_clusters, rel=0.1)
    assert np.mean(folds, axis=0)[1] == pytest.approx(silhouette, abs=0.1)
