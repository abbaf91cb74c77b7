"""MATLAB files, versions 4 to 7.3."""

from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from cgpfc_cli.data.limits import check_cells
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.readers.objects import Variables, dense
from cgpfc_cli.data.table import Axis, Table


def read_matlab(path: Path, options: ReadOptions) -> Table:
    from pymatreader import read_mat, whosmat

    check_cells(sum(prod(map(int, shape)) for _, shape, _ in whosmat(path)))
    variables = Variables()
    for name, value in read_mat(path).items():
        if not name.startswith(("__", "#")):
            _collect(variables, name, value)
    if not variables.matrices and len(variables.lists) == 1:  # A single sample.
        ((name, vector),) = variables.lists.items()
        _add_matrix(variables, name, np.array([[v or "nan" for v in vector.fields[name]]], float))
    table = variables.table(options.sheet)
    table.usual_orientation = "samples-in-rows"
    return table


def _collect(variables: Variables, path: str, value: Any) -> None:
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


def _add_matrix(variables: Variables, path: str, values: np.ndarray) -> None:
    variables.matrices[path] = Table("MATLAB", values, Axis(len(values)), Axis(values.shape[1]))
