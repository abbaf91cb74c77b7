import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from cgpfc_cli.experiment import stability


def jaccard(subsets):
    return stability.stability(subsets, 100).jaccard[-1]


def nogueira(subsets, n_features):
    return stability.stability(subsets, n_features).nogueira[-1]


def test_a_worked_example():
    subsets = [{0, 1}, {0, 2}, {0, 1}]
    assert jaccard(subsets) == pytest.approx(5 / 9)
    assert nogueira(subsets, 4) == pytest.approx(1 / 3)


@given(st.lists(st.sets(st.integers(0, 9), min_size=1, max_size=9), min_size=2, max_size=8))
def test_both_equal_their_definitions_on_indicators(subsets):
    chosen = np.array([[feature in subset for feature in range(10)] for subset in subsets])
    share = chosen.mean()
    expected = 1 - chosen.var(axis=0, ddof=1).mean() / (share * (1 - share))
    assert nogueira(subsets, 10) == pytest.approx(expected)
    assert jaccard(subsets) == pytest.approx(1 - pdist(chosen, "jaccard").mean())


def test_only_nogueira_is_corrected_for_chance():
    rng = np.random.default_rng(0)
    subsets = [rng.choice(100, 50, replace=False) for _ in range(50)]
    assert nogueira(subsets, 100) == pytest.approx(0, abs=0.02)
    assert jaccard(subsets) == pytest.approx(1 / 3, abs=0.02)


@pytest.mark.parametrize("subsets", [[[0]], [[], []]])
def test_undefined_values_are_nan(subsets):
    assert np.isnan(jaccard(subsets))
    assert np.isnan(nogueira(subsets, 2))


def test_nogueira_is_undefined_when_everything_is_selected():
    assert np.isnan(nogueira([[0, 1], [1, 0]], 2))


def test_the_error_of_jaccard_is_the_jackknifes(monkeypatch):
    monkeypatch.setattr(stability, "_BLOCK", 3)
    rng = np.random.default_rng(0)
    subsets = [rng.choice(12, rng.integers(1, 9), replace=False) for _ in range(8)]
    without = [jaccard(subsets[:i] + subsets[i + 1 :]) for i in range(8)]
    found = stability.stability(subsets, 12)
    assert found.jaccard_se == pytest.approx(np.sqrt(7) * np.std(without))
    assert found.jaccard[4] == pytest.approx(jaccard(subsets[:5]))
    assert found.nogueira[4] == pytest.approx(nogueira(subsets[:5], 12))
