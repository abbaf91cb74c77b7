import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from cgpfc_cli.sorting import sorted_columns

NEIGHBOURS = st.builds(
    lambda base, steps: base + steps * np.spacing(base),
    st.sampled_from([-1.0, 0.0, 1.0, 1e300]),
    st.integers(-40, 40),
)
VALUES = NEIGHBOURS | st.floats(allow_nan=False, allow_infinity=False)


def check(X):
    _, values, samples = zip(*sorted_columns(X), strict=True)
    values, samples = np.vstack(values).T, np.vstack(samples).T
    np.testing.assert_array_equal(values, np.sort(X, axis=0))
    np.testing.assert_array_equal(np.take_along_axis(X, samples, axis=0), values)
    assert (np.arange(len(X)) == np.sort(samples, axis=0).T).all()


@given(arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=40), elements=VALUES))
def test_sorts_as_numpy_to_the_last_bit(X):
    check(X)


def test_several_blocks_with_many_zeros():
    rng = np.random.default_rng(0)
    check(rng.normal(size=(300, 700)) * (rng.random((300, 700)) > 0.7))
