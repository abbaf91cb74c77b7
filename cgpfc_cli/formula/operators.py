"""What a formula's inner nodes compute, in float32.

The built-in operators use only arithmetic that IEEE 754 defines to the last bit, so they give the
same values on every processor. NumPy's own `log` and `tanh` do not.
"""

import inspect
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from cgpfc_cli.errors import InputError

SUM, PRODUCT, ATOM = range(3)  # how tightly a formula's text holds together

Primitive = Callable[..., Any]  # a user's function of one to three arrays


class Operator(NamedTuple):
    """An inner node's meaning and spelling. One without a symbol is written `name(a, b)`."""

    arity: int
    function: Callable[..., np.ndarray]
    symbol: str = ""
    precedence: int = ATOM
    primitive: Primitive | None = None  # the user's function that `function` wraps


def divide(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.where(b == 0, np.float32(0), np.divide(a, b))


def smaller(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.where(a < b, a, b)


def larger(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.where(a > b, a, b)


def if_positive(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    return np.where(a > 0, b, c)


def logarithm(a: np.ndarray) -> np.ndarray:
    """log |a|, and 0 at 0. For x near 1, log x = 2 artanh((x - 1) / (x + 1)) is a short series."""
    size = np.abs(a)
    fraction, power = np.frexp(size)
    is_low = fraction < 0.70710678
    x = np.where(is_low, fraction * 2, fraction)
    s = (x - 1) / (x + 1)
    q = s * s
    series = s * (2 + q * (2 / 3 + q * (2 / 5 + q * (2 / 7 + q * (2 / 9)))))
    value = (power - is_low).astype(np.float32) * 0.69314718 + series
    return np.where(size == 0, 0, np.where(size < np.inf, value, size))


def square_root(a: np.ndarray) -> np.ndarray:
    return np.sqrt(np.abs(a))


def absolute(a: np.ndarray) -> np.ndarray:
    return np.abs(a)


def hyperbolic_tangent(a: np.ndarray) -> np.ndarray:
    """Lambert's continued fraction gives tanh(a / 8), and each step then doubles the argument."""
    x = np.where(a > 10, 10, np.where(a < -10, -10, a)) * 0.125
    q = x * x
    t = x * (945 + q * (105 + q)) / (945 + q * (420 + q * 15))
    for _ in range(3):
        t = (t + t) / (1 + t * t)
    return t


OPERATORS = {
    "add": Operator(2, np.add, "+", SUM),
    "sub": Operator(2, np.subtract, "-", SUM),
    "mul": Operator(2, np.multiply, "*", PRODUCT),
    "div": Operator(2, divide, "/", PRODUCT),
    "min": Operator(2, smaller),
    "max": Operator(2, larger),
    "if": Operator(3, if_positive),
    "log": Operator(1, logarithm),
    "sqrt": Operator(1, square_root),
    "abs": Operator(1, absolute),
    "tanh": Operator(1, hyperbolic_tangent),
}


def elementwise(primitive: "Primitive", *arguments: np.ndarray) -> np.ndarray:
    """Call a primitive on float32 vectors that it is free to overwrite."""
    alike = np.broadcast_arrays(*arguments)
    result = primitive(*[np.array(argument, np.float32).ravel() for argument in alike])
    return np.asarray(result, np.float32).reshape(alike[0].shape)


def name_of(function: str | Primitive) -> str:
    return function if isinstance(function, str) else getattr(function, "__name__", repr(function))


def own_operators(functions: Iterable[str | Primitive]) -> dict[str, Operator]:
    """The operators of the primitives among `functions`, by name. Built-in names are skipped."""
    operators: dict[str, Operator] = {}
    for primitive in (function for function in functions if not isinstance(function, str)):
        name = name_of(primitive)
        if not (name.isidentifier() and name.isascii()):
            raise InputError(f"Formulas cannot spell {name}: define it with `def`, named in ASCII")
        if name in OPERATORS or (name in operators and operators[name].primitive is not primitive):
            raise InputError(f"Another function is called {name}: give yours a name of its own")
        if not 1 <= (arity := _arity(primitive)) <= 3:
            raise InputError(f"A primitive takes 1, 2 or 3 arguments, and {name} takes {arity}")
        operators[name] = Operator(arity, partial(elementwise, primitive), primitive=primitive)
    return operators


def _arity(primitive: Any) -> int:
    if hasattr(primitive, "nin"):  # a ufunc
        return primitive.nin
    parameters = inspect.signature(primitive).parameters.values()
    return sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters)


@np.errstate(all="ignore")
def check_elementwise(operator: Operator) -> None:
    """Refuse a primitive whose value for one sample depends on the others, or on chance.

    It would let test samples inform each other, and the search would score another formula than
    the one that it returns.
    """
    assert operator.primitive is not None
    name = name_of(operator.primitive)
    arguments = np.random.default_rng(0).normal(size=(operator.arity, 12)).astype(np.float32)
    try:
        together = operator.primitive(*arguments.copy())
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{name} must take NumPy arrays, and on those it fails: {error}"
        ) from error
    if np.shape(together) == (12,):
        apart = [operator.function(*sample) for sample in arguments.T]
        if np.allclose(together, apart, rtol=1e-3, atol=1e-6, equal_nan=True):
            return
    raise InputError(f"{name} must give one value for each sample, from that sample alone")
