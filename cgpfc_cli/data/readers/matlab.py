"""MATLAB files, versions 4 to 7.3."""

from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from cgpfc_cli.data.limits import check_cells
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.readers.objects import SavedVariables, dense
from cgpfc_cli.data.table import Axis, RawTable
from cgpfc_cli.errors import InputError

# A string, categorical or table is saved as a handle, which starts with this number.
_HANDLE = 0xDD000000
_OBJECTS = (
    "MATLAB objects, such as table, string and categorical variables, cannot be read. Save them "
    "with table2array or cellstr, or as CSV with writetable."
)


def read_matlab(path: Path, options: ReadOptions) -> RawTable:
    from pymatreader import read_mat

    check_cells(sum(prod(map(int, shape)) for _, shape, _ in _listed(path)))
    content = read_mat(path, ignore_fields=["MCOS"])
    has_objects = not content.keys().isdisjoint(("__function_workspace__", "#subsystem#"))
    variables = SavedVariables()
    for name, value in content.items():
        if not name.startswith(("__", "#")):
            _collect(variables, name, value)
    if has_objects and not variables.matrices:
        raise InputError(_OBJECTS)
    if not variables.matrices and len(variables.lists) == 1:  # A single sample.
        ((name, vector),) = variables.lists.items()
        _add_matrix(variables, name, np.array([[v or "nan" for v in vector.fields[name]]], float))
    table = variables.table(options.sheet)
    table.usual_orientation = "samples-in-rows"
    table.notes += [_OBJECTS] * has_objects
    return table


def _listed(path: Path) -> list[tuple[str, tuple[int, ...], str]]:
    from pymatreader import whosmat
    from scipy.io import matlab

    try:
        return whosmat(path)
    except TypeError:  # SciPy cannot list an object, which it knows by the name None.
        with path.open("rb") as stream:
            parts = matlab.varmats_from_mat(stream)
        return [found for name, part in parts if name != "None" for found in matlab.whosmat(part)]


def _collect(variables: SavedVariables, path: str, value: Any) -> None:
    if getattr(value, "dtype", None) == np.uint32 and _HANDLE in value.flat[:1]:
        return
    if isinstance(value, dict):
        for name, member in value.items():
            _collect(variables, f"{path}/{name}", member)
    elif isinstance(value, list):
        if all(np.size(cell) <= 1 for cell in value):
            variables.add_vector(path, [cell if np.size(cell) else None for cell in value])
    elif np.ndim(value) == 1:
        variables.add_vector(path, value)
    elif np.ndim(value) == 2 and value.dtype.kind in "biuf":
        values = dense(value)
        if 1 in values.shape:
            variables.add_vector(path, values.ravel())
        else:
            _add_matrix(variables, path, values)


def _add_matrix(variables: SavedVariables, path: str, values: np.ndarray) -> None:
    variables.matrices[path] = RawTable("MATLAB", values, Axis(len(values)), Axis(values.shape[1]))
