"""WEKA's ARFF, dense and sparse.

SciPy's reader refuses sparse files and string attributes, and liac-arff repeated names.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cgpfc_cli.data.cells import GAP, Cells, Row, is_number
from cgpfc_cli.data.limits import check_shape
from cgpfc_cli.data.names import as_text, listing
from cgpfc_cli.data.readers.source import lines_of
from cgpfc_cli.data.table import RawTable, text_table
from cgpfc_cli.data.vocabulary import CLASS, says
from cgpfc_cli.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(\S.*)", re.I)
_CODE = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_ITEM = re.compile(rf"(?:^|,)((?:\s*+(?:\d++\s++)?(?:{_QUOTED}))?[^,]*+)")
_WEIGHT = re.compile(r"(?:,|(?<=\}))\s*\{\s*([\d.]+(?:e-?\d+)?)\s*\}$", re.I)
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}


class _Attribute(NamedTuple):
    name: str
    is_numeric: bool
    choices: list[str]


def read_arff(text: str) -> RawTable:
    check_shape(text.count("\n"), 1)
    lines = _statements(text)
    attributes = _header(lines)
    data = list(lines)
    if not data or not attributes:
        raise InputError("An ARFF file needs @attribute lines, then @data and a row a sample.")
    check_shape(len(data), len(attributes))
    # A sparse row omits zeros, and a nominal attribute's first value.
    zeros = [attribute.choices[0] if attribute.choices else "0" for attribute in attributes]
    rows = [Row(number, GAP.join(_values(number, line, zeros))) for number, line in data]
    cells = Cells(rows, len(attributes))

    names = [attribute.name for attribute in attributes]
    # Nominal attributes with numeric values, such as {0, 1}, serve as features.
    aside = [j for j, attribute in enumerate(attributes) if not attribute.is_numeric]
    label = _class_attribute(attributes)
    if label is not None:
        aside.append(label)
        _check_declared(attributes[label], rows, cells.columns([label])[0])
    return text_table(
        "ARFF",
        names,
        cells,
        orientation="samples-in-rows",
        annotation_columns=aside,
        label=None if label is None else names[label],
        declares_classes=True,
    )


def _class_attribute(attributes: list[_Attribute]) -> int | None:
    """The one named class; else the last if it is nominal; else a nominal one such as `label`."""
    ranked = [j for j, attribute in enumerate(attributes) if attribute.name.lower() == "class"]
    last = len(attributes) - 1
    ranked += [
        j
        for j, attribute in reversed(list(enumerate(attributes)))
        if attribute.choices and (j == last or says(attribute.name, CLASS))
    ]
    return ranked[0] if ranked else None


def _statements(text: str) -> Iterator[tuple[int, str]]:
    for number, line in lines_of(text):
        if "%" in line and (code := _CODE.match(line)):
            line = code[0]
        if line := line.strip():
            yield number, line


def _header(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes = []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if line.lower().startswith("@relation"):
            continue
        declared = _ATTRIBUTE.fullmatch(line)
        kind = declared[2].lower() if declared else ""
        while declared and kind.startswith("{") and "}" not in kind and (more := next(lines, None)):
            line += more[1]
            declared, kind = _ATTRIBUTE.fullmatch(line), kind + more[1]
        if not declared or not kind.startswith(("{", "numeric", "real", "int", "string", "date")):
            raise InputError(
                f"Line {number}: {listing([line])} is not @data, nor an @attribute that is "
                "numeric, nominal, string or date. A name with spaces needs quotes."
            )
        choices = list(map(_unquoted, _items(declared[2].strip("{}")))) if kind[0] == "{" else []
        is_numeric = all(map(is_number, choices)) and not kind.startswith(("string", "date"))
        attributes.append(_Attribute(as_text(_unquoted(declared[1])), is_numeric, choices))
    return attributes


def _items(text: str) -> list[str]:
    if "'" in text or '"' in text:
        return _ITEM.findall(text)
    return text.split(",") if "," in text else text.split() or [""]


def _unquoted(item: str) -> str:
    item = item.strip()
    if len(item) > 1 and item[0] == item[-1] and item[0] in "'\"":
        return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), item[1:-1])
    return item


def _values(number: int, line: str, zeros: list[str]) -> list[str]:
    if line.endswith("}") and (weight := _WEIGHT.search(line)):
        if not re.fullmatch(r"1(\.0*)?", weight[1]):
            raise InputError(
                f"Line {number} gives its sample the weight {weight[1]}, and instance weights are "
                "not supported. Remove them to count every sample once."
            )
        line = line[: weight.start()]
    if not line.startswith("{"):
        return list(map(_unquoted, _items(line))) if re.search("['\"]", line) else _items(line)
    values = zeros.copy()
    for item in _ITEM.findall(line.removeprefix("{").removesuffix("}")):
        entry = re.fullmatch(r"\s*(?:(\d{1,9})\s+(\S.*))?", item)
        if not entry or not line.endswith("}") or int(entry[1] or 0) >= len(values):
            raise InputError(
                f"Line {number}, at {listing([item])}: a sparse row is {{index value, ...}}, "
                f"with indices from 0 to {len(values) - 1}."
            )
        if entry[1]:
            values[int(entry[1])] = _unquoted(entry[2])
    return values


def _check_declared(label: _Attribute, rows: list[Row], values: list[str]) -> None:
    """An undeclared class is most often what is left of one in a cut-off file."""
    allowed = {"?", *(choice.strip() for choice in label.choices)}
    for row, value in zip(rows, values, strict=True):
        if label.choices and value.strip() not in allowed:
            raise InputError(
                f"Line {row.line}: {listing([value])} is not among the values declared for "
                f"{label.name!r}: {listing(label.choices)}. Correct one or the other."
            )
