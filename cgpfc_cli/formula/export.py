"""Formulas as LaTeX, as DEAP trees and as stand-alone Python. Names always stay text."""

import inspect
import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from cgpfc_cli.formula.operators import OPERATORS, Operator, elementwise
from cgpfc_cli.formula.sources import primitive_source
from cgpfc_cli.formula.tree import LARGEST, Call, Constant, Feature, Formula
from cgpfc_cli.preprocessing.scaling import LEVEL_CUT, Scaling

# Typewriter fonts hold every ASCII character at its own position, in each of LaTeX's encodings.
_LATEX_ESCAPES = {ord(c): rf"\symbol{{{ord(c)}}}" for c in "\\{}^~"}
_LATEX_ESCAPES |= {ord(c): rf"\{c}" for c in "#$%&_ "} | {ord("`"): "{}`"}
_LATEX_BRACKETS = r"\left({}\right)"

_SCALED = {
    "standardised": "np.clip(x, -LARGEST, LARGEST)",
    "three-level": f"np.sign(x) * (np.abs(x) > {LEVEL_CUT})",
    "robust": "np.tanh(x)",
}
_PYTHON = '''\
"""Exported by cgpfc. Needs only NumPy."""

import numpy as np

LARGEST = {largest!r}
# name: (stand-in for a missing value, centre, spread)
SCALING = {{
{scaling}}}


{helpers}def scale(values, fill, centre, spread):
    x = np.asarray(values, dtype=np.float64)
    x = (np.where(np.isnan(x), fill, x) - centre) / (spread or np.inf)
    return ({scaled}).astype(np.float32)


def construct(samples):
    """A column per formula. `samples` maps names to unscaled values, as a DataFrame does."""
    with np.errstate(all="ignore"):
        z = {{name: scale(samples[name], *SCALING[name]) for name in SCALING}}
        formulas = [
{formulas}        ]
    n_samples = np.size(samples[next(iter(SCALING or samples.keys()))])
    values = np.empty((n_samples, len(formulas)), dtype=np.float32)
    for column, formula in enumerate(formulas):
        values[:, column] = formula
    return np.nan_to_num(values)
'''


def latex_name(name: str) -> str:
    """A name in typewriter type, quoted as in a formula's text; ASCII, so any engine takes it."""
    text = str(Feature(name)) if name.isascii() else json.dumps(name)
    return rf"\texttt{{{text.translate(_LATEX_ESCAPES)}}}"


def latex_number(number: object) -> str:
    digits, _, exponent = str(number).partition("e")
    return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits


def to_latex(formula: Formula) -> str:
    """The formula for LaTeX's math mode. It needs no package."""
    if isinstance(formula, Feature):
        return latex_name(formula.name)
    if not isinstance(formula, Call):
        return latex_number(formula)
    parts = [to_latex(argument) for argument in formula.arguments]
    if formula.operator == "div":
        return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
    if formula.operator == "abs":
        return rf"\left|{parts[0]}\right|"
    if formula.operator == "sqrt":
        return rf"\sqrt{{\left|{parts[0]}\right|}}"
    if formula.operator == "log":
        return rf"\log\left|{parts[0]}\right|"
    if symbol := formula.definition.symbol:
        return formula.infix(parts, symbol.replace("*", r"\cdot"), _LATEX_BRACKETS)
    name = formula.operator.replace("_", r"\_")
    return rf"\mathrm{{{name}}}" + _LATEX_BRACKETS.format(", ".join(parts))


def to_deap(formula: Formula) -> tuple[Any, Any]:
    """A `deap.gp.PrimitiveTree` and the `PrimitiveSet` that `deap.gp.compile` needs for it.

    DEAP compiles by `eval`, so no name reaches it: `ARG0`, `ARG1`... are `formula.features`.
    """
    from deap import gp

    position = {name: at for at, name in enumerate(formula.features)}
    primitives = gp.PrimitiveSet("formula", len(position))
    for name, operator in (OPERATORS | _operators_of([formula])).items():
        in_float32 = partial(_in_float32, operator.function)
        primitives.addPrimitive(in_float32, operator.arity, _identifier(name))

    def convert(node: Formula) -> Any:
        if isinstance(node, Call):
            return primitives.mapping[_identifier(node.operator)]
        if isinstance(node, Feature):
            return primitives.mapping[f"ARG{position[node.name]}"]
        assert isinstance(node, Constant)
        return gp.Terminal(node.value, False, object)

    return gp.PrimitiveTree(map(convert, formula.nodes())), primitives


def _operators_of(formulas: Sequence[Formula]) -> dict[str, Operator]:
    nodes = (node for formula in formulas for node in formula.nodes())
    return {node.operator: node.definition for node in nodes if isinstance(node, Call)}


def _identifier(name: str) -> str:
    """An operator's name in exported code, where `if` is taken and a user's could be."""
    return OPERATORS[name].function.__name__ if name in OPERATORS else f"own_{name}"


def _in_float32(function: Callable[..., np.ndarray], *arguments: Any) -> np.ndarray:
    with np.errstate(all="ignore"):
        return function(*[np.asarray(argument, dtype=np.float32) for argument in arguments])


def python_source(formulas: Sequence[Formula], names: Sequence[str], scaling: Scaling) -> str:
    """A module whose `construct(samples)` scales the features and evaluates the formulas.

    `names` are the columns of `scaling`. The values equal the library's to the last bit.
    """
    settings = np.column_stack([scaling.fill, scaling.centre, scaling.spread]).tolist()
    used = _operators_of(formulas)
    primitives = [operator.primitive for operator in used.values() if operator.primitive]
    functions = [OPERATORS[name].function for name in OPERATORS if name in used]
    functions += [elementwise] if primitives else []
    helpers = [inspect.getsource(f) for f in functions if inspect.isfunction(f)]
    helpers += map(primitive_source, primitives)
    return _PYTHON.format(
        largest=LARGEST,
        scaling="".join(
            f"    {str(name)!a}: {tuple(row)},\n" for name, row in zip(names, settings, strict=True)
        ),
        helpers="".join(f"{helper}\n\n" for helper in helpers),
        scaled=_SCALED[scaling.kind],
        formulas="".join(f"            {_python(formula)},\n" for formula in formulas),
    )


def _python(formula: Formula) -> str:
    if isinstance(formula, Feature):
        return f"z[{str(formula.name)!a}]"
    if not isinstance(formula, Call):
        return f"np.float32({formula})"
    operator, parts = formula.definition, [_python(a) for a in formula.arguments]
    if formula.own:
        return f"elementwise({_identifier(formula.operator)}, {', '.join(parts)})"
    if inspect.isfunction(operator.function):
        return f"{_identifier(formula.operator)}({', '.join(parts)})"
    return formula.infix(parts, operator.symbol)
