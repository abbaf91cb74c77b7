from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given

from cgpfc_cli.relevance.entropy import entropy_table
from cgpfc_cli.relevance.mdl import discretise
from cgpfc_cli.relevance.uncertainty import as_variables, relevant_features, uncertainties
from tests.relevance import reference
from tests.relevance.reference import arrays, problem, problems, weka


@pytest.mark.parametrize("name", ["colon", "srbct", "lymphoma"])
def test_cut_points_and_uncertainties_equal_wekas(benchmark_data, name):
    X, y = arrays(benchmark_data(name))
    columns, bins = discretise(X, y)
    cuts = [
        (values[row == low].max() + values[row == high].min()) / 2
        for values, row in zip(X.T[columns], bins, strict=True)
        for low, high in pairwise(range(row.max() + 1))
    ]
    np.testing.assert_array_equal(columns, weka(name, "columns"))
    np.testing.assert_array_equal(bins.max(axis=1), weka(name, "n_cuts"))
    # The bundled SRBCT has fewer digits than the copy that WEKA read.
    tolerance = 1e-6 if name == "srbct" else 0
    np.testing.assert_allclose(cuts, weka(name, "cuts"), rtol=0, atol=tolerance)
    su = relevant_features(X, y).class_su
    np.testing.assert_allclose(su, weka(name, "su"), rtol=0, atol=1e-12)


@given(problems(max_features=5))
def test_bins_equal_the_plain_recursion(case):
    X, y = case
    columns, bins = discretise(X, y)
    expected = np.array([reference.bins(column, y) for column in X.T])
    np.testing.assert_array_equal(columns, np.flatnonzero(expected.any(axis=1)))
    np.testing.assert_array_equal(bins, expected[columns])


@given(problems())
def test_bins_depend_only_on_the_order_of_values(case):
    X, y = case
    rows = np.arange(len(y))[::-1]
    plain, changed = discretise(X, y), discretise(X[rows] ** 3 * 1e30, y[rows])
    np.testing.assert_array_equal(changed.columns, plain.columns)
    np.testing.assert_array_equal(changed.bins, plain.bins[:, rows])


def test_a_feature_can_have_hundreds_of_bins():
    y = np.arange(300).repeat(16)
    np.testing.assert_array_equal(discretise(y[:, None].astype(float), y).bins, [y])


@pytest.mark.parametrize("n_samples", [5, 64, 65, 200])
def test_uncertainties_equal_the_definition(n_samples):
    X, _ = problem(n_samples, n_samples, levels=1)
    bins = np.ascontiguousarray((X - X.min(axis=0)).T, dtype=np.int32)
    bins[0] = 0
    variables = as_variables(bins)
    for one, row in enumerate(bins):
        expected = [reference.uncertainty(row, other) for other in bins]
        np.testing.assert_allclose(uncertainties(variables, one), expected, atol=1e-12)


def test_independent_variables_share_exactly_nothing():
    bins = np.indices((3, 5, 7), dtype=np.int32).reshape(3, -1)
    assert uncertainties(as_variables(bins), 0).tolist() == [1, 0, 0]


@pytest.mark.parametrize("n_samples", [2, 63, 5000])
def test_the_table_holds_n_log_n(n_samples):
    n_log_n, bit = entropy_table(n_samples)
    n = np.arange(1, n_samples + 1)
    np.testing.assert_allclose(n_log_n[1:] / bit, n * np.log2(n), rtol=1e-12)
