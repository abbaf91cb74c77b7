"""The source of a user's primitive, with all that it needs to run outside its module."""

import ast
import inspect
import pickle
import sys
from itertools import accumulate
from sysconfig import get_path
from textwrap import dedent, indent
from typing import Any

import numpy as np

from cgpfc_cli.errors import InputError
from cgpfc_cli.formula.operators import Primitive, name_of


def primitive_source(primitive: Primitive) -> str:
    """Defines `own_<name>`. A function's scope keeps the user's names apart from the export's."""
    name, statements, written = name_of(primitive), dict[str, str](), _written(primitive)
    is_users = written and not written.__code__.co_filename.startswith(get_path("purelib"))
    try:
        _define(name, primitive, written.__module__ if is_users else None, statements)
    except OSError as error:
        raise InputError(f"Cannot export {name}: {error}.") from None
    body = indent("\n\n".join([*statements.values(), f"return {name}"]), "    ")
    return f"def define_{name}():\n{body}\n\n\nown_{name} = define_{name}()\n"


def _written(value: Any) -> Any:
    """The Python function under a value's decorators, if there is one."""
    function = inspect.unwrap(value) if callable(value) else None
    return function if inspect.isfunction(function) else None


def _define(name: str, value: Any, home: str | None, statements: dict[str, str]) -> None:
    """Add the statements that bind `name`. Functions of the module `home` are copied."""
    function = _written(value)
    if function is None or function.__module__ != home:
        statements[name] = _binding(name, value, home)
        return
    if function.__name__ == "<lambda>":
        raise OSError(f"it uses {name}, which is a lambda; define that with `def`")
    source = dedent(inspect.getsource(function)).rstrip()
    statements[name] = ""  # ends a recursion
    outside = function.__globals__ | dict(inspect.getclosurevars(function).nonlocals)
    local = {*function.__code__.co_varnames, *function.__code__.co_cellvars}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Name) and node.id in outside.keys() - local - statements.keys():
            _define(node.id, outside[node.id], home, statements)
    del statements[name]  # so that it follows its decorators and defaults
    alias = "" if name == function.__name__ else f"\n\n{name} = {function.__name__}"
    statements[name] = source + alias


def _binding(name: str, value: Any, home: str | None) -> str:
    if inspect.ismodule(value):
        return f"import {value.__name__}" + (f" as {name}" if name != value.__name__ else "")
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        return f"{name} = np.array({value.tolist()!r}, {value.dtype.name!r})[()]"
    if isinstance(value, float):
        return f"{name} = {value!r}" if np.isfinite(value) else f"{name} = float('{value}')"
    if callable(value) and (own_name := getattr(value, "__name__", "")):
        module = pickle.whichmodule(value, own_name)  # type: ignore[attr-defined]
        for source in accumulate(module.split("."), "{}.{}".format):  # public paths first
            if module != home and getattr(sys.modules.get(source), own_name, None) is value:
                alias = f" as {name}" if name != own_name else ""
                return f"from {source} import {own_name}{alias}"
    try:
        return f"{name} = {ast.literal_eval(repr(value))!r}"
    except (ValueError, SyntaxError):
        raise OSError(f"it uses {name}, whose value cannot be written as source") from None
