"""R's .RData and .rds: matrices, data frames, and lists or S4 objects that hold them.

The file is parsed as data; no R code in it is run.
"""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from cgpfc_cli.data.names import numbered
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.readers.objects import SavedVariables, dense
from cgpfc_cli.data.table import Axis, RawTable, named_axis

_ROW_NAMES = "row names"
_MAX_DEPTH = 6


class _Frame(NamedTuple):
    columns: Mapping[str, Any]
    row_names: Any


class _Categories(NamedTuple):
    values: list[str | None]
    names: Any


def read_r(content: bytes, options: ReadOptions) -> RawTable:
    return _workspace(content).table(options.sheet)


def read_r_sheets(content: bytes) -> list[Axis]:
    variables = _workspace(content)
    return [variables.sheet(path) for path in variables.lists]


def _workspace(content: bytes) -> SavedVariables:
    from rdata.conversion import convert
    from rdata.parser import parse_data

    parsed = parse_data(content, extension=".rda" if content.startswith(b"RD") else ".rds")
    _keep_only_data(parsed.object)
    constructors: Any = {"data.frame": _frame, "factor": _factor}
    value = convert(parsed, constructors, default_encoding=parsed.extra.encoding or "utf-8")
    variables = SavedVariables()
    _collect(variables, "" if isinstance(value, Mapping) else "data", value)
    return variables


def _keep_only_data(root: Any) -> None:
    """Make the parsed tree one that rdata converts whole: code becomes NULL, a promise the value
    that it was saved with, and repeated names are numbered, as it keeps one column of each."""
    from rdata.parser import RObject, RObjectInfo
    from rdata.parser import RObjectType as Kind

    def bare(kind: Kind, value: Any = None) -> RObject:
        return RObject(RObjectInfo(kind, False, False, False, 0, 0), value, None)

    waiting, seen = [root], set()
    while waiting:
        node = waiting.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        if node.info.type is Kind.PROM:
            vars(node).update(vars(node.value[0]))
        kind, parts = node.info.type, []
        if kind in (Kind.CLO, Kind.LANG, Kind.BCODE, Kind.DOT, Kind.EXPR, Kind.EXTPTR):
            vars(node).update(vars(bare(Kind.NILVALUE)))
        elif kind is Kind.ENV:
            # Its own variables only, whether or not they are hashed.
            frame, hashed = node.value.frame, node.value.hash_table
            parts = [frame, *(hashed.value or ())]
            node.value.hash_table = bare(Kind.VEC, parts)
            node.value.frame, node.value.enclosure = bare(Kind.NILVALUE), bare(Kind.EMPTYENV)
        elif kind in (Kind.LIST, Kind.VEC):
            parts = list(node.value)
        if kind is Kind.VEC:
            _number_repeated_names(node.attributes)
        waiting += filter(None, [*parts, node.attributes, node.referenced_object])


def _number_repeated_names(attribute: Any) -> None:
    while attribute and attribute.tag:
        value, following = attribute.value
        if (attribute.tag.referenced_object or attribute.tag).value.value == b"names":
            names = numbered([(name.value or b"").decode("latin-1") for name in value.value])
            for name, unique in zip(value.value, names, strict=True):
                name.value = unique.encode("latin-1")
        attribute = following


def _frame(columns: Mapping[str, Any], attributes: Mapping[str, Any]) -> _Frame:
    names = attributes["row.names"]
    return _Frame(columns or {}, None if np.ma.is_masked(names) else names)


def _factor(codes: Any, attributes: Mapping[str, Any]) -> _Categories:
    levels = [None, *attributes["levels"]]
    # With names, the codes come as an xarray, which has turned NA into NaN.
    positions = np.nan_to_num(np.ma.filled(codes, 0)).astype(int).ravel()
    return _Categories([levels[code] for code in positions], attributes.get("names"))


def _collect(variables: SavedVariables, path: str, value: Any) -> None:
    if path.count("/") > _MAX_DEPTH:  # Environments can contain themselves.
        return
    if isinstance(value, SimpleNamespace):
        value = _from_slots(variables, path, vars(value))
    if isinstance(value, _Frame):
        _add_frame(variables, path, value)
    elif isinstance(value, _Categories):
        variables.add_vector(path, *value)
    elif isinstance(value, Mapping | list):
        for name, member in value.items() if isinstance(value, Mapping) else enumerate(value, 1):
            if name == ".xData" or not str(name).startswith("."):  # A reference class's fields.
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


