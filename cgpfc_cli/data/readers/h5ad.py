"""AnnData's h5ad, in the layouts of all its versions.

Read with h5py: anndata itself would hold pandas back a major version.
"""

from io import BytesIO
from typing import Any

import numpy as np

from cgpfc_cli.data.limits import check_cells, check_shape
from cgpfc_cli.data.names import as_text
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.readers.objects import choose_matrix, dense
from cgpfc_cli.data.readers.unsupported import unsupported
from cgpfc_cli.data.table import Axis, RawTable
from cgpfc_cli.errors import InputError


def read_h5ad(content: bytes, options: ReadOptions) -> RawTable:
    import h5py

    with h5py.File(BytesIO(content)) as file:
        if "obs" not in file or "var" not in file:
            raise InputError(_other_format(file))
        places = {"X": ("X", "var")}
        places |= {"raw": ("raw/X", "raw/var") if "raw" in file else ("raw.X", "raw.var")}
        places = {name: place for name, place in places.items() if place[0] in file}
        for name, key in _layers(file.get("layers", {})).items():
            places[f"layers/{name}" if name in places else name] = (f"layers/{key}", "var")
        sizes = {name: int(name == "X") for name in places}
        notes: list[str] = []
        chosen = choose_matrix(sizes, options.sheet, notes)
        matrix, var = places[chosen]
        values = _matrix(file[matrix])
        rows, columns = _frame(file, "obs"), _frame(file, var)
    if values.shape != (rows.size, columns.size):
        raise InputError("The matrix does not have the lengths of obs and var. Save it again.")
    return RawTable(
        "h5ad",
        values,
        rows,
        columns,
        orientation="samples-in-rows",
        declares_classes=True,
        hints={chosen},
        notes=notes,
    )


def _other_format(file: Any) -> str:
    if "observation" in file:
        return unsupported("BIOM")
    return unsupported("loom" if "row_attrs" in file else "HDF5 but not h5ad")


def _layers(group: Any) -> dict[str, str]:
    """Each layer's name, and its key. From anndata 0.14 on, the names may be listed apart."""
    if group and group.attrs.get("encoding-version") == "0.2.0":
        return {as_text(name): f"item_{i}" for i, name in enumerate(_read(group["keys"]))}
    return {name: name for name in group}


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
    elif "df:shape" in node.attrs:  # From 0.14 on: numbered columns, the index among them.
        names = [as_text(name) for name in _read(node["columns"])]
        index = node.attrs.get("df:index")
        columns = {
            "_index" if j == index else name: _column(file, node[f"column_{j}"])
            for j, name in enumerate(names)
        }
        columns = {"_index": np.arange(node.attrs["df:shape"][0])} | columns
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
