"""Formulas: immutable expression trees over named features.

Arithmetic is float32, operation by operation, exactly as in the compiled search.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cgpfc_cli.formula.operators import ATOM, OPERATORS, Operator
from cgpfc_cli.preprocessing.scaling import LARGEST

BARE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.]*")


class Formula:
    """A tree of `Feature`, `Constant` and `Call` nodes. `parse_formula` reads its `str` back."""

    __slots__ = ()

    def nodes(self) -> Iterator["Formula"]:
        """Every subtree, in prefix order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if isinstance(node, Call):
                pending.extend(reversed(node.arguments))

    @property
    def size(self) -> int:
        """The number of nodes."""
        return sum(1 for _ in self.nodes())

    @property
    def depth(self) -> int:
        """Steps from the root to the furthest leaf."""
        return 0

    @property
    def features(self) -> list[str]:
        """Distinct feature names, in order of appearance."""
        return features_of([self])

    @property
    def precedence(self) -> int:
        return ATOM

    def renamed(self, names: Mapping[str, str] | Callable[[str], str]) -> "Formula":
        """The same formula over other features. `names` gives each feature's new name."""
        if isinstance(self, Call):
            return self.applied_to([argument.renamed(names) for argument in self.arguments])
        if isinstance(self, Feature):
            return Feature(names(self.name) if callable(names) else names[self.name])
        return self

    def evaluate(self, columns: Mapping[str, np.ndarray], n_samples: int) -> np.ndarray:
        """The value for each sample, as float32.

        Only the result is made finite: NaN becomes 0, and an overflow the largest float32.
        """
        with np.errstate(all="ignore"):
            values = np.full(n_samples, self._values(columns), np.float32)
        values[np.isnan(values)] = 0
        return values.clip(-LARGEST, LARGEST, out=values)

    def evaluate_table(self, X: np.ndarray, names: Sequence[str]) -> np.ndarray:
        """`evaluate` on an array of (samples, features), whose columns are `names`."""
        return self.evaluate(dict(zip(names, X.T, strict=True)), len(X))

    def _values(self, columns: Mapping[str, np.ndarray]) -> Any:
        raise NotImplementedError


@dataclass(frozen=True, slots=True)
class Feature(Formula):
    name: str

    def _values(self, columns: Mapping[str, np.ndarray]) -> np.ndarray:
        return np.asarray(columns[self.name], dtype=np.float32)

    def __str__(self) -> str:
        is_function = self.name in OPERATORS and not OPERATORS[self.name].symbol
        if BARE_NAME.fullmatch(self.name) and not is_function:
            return self.name
        return json.dumps(self.name, ensure_ascii=not self.name.isprintable())


@dataclass(frozen=True, slots=True)
class Constant(Formula):
    """A finite number, rounded to float32."""

    value: float

    def __post_init__(self) -> None:
        with np.errstate(over="ignore"):
            value = float(np.float32(self.value))
        if not abs(value) <= LARGEST:
            raise ValueError(f"A constant must be within ±{LARGEST:.2g}, not {self.value}.")
        object.__setattr__(self, "value", value + 0.0)  # no operator tells -0 from 0

    def _values(self, columns: Mapping[str, np.ndarray]) -> np.float32:
        return np.float32(self.value)

    def __str__(self) -> str:
        shortest = str(np.float32(self.value))
        # Reading rounds twice, through float64, which moves a very few short spellings.
        exact = float(np.float32(float(shortest))) == self.value
        return (shortest if exact else repr(self.value)).removesuffix(".0")


@dataclass(frozen=True, slots=True)
class Call(Formula):
    """One of `OPERATORS`, or a user's primitive, applied to its arguments."""

    operator: str
    arguments: tuple[Formula, ...]
    own: Operator | None = field(default=None, compare=False, repr=False)  # if not built in

    @property
    def definition(self) -> Operator:
        return self.own or OPERATORS[self.operator]

    def applied_to(self, arguments: Iterable[Formula]) -> "Call":
        return Call(self.operator, tuple(arguments), self.own)

    @property
    def depth(self) -> int:
        return 1 + max([argument.depth for argument in self.arguments])

    @property
    def precedence(self) -> int:
        return self.definition.precedence

    def infix(self, texts: list[str], symbol: str, brackets: str = "({})") -> str:
        """Join the operands' texts. `a + (b + c)` keeps its brackets: rounding depends on order."""
        (left, right), (first, second) = self.arguments, texts
        if left.precedence < self.precedence:
            first = brackets.format(first)
        if right.precedence <= self.precedence or second.startswith("-"):
            second = brackets.format(second)
        return f"{first} {symbol} {second}"

    def _values(self, columns: Mapping[str, np.ndarray]) -> np.ndarray:
        return self.definition.function(*[a._values(columns) for a in self.arguments])

    def __str__(self) -> str:
        texts = [str(argument) for argument in self.arguments]
        if symbol := self.definition.symbol:
            return self.infix(texts, symbol)
        return f"{self.operator}({', '.join(texts)})"


def features_of(formulas: Iterable[Formula]) -> list[str]:
    """The distinct feature names, in order of appearance."""
    nodes = (node for formula in formulas for node in formula.nodes())
    return list(dict.fromkeys(node.name for node in nodes if isinstance(node, Feature)))
