"""Reads a formula from text, without `eval`.

sum     = product (("+" | "-") product)*
product = operand (("*" | "/" | "%") operand)*
operand = number | name | JSON string | "-" operand | "(" sum ")" | function "(" sum, ... ")"
"""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple, NoReturn

from cgpfc_cli.errors import InputError
from cgpfc_cli.formula.operators import OPERATORS, SUM, Operator, Primitive, own_operators
from cgpfc_cli.formula.tree import BARE_NAME, Call, Constant, Feature, Formula

MAX_LENGTH = 1_000_000  # characters
MAX_DEPTH = 100  # of the tree and of brackets; keeps every walk within Python's recursion limit

_FUNCTIONS = {name: operator for name, operator in OPERATORS.items() if not operator.symbol}
_INFIX = {operator.symbol: name for name, operator in OPERATORS.items() if operator.symbol}
_INFIX["%"] = "div"  # as Tran et al. write it
_QUOTE_HINT = 'Put unusual names in double quotes, as in "1007_s_at".'
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    rf"|(?P<name>{BARE_NAME.pattern})"
    r'|(?P<quoted>"(?:[^"\\]|\\.)*+")'
    r"|(?P<mark>\S)"
)


class _Token(NamedTuple):
    kind: str | None
    text: str
    start: int

    def error(self, problem: str) -> InputError:
        return InputError(f"Formula, character {self.start + 1}: {problem}")

    def unexpected(self, wanted: str) -> InputError:
        if self.kind == "end":
            return self.error(f"expected {wanted}, but the text ends.")
        return self.error(f"expected {wanted}, not {self.text[:40]!r}. {_QUOTE_HINT}")


class _Parsed(NamedTuple):
    formula: Formula
    depth: int = 0


def parse_formula(text: str, functions: Iterable[str | Primitive] = ()) -> Formula:
    """The formula that `text` spells; the exact inverse of `str(formula)`.

    `functions` holds any primitives of your own that it calls, as in `CGPFC(functions=...)`.

    Raises
    ------
    InputError
        With the position of the first mistake, or past `MAX_LENGTH` or `MAX_DEPTH`.
    """
    parser = _Parser(text, _FUNCTIONS | own_operators(functions))
    formula = parser.expression(SUM, nesting=0).formula
    if parser.next.kind != "end":
        raise parser.next.unexpected("an operator")
    return formula


def parse_for_display(text: str) -> list[Formula]:
    """Stored formulas, with `;` between them, whose primitives need not be at hand.

    They can be renamed, printed and drawn. Evaluating an unknown primitive raises `InputError`.
    """
    parser, formulas = _Parser(text, _FUNCTIONS, accepts_unknown=True), list[Formula]()
    while parser.next.kind != "end":
        if formulas:
            parser.expect(";")
        formulas.append(parser.expression(SUM, nesting=0).formula)
    return formulas


def _unknown(name: str, *arguments: object) -> NoReturn:
    raise InputError(f"{name} is not built in: pass it in parse_formula(text, functions=[...]).")


def _tokens(text: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text):
        yield _Token(match.lastgroup, match.group(), match.start())


def _check_depth(depth: int, token: _Token) -> None:
    if depth > MAX_DEPTH:
        raise token.error(f"nested more than {MAX_DEPTH} deep, which is the limit.")


def _call(
    operator: str, arguments: list[_Parsed], token: _Token, own: Operator | None = None
) -> _Parsed:
    depth = 1 + max(argument.depth for argument in arguments)
    _check_depth(depth, token)
    return _Parsed(Call(operator, tuple(argument.formula for argument in arguments), own), depth)


def _leaf(token: _Token) -> Formula:
    if token.kind == "name":
        return Feature(token.text)
    if token.kind not in ("number", "quoted"):
        raise token.unexpected("a name, a number or '('")
    try:
        if token.kind == "number":
            return Constant(float(token.text))
        return Feature(json.loads(token.text))
    except json.JSONDecodeError:
        raise token.error(r"in quotes, write a backslash as \\ and a line break as \n.") from None
    except ValueError as error:
        raise token.error(str(error)) from None


class _Parser:
    """Precedence climbing, with one token of look-ahead."""

    def __init__(
        self, text: str, functions: dict[str, Operator], accepts_unknown: bool = False
    ) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"Formula: {len(text):,} characters, and the limit is {MAX_LENGTH:,}.")
        self.functions, self.accepts_unknown = functions, accepts_unknown
        self.tokens = _tokens(text)
        self.end = _Token("end", "", len(text))
        self.next = next(self.tokens, self.end)

    def take(self) -> _Token:
        token, self.next = self.next, next(self.tokens, self.end)
        return token

    def expect(self, mark: str, purpose: str = "") -> None:
        if (token := self.take()).text != mark:
            raise token.unexpected(f"{mark!r}{purpose}")

    def expression(self, precedence: int, nesting: int) -> _Parsed:
        left = self.operand(nesting)
        while (name := _INFIX.get(self.next.text)) and OPERATORS[name].precedence >= precedence:
            token = self.take()
            right = self.expression(OPERATORS[name].precedence + 1, nesting)
            left = _call(name, [left, right], token)
        return left

    def operand(self, nesting: int) -> _Parsed:
        token = self.take()
        if token.text == "-" and self.next.kind == "number":
            number = self.take()
            return _Parsed(_leaf(number._replace(text=f"-{number.text}")))
        is_call = token.kind == "name" and self.next.text == "("
        if not is_call and token.text not in ("-", "("):
            return _Parsed(_leaf(token))
        _check_depth(nesting + 1, token)
        if token.text == "-":
            return _call("mul", [_Parsed(Constant(-1)), self.operand(nesting + 1)], token)
        if token.text == "(":
            inner = self.expression(SUM, nesting + 1)
            self.expect(")")
            return inner
        return self.call(token, nesting + 1)

    def call(self, token: _Token, nesting: int) -> _Parsed:
        name, operator = token.text, self.functions.get(token.text)
        if operator is None and (name in OPERATORS or not self.accepts_unknown):
            raise token.error(f"the functions are {', '.join(self.functions)}, not {name}.")
        self.expect("(")
        arguments = [self.expression(SUM, nesting)]
        if operator is None:
            while self.next.text == ",":
                self.take()
                arguments.append(self.expression(SUM, nesting))
            operator = Operator(len(arguments), partial(_unknown, name))
        purpose = f" ({name} takes {operator.arity} argument{'s' * (operator.arity > 1)})"
        while len(arguments) < operator.arity:
            self.expect(",", purpose)
            arguments.append(self.expression(SUM, nesting))
        self.expect(")", purpose)
        return _call(name, arguments, token, None if name in OPERATORS else operator)
