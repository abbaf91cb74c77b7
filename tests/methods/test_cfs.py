import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgpfc_cli import CFS
from cgpfc_cli.methods.subset_search.gene_sets import _bootstrap, bootstrap_gene_sets
from tests.methods import reference
from tests.relevance.reference import arrays, problem, problems, weka


@pytest.mark.parametrize("name", ["colon", "srbct", "lymphoma"])
def test_subsets_equal_wekas(benchmark_data, name):
    X, y = arrays(benchmark_data(name))
    searched = CFS(locally_predictive=False).fit(X, y)
    np.testing.assert_array_equal(searched.get_support(indices=True), weka(name, "searched"))
    assert searched.merit_ == pytest.approx(weka(name, "merit"), abs=1e-12)
    np.testing.assert_array_equal(CFS().fit(X, y).get_support(indices=True), weka(name, "selected"))


@given(
    problems(max_samples=40, max_features=20),
    st.sampled_from([1, 2, 5]),
    st.sampled_from([1e-5, 0.03]),
    st.booleans(),
)
def test_subsets_equal_the_plain_search(case, patience, min_gain, locally_predictive):
    model = CFS(patience=patience, min_gain=min_gain, locally_predictive=locally_predictive)
    expected = reference.cfs(*case, patience, min_gain, locally_predictive)
    assert model.fit(*case).get_support(indices=True).tolist() == expected


def test_independent_features_count_as_redundant():
    X = np.indices((2, 2, 10), dtype=float).reshape(3, -1).T[:, :2]
    assert CFS().fit(X, X @ [2, 1]).get_support(indices=True).tolist() == [0]


def test_each_group_is_cfs_on_its_own_bootstrap():
    X, y = problem(0, n_features=40)
    groups = bootstrap_gene_sets(X, y, 3, np.random.default_rng(0))
    draws = np.random.default_rng(0).integers(len(y), size=(3, len(y)))
    expected = [reference.cfs(X[rows], y[rows], 5, 1e-5, True) for rows in draws]
    assert [group.tolist() for group in groups] == expected


@pytest.mark.parametrize("y", [np.array([0] * 18 + [1, 2]), np.arange(60)])
def test_a_bootstrap_holds_every_class(y):
    for seed in range(10):
        rows = _bootstrap(y, np.random.default_rng(seed))
        assert len(rows) == len(y)
        assert set(y[rows]) == set(y)
