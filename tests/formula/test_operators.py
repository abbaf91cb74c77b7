import numpy as np
import pytest

from cgpfc_cli import CGPFC
from cgpfc_cli.formula.operators import OPERATORS
from cgpfc_cli.gp import outputs, trees
from tests.support import expression

_rng = np.random.default_rng(0)
SPECIAL = [0, -0.0, 1, -1, np.inf, -np.inf, np.nan, 1e-45, 3.4e38, 10, 0.70710678, *range(2, 7)]
VALUES = np.concatenate(
    [
        np.float32(SPECIAL),
        _rng.integers(2**32, size=2**15, dtype=np.uint32).view(np.float32),
        _rng.normal(0, 4, 2**15).astype(np.float32),
    ]
)
EXACT = {
    "log": lambda x: np.where(x == 0, 0, np.log(np.abs(x))),
    "sqrt": lambda x: np.sqrt(np.abs(x)),
    "abs": np.abs,
    "tanh": np.tanh,
}


@pytest.mark.parametrize("name", EXACT)
@np.errstate(all="ignore")
def test_a_function_is_accurate_and_the_kernel_gives_the_same_bits(name):
    found = OPERATORS[name].function(VALUES)
    np.testing.assert_allclose(found, EXACT[name](VALUES.astype(float)), rtol=5e-7, atol=1e-37)
    rows, length = np.tile(VALUES, 2), len(VALUES)
    operator = np.uint16(trees.ADD + trees.BUILT_IN.index(name))
    outputs._apply(operator, np.float32(0), rows, (length, length, 0, 0, 0))
    np.testing.assert_array_equal(rows[length:], found, strict=True)


def centred(a):
    return a - a.mean()


def highest(a):
    return a.max()


def rectified(a):
    return max(a, 0)


def four(a, b, c, d):
    return a


@pytest.mark.parametrize(
    ("primitive", "message"),
    [
        (centred, "from that sample alone"),
        (highest, "one value for each sample"),
        (rectified, "must take NumPy arrays"),
        (four, "four takes 4"),
        (lambda a: a, "define it with `def`"),
        (np.tanh, "Another function is called tanh"),
    ],
)
def test_an_unsound_primitive_is_refused(primitive, message):
    with pytest.raises(ValueError, match=message):
        CGPFC(functions=("add", primitive)).fit(*expression())
