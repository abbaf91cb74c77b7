from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from cgpfc_cli.methods.subset_search import additions, fitness, neighbours
from cgpfc_cli.methods.subset_search.fitness import NeighbourFitness, best_mask
from tests.methods import reference
from tests.relevance.reference import problem, problems

shares = st.sampled_from([0.1, 0.5, 0.9])


def fitness_of(X, y, n_neighbors):
    return NeighbourFitness(X, y, np.arange(X.shape[1]), n_neighbors)


def plain_misses(X, y, masks, n_neighbors=1):
    scores = [reference.accuracy(X, y, np.flatnonzero(mask), n_neighbors) for mask in masks]
    return np.round((1 - np.array(scores)) * len(y))


@given(problems(max_features=30), shares, st.sampled_from([1, 1, 2, 5]))
def test_misses_equal_the_plain_count(case, density, n_neighbors):
    X, y = case
    masks = np.random.default_rng(0).random((9, X.shape[1])) < density
    misses = fitness_of(X, y, n_neighbors).misses(masks)
    np.testing.assert_array_equal(misses, plain_misses(X, y, masks, n_neighbors))


@given(problems(max_features=30), shares, shares, shares)
def test_a_race_finds_every_fittest_variant(case, density, flip_rate, allowed):
    X, y = case
    rng = np.random.default_rng(0)
    mask, flips = rng.random(X.shape[1]) < density, rng.random((9, X.shape[1])) < flip_rate
    limit = int(allowed * len(y))
    expected = plain_misses(X, y, mask ^ flips)
    fittest, misses = fitness_of(X, y, 1).fittest_variants(mask, flips, limit)
    assert misses == min(expected.min(), limit)
    np.testing.assert_array_equal(fittest, np.flatnonzero(expected == misses))


@pytest.mark.parametrize("seed", range(5))
def test_differences_below_float32_decide(seed):
    X, y = problem(seed, n_samples=60, n_features=40, signal=0.2, levels=1)
    X += np.random.default_rng(seed).normal(size=X.shape) * 1e-9
    # Taking nearly everything out of a large anchor leaves the most rounding behind.
    masks = np.vstack([np.ones((41, 40), dtype=bool), np.eye(40, dtype=bool)])
    np.testing.assert_array_equal(fitness_of(X, y, 1).misses(masks), plain_misses(X, y, masks))


@given(problems(max_features=200), shares, st.sampled_from([0, 1e3]))
def test_an_anchor_holds_every_distance_within_its_error(case, density, outlier):
    X, y = case
    X[0] += outlier
    values = fitness_of(X, y, 1).values
    samples, rng = neighbours.as_samples(values, y, 1), np.random.default_rng(0)
    samples.miss_rates[:] = rng.random(len(y))
    anchor = neighbours.as_anchor(samples, rng.random(len(values)) < density)
    points, width = values[anchor.mask][:, anchor.order[: len(y)]].T, len(anchor.order)
    plain = np.full((width, width), np.inf)
    plain[: len(y), : len(y)] = np.square(points[:, None] - points).sum(axis=2)
    np.fill_diagonal(plain, np.inf)
    corners = [(row, at) for row in range(0, width, 8) for at in range(row // 16 * 16, width, 16)]
    expected = np.ravel([plain[row : row + 8, at : at + 16] for row, at in corners])
    blocks = np.where(anchor.blocks < 1e29, anchor.blocks, np.inf)
    np.testing.assert_allclose(blocks, expected, rtol=0, atol=anchor.error)


def floors_and_misses(X, y, n_chosen):
    mask, features = np.arange(X.shape[1]) < n_chosen, np.arange(n_chosen, X.shape[1])
    floors = additions.miss_floors(fitness_of(X, y, 1).values, y, mask, np.arange(len(y)))
    masks = mask | np.eye(X.shape[1], dtype=bool)[features]
    return floors(features, len(y)), plain_misses(X, y, masks)


@given(problems(), st.sampled_from([0, 1e-16, 1e-9]))
def test_the_floor_of_a_lone_feature_is_exact(case, noise):
    X, y = case
    X = X + np.random.default_rng(0).normal(size=X.shape) * noise
    np.testing.assert_array_equal(*floors_and_misses(X, y, 0))


@pytest.mark.parametrize("levels", [1, 3, 10])
@pytest.mark.parametrize("n_chosen", [1, 2, 6])
@pytest.mark.parametrize("shortlist", [4, 128])
def test_a_floor_never_tops_the_misses(monkeypatch, levels, n_chosen, shortlist):
    monkeypatch.setattr(additions, "SHORTLIST", shortlist)
    X, y = problem(n_chosen, n_samples=70, n_features=40, n_classes=3, signal=0.2, levels=levels)
    floors, misses = floors_and_misses(X, y, n_chosen)
    assert (floors <= misses).all()


def test_floors_prove_nearly_every_miss_where_nothing_ties():
    floors, misses = floors_and_misses(*problem(0, n_samples=300, signal=0.2), 3)
    assert (0.95 * misses < floors).all()
    assert (floors <= misses).all()


@given(problems(max_features=30), st.integers(0, 3), shares)
def test_screening_loses_no_fittest_addition(case, n_chosen, allowed):
    X, y = case
    mask, limit = np.arange(X.shape[1]) < n_chosen, int(allowed * len(y))
    features, scorer = np.flatnonzero(~mask), fitness_of(X, y, 1)
    expected = plain_misses(X, y, mask | np.eye(len(mask), dtype=bool)[features])
    with patch.object(fitness, "FEWEST_TO_SCREEN", 0):
        fittest, misses = scorer.fittest_additions(mask, features, limit)
    assert (misses, scorer.n_evaluations) == (expected.min(initial=limit), len(features))
    np.testing.assert_array_equal(fittest, np.flatnonzero(expected == misses))


@pytest.mark.parametrize("n_neighbors", [1, 4])
def test_accuracy_equals_scikit_learns(n_neighbors):
    X, y = problem(0, n_classes=3, signal=0.5)
    knn = KNeighborsClassifier(n_neighbors)
    expected = cross_val_score(knn, reference.scaled(X), y, cv=LeaveOneOut()).mean()
    (misses,) = fitness_of(X, y, n_neighbors).misses(np.ones((1, 12), dtype=bool))
    assert 1 - misses / len(y) == pytest.approx(expected)


def test_the_lowest_index_wins_a_tie():
    X, everything = np.array([[0.0], [1.0], [2.0]]), np.array([[True]])
    assert fitness_of(X, np.array([0, 0, 1]), 1).misses(everything) == [1]
    assert fitness_of(X, np.array([1, 0, 0]), 1).misses(everything) == [2]


def test_best_is_fittest_then_smallest_then_earliest():
    masks = np.array([[1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1]], dtype=bool)
    best, standing = best_mask(masks, np.array([2, 1, 1, 1]))
    assert (best.tolist(), standing) == ([False, True, False], (1, 1))
