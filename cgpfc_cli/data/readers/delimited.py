"""CSV, TSV and their kin, featureCounts among them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from cgpfc_cli.data.cells import GAP, Row, decimal_mark
from cgpfc_cli.data.limits import check_shape
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.readers.grid import grid_sheet, grid_table
from cgpfc_cli.data.readers.source import lines_of
from cgpfc_cli.data.table import Axis, RawTable
from cgpfc_cli.errors import InputError

_FORMATS = {"\t": "TSV", ";": "CSV", ",": "CSV", "|": "text", " ": "text"}
_FEATURECOUNTS = ["Geneid", "Chr", "Start", "End", "Strand", "Length"]
_LINES_TO_SNIFF = 60


def read_delimited(text: str, options: ReadOptions) -> RawTable:
    separator = _separator(text)
    rows = split_rows(text, separator)
    decimal: str = options.decimal or "."
    if not options.decimal and (separator == ";" or any("," in row.text for row in rows)):
        decimal = decimal_mark(rows, point_is_usual=separator != ";")
    table = grid_table(_FORMATS[separator], rows, decimal, options)
    if (table.columns.names or [])[:6] == _FEATURECOUNTS:
        table.format, table.orientation = "featureCounts", "genes-in-rows"
        table.annotation_columns = range(6)
    return table


def read_delimited_sheet(text: str, wanted: Sequence[str]) -> Axis:
    return grid_sheet(split_rows(text, _separator(text)), wanted)


def split_rows(text: str, separator: str, start: int = 0) -> list[Row]:
    """The rows that hold anything, from the character `start` on."""
    check_shape(text.count("\n"), 1)
    lines = lines_of(text, start)
    # As R and GEO write a row: names in quotes, then numbers. This needs no parser.
    quoted_names = re.compile(rf'(?:"[^"]*+"{re.escape(separator)})++').match
    rows = []
    for number, line in lines:
        if separator == " ":
            line = " ".join(line.split())
        # A quote in a comment or a title need not be closed.
        if '"' not in line or line.startswith(("#", "!Series")):
            joined = line.replace(separator, GAP)
        elif (names := quoted_names(line)) and '"' not in (rest := line[names.end() :]):
            joined = names[0][1:-2].replace(f'"{separator}"', GAP)
            joined += GAP + rest.replace(separator, GAP)
        else:
            joined = GAP.join(_quoted_cells(number, line, lines, separator))
        if (row := Row(number, joined)).extent:
            rows.append(row)
    return rows


def _quoted_cells(
    number: int, line: str, following: Iterator[tuple[int, str]], separator: str
) -> list[str]:
    """A quoted cell may run on over the following lines."""
    record = chain([line.rstrip(" ")], (f" {more}" for _, more in following))
    try:
        return next(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise InputError(
            f"Line {number} has a quote that is unclosed or misplaced ({error}). "
            "Put the whole cell in quotes, and double any quote within it."
        ) from None


def _separator(text: str) -> str:
    """The one that cuts most lines into the same number of cells."""
    content = (line for _, line in lines_of(text) if line.strip() and not line.startswith("#"))
    lines = [re.sub(r'"[^"]*"', "x", line) for line in islice(content, _LINES_TO_SNIFF)]

    def agreement(separator: str) -> float:
        if separator == " ":  # Also found within cells, so it must be far ahead to win.
            counts = Counter(len(line.split()) - 1 for line in lines[:10])
            return counts.most_common(1)[0][1] / 3 if max(counts, default=0) else 0
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0)

    return max(_FORMATS, key=agreement)
