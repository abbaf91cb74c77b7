import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cgpfc_cli.matrices import blocks, is_surely_finite, varying


@given(length=st.integers(0, 300), cells_each=st.sampled_from([0, 1, 999, 2**16, 10**6]))
def test_blocks_hold_each_position_once(length, cells_each):
    positions = range(length)
    assert [at for block in blocks(length, cells_each) for at in positions[block]] == [*positions]


@pytest.mark.parametrize("cell", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("order", "CF")
def test_one_bad_cell_is_noticed(cell, order):
    X = np.zeros((7, 33), order=order)
    assert is_surely_finite(X)
    X[-1, -1] = cell
    assert not is_surely_finite(X)


@given(seed=st.integers(0, 999), n=st.integers(1, 40), share=st.sampled_from([0, 0.02, 0.2, 0.5]))
def test_varying_columns_are_those_with_two_values(seed, n, share):
    X = (np.random.default_rng(seed).random((n, 50)) < share).astype(float)
    assert varying(X).tolist() == [len(set(column)) > 1 for column in X.T]
