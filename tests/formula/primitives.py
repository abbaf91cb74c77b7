"""Primitives as a user might write them."""

import numpy as np
from numpy import logaddexp
from scipy.special import expit

WEIGHTS = np.array([0.5, 2.0])


def scale(values, factor=WEIGHTS[1]):
    """Exported modules have a function of this name too."""
    return values * factor


def soft_plus(a):
    return scale(logaddexp(0, a))


def square(a):
    a *= a
    return a


def gap(a, b):
    return np.abs(a - b)


def blend(a, b, c):
    return a * b - c


PRIMITIVES = (soft_plus, square, gap, blend, expit, np.hypot)
