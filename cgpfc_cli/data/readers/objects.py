"""Finding the matrix, and what belongs to it, among the variables of an R or MATLAB file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.fields import id_fields
from cgpfc_cli.data.limits import check_shape
from cgpfc_cli.data.names import find_name, listing, match_names
from cgpfc_cli.data.table import Axis, RawTable
from cgpfc_cli.errors import InputError, suggestion

_MAX_SHEET_COLUMNS = 200


@dataclass
class SavedVariables:
    """A file's content, by path such as `khan/x`.

    `lists` are its vectors, each an axis of one field, and its data frames' columns of text.
    `secondary` are the matrices that follow an experiment's first, and are read only on request.
    """

    matrices: dict[str, RawTable] = field(default_factory=dict)
    lists: dict[str, Axis] = field(default_factory=dict)
    secondary: set[str] = field(default_factory=set)

    def add_vector(self, path: str, values: np.ndarray | list, names: list | None = None) -> None:
        vector = self.lists[path] = Axis(len(values))
        vector.add(_short(path), values)
        if names is not None:
            vector.key = vector.add("names", names)

    def sheet(self, path: str) -> Axis:
        """A vector, or all columns of a data frame. Its numbers become text only now."""
        sheet, numbers = self.lists[path], self.matrices.get(path)
        if numbers and numbers.columns.names and numbers.columns.size <= _MAX_SHEET_COLUMNS:
            for name, column in zip(numbers.columns.names, numbers.values.T, strict=True):
                sheet.add(name, column)
        return sheet

    def table(self, wanted: str | None) -> RawTable:
        """The matrix, with each list that is as long as one of its sides laid along that side."""
        notes: list[str] = []
        sizes = {path: matrix.values.size for path, matrix in self.matrices.items()}
        sizes |= dict.fromkeys(self.secondary, 0)
        chosen = choose_matrix(sizes, wanted, notes)
        table = self.matrices.pop(chosen)
        table.notes += notes
        for path, other in self.matrices.items():
            if words.says(_short(path), words.CLASS) and _is_one_hot(other.values):
                self.add_vector(path, other.values.argmax(axis=1) + 1)
        # Lists from the matrix's own structure come first, and so keep their plain names.
        home = chosen.rpartition("/")[0]
        for path in sorted(self.lists, key=lambda path: path.rpartition("/")[0] != home):
            if path != chosen:
                _attach(table, self.sheet(path))
        for axis in (table.rows, table.columns):
            if axis.key is None and (able := _unique_text(axis)):
                axis.key = able[0]
        return table


def choose_matrix(sizes: Mapping[str, int], wanted: str | None, notes: list[str]) -> str:
    """The worksheet or variable asked for, or else the one with by far the most numbers."""
    if not sizes:
        raise InputError("There is no matrix of numbers in this file.")
    if wanted:
        short = {_short(path): path for path in sizes}
        choices = {path: path for path in sizes} | (short if len(short) == len(sizes) else {})
        if found := find_name(wanted, choices):
            return choices[found]
        raise InputError(f"--sheet: there is no table {wanted!r}. {suggestion(wanted, sizes)}")
    largest = max(sizes, key=sizes.__getitem__)
    if len(rivals := [name for name in sizes if sizes[name] > 0.8 * sizes[largest]]) > 1:
        raise InputError(f"The values could be in {listing(rivals)}. Choose with --sheet.")
    if len(sizes) > 1:
        others = listing(name for name in sizes if name != largest)
        notes.append(f"The values were read from {largest!r}. --sheet chooses another: {others}.")
    return largest


def dense(matrix: Any) -> np.ndarray:
    """Floats from an array, a masked array or a SciPy sparse matrix."""
    check_shape(*np.shape(matrix))
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)  # A wrong index would write outside the array.
    if hasattr(matrix, "toarray"):
        matrix = matrix.toarray()
    return np.ma.filled(np.ma.asarray(matrix, dtype=float), np.nan)


def _short(path: str) -> str:
    return path.rpartition("/")[2]


def _is_one_hot(values: np.ndarray) -> bool:
    return bool(((values == 1).sum(axis=1) == 1).all() and np.isin(values, (-1, 0, 1)).all())


def _attach(table: RawTable, extra: Axis) -> None:
    """By id where the two share ids, as their orders may differ; else by position."""
    sides = (table.rows, table.columns)
    for side in sides:
        for name in id_fields(extra) if side.names else ():
            ids = extra.fields[name]
            if ids != side.names and len(match_names(ids, side.names or ())) > extra.size / 2:
                table.sheets.append(extra)
                return
    named_alike = [side for side in sides if side.names in extra.fields.values()]
    for side in named_alike or sides:
        if side.size == extra.size:
            if extra.names and side.names and not named_alike:
                table.sheets.append(extra)
                return
            for name, values in extra.fields.items():
                if values not in (side.names, side.fields.get(name)):
                    side.add(name, values)
            return


def _unique_text(axis: Axis) -> list[str]:
    return [
        name
        for name in id_fields(axis)
        if words.is_id(name) or any(re.search("[a-df-zA-DF-Z]", v) for v in axis.fields[name][:9])
    ]
