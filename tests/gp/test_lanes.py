from fractions import Fraction

import numpy as np
from numba import njit

from cgpfc_cli.gp import lanes
from cgpfc_cli.gp.lanes import WIDTH, load, store

emulated = lanes._lanewise(lanes._fused_in_float64)


@njit
def multiply_add(a, b, c):
    out = np.empty_like(a)
    for i in range(0, len(a), WIDTH):
        store(out, i, emulated(load(a, i), load(b, i), load(c, i)))
    return out


def rounded_once(a, b, c):
    exact = Fraction(float(a)) * Fraction(float(b)) + Fraction(float(c))
    near = np.float32(exact)
    candidates = [near, *np.nextafter(near, np.float32([-np.inf, np.inf]))]
    return min(candidates, key=lambda value: abs(Fraction(float(value)) - exact))


def test_multiply_add_rounds_once_without_the_instruction():
    a, b, c = np.random.default_rng(0).normal(size=(3, 20 * WIDTH)).astype(np.float32)
    # Just short of halfway to the next float32, by less than float64 can tell.
    a[0], b[0], c[0] = 1 + 2**-23, (1 - 2**-23) * 2**-24, 1 + 2**-23
    a[WIDTH], b[WIDTH], c[WIDTH] = a[0] * 2**-75, (1 - 2**-23) * 2**-75, 2**-127 + 2**-149
    expected = np.array(list(map(rounded_once, a, b, c)))
    twice = (a.astype(float) * b + c).astype(np.float32)
    assert list(np.flatnonzero(twice != expected)) == [0, WIDTH]
    np.testing.assert_array_equal(multiply_add(a, b, c), expected)
