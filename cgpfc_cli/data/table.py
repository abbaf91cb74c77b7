"""What a reader yields: a matrix as it lies in the file, and what is written along its sides."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cgpfc_cli.data.cells import Cells
from cgpfc_cli.data.names import as_texts
from cgpfc_cli.data.options import Orientation

HEADER = "header"


@dataclass
class Axis:
    """The rows or the columns of a matrix, or the rows of a sample sheet.

    A field is a piece of text for each of them: an id, a class, a description.
    `key` is the field that names them. `places` are their positions before others were taken out.
    """

    size: int
    fields: dict[str, list[str]] = field(default_factory=dict)
    key: str | None = None
    places: Sequence[int] = ()

    @property
    def names(self) -> list[str] | None:
        return None if self.key is None else self.fields[self.key]

    def add(self, name: str, values: Iterable[Any]) -> str:
        """Store a field without replacing another, and return the name that it got."""
        free, copy = name, 1
        while free in self.fields:
            copy += 1
            free = f"{name} ({copy})"
        self.fields[free] = as_texts(values)
        return free

    def take(self, positions: Sequence[int]) -> "Axis":
        fields = {name: [values[i] for i in positions] for name, values in self.fields.items()}
        return Axis(len(positions), fields, self.key, positions)


def without_genes(X: np.ndarray, genes: Axis, positions: list[int]) -> tuple[np.ndarray, Axis]:
    kept = np.delete(np.arange(genes.size), positions)
    return X.take(kept, axis=1), genes.take(kept.tolist())


def named_axis(names: Sequence[Any], key: str = HEADER) -> Axis:
    axis = Axis(len(names), key=key)
    axis.add(key, names)
    return axis


@dataclass
class RawTable:
    """A file's content, before ids, classes and features are told apart.

    Attributes
    ----------
    values : ndarray of shape (rows.size, columns.size)
        NaN wherever there is no number.
    cells : Cells or None
        The text that the values were parsed from, in formats that store text.
    orientation : str or None
        Set by formats that lay down what their rows and columns are. Their features are taken
        at their word, where a free-form table's are searched for annotation.
    evident_orientation : str or None
        What the layout of a free-form table shows, as blocks of columns do.
    usual_orientation : str or None
        The format's custom, for when nothing else shows it.
    annotation_rows, annotation_columns : sequence of int
        Those that the format declares to be no measurements.
    unread_columns : set of int
        Those of them that are not even kept as fields.
    label : str or None
        The field that holds the classes by the format's convention.
    declares_classes : bool
        Whether classes come from a list in the file, so that `a` and `A` are two of them.
    hints : set of str
        What the file calls its values and its missing cells, such as `counts` or `Undetermined`.
    sheets : list of Axis
        Other tables in the file, which may describe the samples.
    """

    format: str
    values: np.ndarray
    rows: Axis
    columns: Axis
    cells: Cells | None = None
    orientation: Orientation | None = None
    evident_orientation: Orientation | None = None
    usual_orientation: Orientation | None = None
    annotation_rows: Sequence[int] = ()
    annotation_columns: Sequence[int] = ()
    unread_columns: set[int] = field(default_factory=set)
    label: str | None = None
    declares_classes: bool = False
    hints: set[str] = field(default_factory=set)
    sheets: list[Axis] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def text_table(format: str, header: Sequence[str], cells: Cells, **facts: Any) -> RawTable:
    """The table of a format that stores its numbers as text."""
    return RawTable(format, cells.values, Axis(len(cells.rows)), named_axis(header), cells, **facts)
