"""An order of the samples that owes nothing to the file's."""

import hashlib
from dataclasses import replace

import numpy as np
import pandas as pd

from cgpfc_cli.data.dataset import Dataset


def in_value_order(data: Dataset) -> Dataset:
    """Folds and shuffles go by position, so this frees them from the order and names of samples."""
    X = data.X.to_numpy()
    # Sorting a sample's values makes its key the same in any order of the genes.
    keys = [hashlib.sha256(np.sort(row[~np.isnan(row)]) + 0.0).hexdigest() for row in X]
    classes = np.zeros(len(X)) if data.y is None else data.y.to_numpy(str)
    order = np.lexsort((data.X.index.to_numpy(str), classes, np.array(keys)))
    return replace(
        data,
        # In C order, which experiments can use without a copy.
        X=pd.DataFrame(
            np.ascontiguousarray(X[order]), data.X.index[order], data.X.columns, copy=False
        ),
        y=None if data.y is None else data.y.iloc[order],
        groups=None if data.groups is None else data.groups.iloc[order],
        fields=data.fields.iloc[order] if len(data.fields) else data.fields,
    )
