"""R's .RData and .rds: matrices, data frames, and lists or S4 objects that hold them.

The file is parsed as data; no R code in it is run.
"""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.readers.objects import Variables, dense
from cgpfc_cli.data.table import Axis, Table, named_axis
from cgpfc_cli.errors import InputError

_ROW_NAMES = "row names"
_MAX_DEPTH = 6
_MAX_SHEET_COLUMNS = 200


class _Frame(NamedTuple):
    columns: Mapping[str, Any]
    row_names: Any


class _Factor(NamedTuple):
    values: list[str | None]
    names: Any


def read_r(content: bytes, options: ReadOptions) -> Table:
    from rdata.conversion import convert
    from rdata.parser import parse_data

    parsed = parse_data(content, extension=".rda" if content.startswith(b"RD") else ".rds")
    constructors: Any = {"data.frame": _frame, "factor": _factor}
    value = convert(parsed, constructors, default_encoding=parsed.extra.encoding or "utf-8")
    variables = Variables()
    _collect(variables, "" if isinstance(value, Mapping) else "data", value)
    return variables.table(options.sheet)


def _frame(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> _Frame:
    if len(columns) < len(attributes.get("names", ())):  # rdata keeps one column of each name.
        raise InputError(
            "A data frame repeats column names. In R, save it as a matrix, or after "
            "names(x) <- make.unique(names(x))."
        )
    names = attributes["row.names"]
    return _Frame(columns or {}, None if np.ma.is_masked(names) else names)


def _factor(codes: Any, attributes: Mapping[str, Any]) -> _Factor:
    levels = [None, *attributes["levels"]]
    # With names, the codes come as an xarray, which has turned NA into NaN.
    positions = np.nan_to_num(np.ma.filled(codes, 0)).astype(int).ravel()
    return _Factor([levels[code] for code in positions], attributes.get("names"))


def _collect(variables: Variables, path: str, value: Any) -> None:
    if path.count("/") > _MAX_DEPTH:  # Environments can contain themselves.
        return
    if isinstance(value, SimpleNamespace):
        value = _from_slots(variables, path, vars(value))
    if isinstance(value, _Frame):
        _add_frame(variables, path, value)
    elif isinstance(value, _Factor):
        variables.add_vector(path, *value)
    elif isinstance(value, Mapping | list):
        for name, member in value.items() if isinstance(value, Mapping) else enumerate(value, 1):
            if not str(name).startswith("."):
                _collect(variables, f"{path}/{name}".lstrip("/"), member)
    elif getattr(value, "ndim", 0) in (1, 2):
        has_names = hasattr(value, "coords")
        names = [
            value.coords[value.dims[i]].values
            if has_names and value.dims[i] in value.coords
            else None
            for i in range(value.ndim)
        ]
        array = value.values if has_names else value
        if array.ndim == 1:
            variables.add_vector(path, array, names[0])
        elif array.dtype.kind in "biuf":
            _add_matrix(variables, path, dense(array), *names)


def _from_slots(variables: Variables, path: str, slots: dict[str, Any]) -> Any:
    """Matrix's sparse matrices and Bioconductor's data frames; any other object as a list."""
    if {"i", "p", "x", "Dim"} <= slots.keys():
        from scipy.sparse import csc_array

        matrix = csc_array((slots["x"], slots["i"], slots["p"]), shape=tuple(slots["Dim"]))
        return _add_matrix(variables, path, dense(matrix), *slots["Dimnames"])
    if {"listData", "rownames"} <= slots.keys():
        names = slots["rownames"]
        return _Frame(slots["listData"] or {}, names if isinstance(names, np.ndarray) else None)
    return slots


def _axis(size: int, names: Any, key: str) -> Axis:
    return Axis(size) if names is None else named_axis(names, key)


def _add_matrix(
    variables: Variables, path: str, values: np.ndarray, rows: Any = None, columns: Any = None
) -> None:
    height, width = values.shape
    sides = _axis(height, rows, _ROW_NAMES), _axis(width, columns, "column names")
    variables.matrices[path] = Table("R", values, *sides)


def _add_frame(variables: Variables, path: str, frame: _Frame) -> None:
    numbers: dict[str, Any] = {}
    text: dict[str, Any] = {}
    for name, column in frame.columns.items():
        if isinstance(column, _Factor):
            text[name] = column.values
        elif getattr(column, "ndim", 0) == 1:
            (numbers if column.dtype.kind in "iuf" else text)[name] = getattr(
                column, "values", column
            )
        else:
            _collect(variables, f"{path}/{name}", column)
    if not numbers and not text:
        return
    rows = _axis(len(next(iter((numbers | text).values()))), frame.row_names, _ROW_NAMES)
    if rows.names and all(map(str.isdigit, rows.names)) and text:
        rows.key = None  # Row numbers left by subsetting: a column may hold better names.
    for name, column in text.items():
        rows.add(str(name), column)
    sheet = variables.lists[path] = Axis(rows.size, dict(rows.fields), rows.key)
    if numbers:
        values = dense(np.ma.vstack(list(numbers.values())).T)
        variables.matrices[path] = Table("R", values, rows, named_axis(list(numbers)))
    if len(numbers) <= _MAX_SHEET_COLUMNS:
        for name, column in numbers.items():
            sheet.add(str(name), column)
