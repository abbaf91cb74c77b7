"""Shortens a formula by rules that hold exactly in float32.

School algebra mostly does not: `(a + b) - b` rounds twice, `a / a` is 0 at 0, and `x - x` is NaN
where `x` overflows.
"""

from typing import Any

import numpy as np

from cgpfc_cli.formula.tree import Call, Constant, Formula

ZERO = Constant(0)


def simplify(formula: Formula) -> Formula:
    """A formula that is no larger, and has the same value wherever the features are finite."""
    if not isinstance(formula, Call):
        return formula
    call = formula.applied_to([simplify(argument) for argument in formula.arguments])
    while shorter := _folded(call) or _rewritten(call):
        if not isinstance(shorter, Call):
            return shorter
        call = shorter
    return call


def _folded(call: Call) -> Constant | None:
    values = [np.float32(a.value) for a in call.arguments if isinstance(a, Constant)]
    if len(values) < len(call.arguments):
        return None
    with np.errstate(all="ignore"):
        value = call.definition.function(*values)
    return Constant(float(value)) if np.isfinite(value) else None


def _rewritten(call: Call) -> Formula | None:
    shape: Any = (call.operator, *call.arguments)
    match shape:
        case ("add" | "sub", x, Constant(0)) | ("add", Constant(0), x):
            return x
        case ("mul" | "div", x, Constant(1)) | ("mul", Constant(1), x):
            return x
        case "div", _, Constant(0):
            return ZERO
        case ("mul" | "div", Constant(0), x) | ("mul", x, Constant(0)) if _is_finite(x):
            return ZERO
        case "sub", x, y if x == y and _is_finite(x):
            return ZERO
        case "add" | "sub", x, Call("sub", (Constant(0), y)):
            return Call("sub" if call.operator == "add" else "add", (x, y))
        case ("min" | "max", x, y) | ("if", _, x, y) if x == y:
            return x
        case ("min" | "max", _, _) if _is_finite(call):
            first, second = call.arguments
            return _absorbed(call.operator, first, second) or _absorbed(
                call.operator, second, first
            )
        case "abs", Call("abs" | "sqrt") as x:
            return x
        case "abs" | "sqrt" | "log", Call("abs", (x,)):
            return call.applied_to([x])
        case "if", Constant(value), x, y:
            return x if value > 0 else y
        case "if", test, Call("if", (again, x, _)), y if again == test:
            return Call("if", (test, x, y))
        case "if", test, x, Call("if", (again, _, y)) if again == test:
            return Call("if", (test, x, y))
    return None


def _absorbed(operator: str, x: Formula, inner: Formula) -> Formula | None:
    """`min(x, min(x, y))` is `min(x, y)`, and `min(x, max(x, y))` is `x`."""
    if isinstance(inner, Call) and inner.operator in ("min", "max") and x in inner.arguments:
        return inner if inner.operator == operator else x
    return None


def _is_finite(formula: Formula) -> bool:
    """True if no operator of the formula can overflow."""
    calls = (node for node in formula.nodes() if isinstance(node, Call))
    return all(
        call.operator in ("min", "max", "if", "abs", "sqrt", "log", "tanh") for call in calls
    )
