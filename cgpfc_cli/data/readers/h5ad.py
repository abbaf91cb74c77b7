"""AnnData's h5ad, in the layouts of all its versions.

Read with h5py: anndata itself would hold pandas back a major version.
"""

from io import BytesIO
from typing import Any

import numpy as np

from cgpfc_cli.data.limits import check_cells, check_shape
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.readers.objects import choose_matrix, dense
from cgpfc_cli.data.table import Axis, Table
from cgpfc_cli.errors import InputError


def read_h5ad(content: bytes, options: ReadOptions) -> Table:
    import h5py

    with h5py.File(BytesIO(content)) as file:
        if "obs" not in file or "var" not in file:
            raise InputError("This HDF5 file is no h5ad: it lacks obs or var. Save it as h5ad.")
        places = {"X": ("X", "var")}
        places |= {layer: (f"layers/{layer}", "var") for layer in file.get("layers", ())}
        places |= {"raw": ("raw/X", "raw/var") if "raw" in file else ("raw.X", "raw.var")}
        sizes = {name: int(name == "X") for name, (path, _) in places.items() if path in file}
        notes: list[str] = []
        matrix, var = places[choose_matrix(sizes, options.sheet, notes)]
        values = _matrix(file[matrix])
        rows, columns = _frame(file, "obs"), _frame(file, var)
    if values.shape != (rows.size, columns.size):
        raise InputError("The matrix does not have the lengths of obs and var. Save it again.")
    return Table(
        "h5ad",
        values,
        rows,
        columns,
        orientation="samples-in-rows",
        declares_classes=True,
        notes=notes,
    )


def _read(dataset: Any) -> np.ndarray:
    check_cells(dataset.size)
    return dataset[()]


def _matrix(node: Any) -> np.ndarray:
    if hasattr(node, "dtype"):
        check_shape(*node.shape)
        return dense(_read(node))
    from scipy.sparse import csc_array, csr_array

    shape = tuple(node.attrs.get("shape", node.attrs.get("h5sparse_shape")))
    check_shape(*shape)
    layout = str(node.attrs.get("encoding-type", node.attrs.get("h5sparse_format")))
    parts = tuple(_read(node[part]) for part in ("data", "indices", "indptr"))
    return dense((csr_array if "csr" in layout else csc_array)(parts, shape=shape))


def _frame(file: Any, path: str) -> Axis:
    node = file[path]
    if hasattr(node, "dtype"):  # Before 0.7: one record array, its categories kept under uns.
        records = _read(node)
        columns = {
            name: _decoded(records[name], file.get(f"uns/{name}_categories"))
            for name in records.dtype.names or ()
        }
    else:
        names = [node.attrs["_index"], *node.attrs.get("column-order", ())]
        columns = {name: _column(file, node[name]) for name in names}
    axis = Axis(len(next(iter(columns.values()))))
    stored = [axis.add(name, values) for name, values in columns.items()]
    axis.key = stored[0]
    return axis


def _column(file: Any, node: Any) -> np.ndarray:
    if hasattr(node, "dtype"):  # In 0.7, codes refer to their categories.
        reference = node.attrs.get("categories")
        return _decoded(_read(node), file[reference] if reference else None)
    if "codes" in node:
        return _decoded(_read(node["codes"]), node["categories"])
    return np.where(_read(node["mask"]), np.array(None), _read(node["values"]))


def _decoded(codes: np.ndarray, categories: Any) -> np.ndarray:
    if categories is None:
        return codes
    # The code of a missing value is -1.
    return np.array([*_column(categories.file, categories), None], object)[codes]