def _from_slots(variables: SavedVariables, path: str, slots: dict[str, Any]) -> Any:
    """Matrix's matrices, Bioconductor's experiments and data frames; any other object as a list."""
    if {"Dim", "Dimnames"} <= slots.keys():
        if "uplo" not in slots:  # Half of a square matrix, such as one of distances.
            _add_matrix(variables, path, dense(_matrix_of(slots)), *slots["Dimnames"])
        return None
    if {"assays", "colData"} <= slots.keys():
        ranges = slots.get("rowRanges")
        holders = [getattr(ranges, name, None) for name in ("partitioning", "ranges")]
        names = [slots.get("NAMES"), *(getattr(holder, "NAMES", None) for holder in holders)]
        genes = _facts(getattr(ranges, "elementMetadata", slots.get("elementMetadata")))
        for found in names:
            if isinstance(found, np.ndarray):
                genes = Axis(len(found), genes.fields)
                genes.key = genes.add(_ROW_NAMES, found)
        return _add_experiment(variables, path, slots["assays"], genes, _facts(slots["colData"]))
    if {"assayData", "phenoData"} <= slots.keys():
        assays = dict(sorted(slots["assayData"].items(), key=lambda item: item[0] != "exprs"))
        sides = [getattr(slots.get(name), "data", None) for name in ("featureData", "phenoData")]
        return _add_experiment(variables, path, assays, *map(_facts, sides))
    if {"listData", "rownames"} <= slots.keys():
        names = slots["rownames"]
        return _Frame(slots["listData"] or {}, names if isinstance(names, np.ndarray) else None)
    return slots


def _matrix_of(slots: dict[str, Any]) -> Any:
    """Dense, or sparse by column, by row or as triplets. A pattern has no values but 1."""
    from scipy.sparse import coo_array, csc_array, csr_array

    shape = tuple(slots["Dim"])
    places = slots.get("i", slots.get("j"))
    if places is None:
        return slots["x"].reshape(shape, order="F")
    values = dense(slots.get("x", np.ones(len(places)))[None])[0]
    if "p" in slots:
        return (csc_array if "i" in slots else csr_array)((values, places, slots["p"]), shape=shape)
    return coo_array((values, (places, slots["j"])), shape=shape)


def _facts(frame: Any) -> Axis:
    """A data frame's row names and plain columns, as text."""
    if isinstance(frame, SimpleNamespace):
        frame = _from_slots(SavedVariables(), "", vars(frame))
    if not isinstance(frame, _Frame):
        return Axis(0)
    facts = Axis(0) if frame.row_names is None else named_axis(frame.row_names, _ROW_NAMES)
    for name, column in frame.columns.items():
        if isinstance(column, _Categories) or getattr(column, "ndim", 0) == 1:
            facts.add(str(name), getattr(column, "values", column))
    return facts


def _add_experiment(
    variables: SavedVariables, path: str, assays: Any, genes: Axis, samples: Axis
) -> None:
    """The facts go by position, and their names outrank an assay's, which R leaves stale."""
    found = SavedVariables()
    _collect(found, "", assays)
    for place, (name, table) in enumerate(found.matrices.items()):
        for side, facts in ((table.rows, genes), (table.columns, samples)):
            if facts.key and side.key:
                del side.fields[side.key]
            side.fields |= {n: v for n, v in facts.fields.items() if len(v) == side.size}
            side.key = facts.key or side.key
        name = name.rpartition("/")[2]
        table.orientation, table.hints = "genes-in-rows", {name}
        variables.matrices[f"{path}/{name}"] = table
        if place:
            variables.secondary.add(f"{path}/{name}")


def _axis(size: int, names: Any, key: str) -> Axis:
    return Axis(size) if names is None else named_axis(names, key)


def _add_matrix(
    variables: SavedVariables, path: str, values: np.ndarray, rows: Any = None, columns: Any = None
) -> None:
    height, width = values.shape
    values = np.where(np.isnan(values), np.nan, values)  # R's NA is a NaN that sets off warnings.
    sides = _axis(height, rows, _ROW_NAMES), _axis(width, columns, "column names")
    variables.matrices[path] = RawTable("R", values, *sides)


def _add_frame(variables: SavedVariables, path: str, frame: _Frame) -> None:
    numbers: dict[str, Any] = {}
    text: dict[str, Any] = {}
    for name, column in frame.columns.items():
        if isinstance(column, _Categories):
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
    variables.lists[path] = Axis(rows.size, dict(rows.fields), rows.key)
    if numbers:
        values = dense(np.ma.vstack(list(numbers.values())).T)
        _add_matrix(variables, path, values)
        variables.matrices[path].rows = rows
        variables.matrices[path].columns = named_axis(list(numbers))
