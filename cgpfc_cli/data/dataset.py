"""A matrix of samples, their classes, and how both were arrived at."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from cgpfc_cli.data.options import Orientation
from cgpfc_cli.matrices import is_surely_finite

PREVIEW = 5


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """What `load_dataset` returns.

    Attributes
    ----------
    name : str
        The benchmark's name, or the file's name without its extensions.
    X : DataFrame of shape (n_samples, n_features)
        The values as in the file: float64, NaN where missing, never infinite.
        Sample ids and feature names are unique strings.
    y : Series of str, or None
        The class of each sample. The series is named after its column or field.
    groups : Series of str, or None
        Samples with the same value belong in the same fold.
    is_counts : bool
        Whether the values look like raw RNA-seq counts.
    notes : tuple of str
        A sentence on each thing that was decided for the user.
    format : str
        The kind of file.
    orientation : {"samples-in-rows", "genes-in-rows"}
        How the file is laid out; `X` always has samples in rows.
    set_aside : tuple of str
        The columns, rows and fields that are neither features nor the label.
    label_advice : str
        Where `y` is None: why, and the option that settles it.
    fields : DataFrame of str
        What the file and its sheet say about each sample, in the order of `X`.
    descriptions : Series of str, or None
        What the file says about each feature, in the order of `X`.
    missing_is_low : bool
        Whether cells are missing because their values were too low to measure.
    missing_is_high : bool
        The same for qPCR cycle thresholds, where too little to measure is a high number.
    """

    name: str
    X: pd.DataFrame
    y: pd.Series | None = None
    groups: pd.Series | None = None
    is_counts: bool = False
    notes: tuple[str, ...] = ()
    format: str = "table"
    orientation: Orientation = "samples-in-rows"
    set_aside: tuple[str, ...] = ()
    label_advice: str = ""
    fields: pd.DataFrame = field(default_factory=pd.DataFrame)
    descriptions: pd.Series | None = None
    missing_is_low: bool = False
    missing_is_high: bool = False

    def describe(self) -> dict[str, Any]:
        """How the file was understood, in values that JSON can hold."""
        classes = {} if self.y is None else self.y.value_counts().sort_index().to_dict()
        return {
            "name": self.name,
            "format": self.format,
            "orientation": self.orientation,
            "samples": self.X.shape[0],
            "features": self.X.shape[1],
            "label": None if self.y is None else self.y.name,
            "classes": classes,
            "groups": None if self.groups is None else self.groups.nunique(),
            "missing_cells": self._count_missing(),
            "counts": self.is_counts,
            "first_samples": self.X.index[:PREVIEW].tolist(),
            "first_features": self.X.columns[:PREVIEW].tolist(),
            "set_aside": list(self.set_aside),
            "notes": list(self.notes),
        }

    def _count_missing(self) -> int:
        X = self.X.to_numpy()
        return 0 if is_surely_finite(X) else int(np.count_nonzero(np.isnan(X)))

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {self.X.shape[0]} samples x {self.X.shape[1]} features>"
