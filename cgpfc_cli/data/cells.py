"""Cells of text to numbers, keeping the text for ids, classes and messages."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cgpfc_cli.data.limits import check_shape
from cgpfc_cli.errors import InputError

# A row is held as one string, its cells joined by GAP: a string a cell would take 8x the memory.
GAP = "\0"

# The kinds of cell. MALFORMED is meant as a number but is none, such as "<0.1" or "12%".
NUMBER, BLANK, MISSING, MALFORMED, TEXT = range(5)

_MISSING = re.compile(
    r"na|n/a|n\.a\.|<na>|null|none|missing|undetermined|filtered|[?.]|--?|#n/a|#[a-z/0]+[!?]"
    r"|\[not (available|applicable|evaluated)]",
    re.I,
)
_MALFORMED = re.compile(r"[(<>~≤≥=$€£\s]*[-+]?\d[\d.,\s]*[)%*-]?")
_DATE = re.compile(r"\d{1,2}\.\d{1,2}\.\d{2,4}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[,'\s]\d{3})+(?:\.\d*)?")
_EITHER_MARK = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_POINT_NUMBER = re.compile(r"[-+]?(?:\d*\.\d+(?:[eE][-+]?\d+)?|\d+[\d,'\s]*,\d{3}(?:\.\d+)?)")
_SWAP_MARKS = str.maketrans(",.", ".,")
_ENOUGH_VOTES = 200


class Row(NamedTuple):
    line: int
    text: str

    @property
    def cells(self) -> list[str]:
        return self.text.split(GAP)

    @property
    def length(self) -> int:
        return self.text.count(GAP) + 1

    @property
    def extent(self) -> int:
        """The length without the empty cells at the end."""
        kept = self.text.rstrip(GAP + " \t")
        return kept.count(GAP) + 1 if kept else 0

    def fitted(self, width: int) -> "Row":
        """Padded or cut to `width` cells."""
        spare = self.length - width
        text = self.text.rsplit(GAP, spare)[0] if spare > 0 else self.text + GAP * -spare
        return Row(self.line, text)


class Cells:
    """Rows of equal length, parsed: `values` has the numbers and `kinds` says what each cell is."""

    def __init__(self, rows: list[Row], width: int, decimal: str = ".") -> None:
        check_shape(len(rows), width)
        self.rows = rows
        self.values = np.empty((len(rows), width))
        self.kinds = np.zeros((len(rows), width), np.int8)
        for row, values, kinds in zip(rows, self.values, self.kinds, strict=True):
            if row.length < width or (row.length > width and row.extent > width):
                raise InputError(
                    f"Line {row.line} has {row.length} cells where the header has {width}. Look "
                    "there for a cut-off line, or for a separator in a cell that has no quotes."
                )
            _parse(row.fitted(width).text, decimal, values, kinds)

    def columns(self, positions: Sequence[int]) -> list[list[str]]:
        return columns_of(self.rows, positions)


def columns_of(rows: Sequence[Row], positions: Sequence[int]) -> list[list[str]]:
    columns: list[list[str]] = [[] for _ in positions]
    last = max(positions, default=-1)
    for row in rows:
        cells = row.text.split(GAP, last + 1)
        for column, position in zip(columns, positions, strict=True):
            column.append(cells[position])
    return columns


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return _classify(cell.replace(",", "."))[1] == NUMBER and "_" not in cell


def decimal_mark(rows: Iterable[Row], point_is_usual: bool) -> str:
    """The mark that most numbers show. `1,234` shows none, as the comma may group thousands."""
    votes: Counter[str] = Counter()
    doubtful = None
    for row in rows:
        for cell in map(str.strip, row.cells):
            if "," not in cell and "." not in cell:
                continue
            if _EITHER_MARK.fullmatch(cell):
                if "," in cell or not point_is_usual:
                    doubtful = doubtful or (row.line, cell)
                else:
                    votes["."] += 1
            elif _POINT_NUMBER.fullmatch(re.sub(r"(?<=\d)['\s](?=\d)", "", cell)):
                votes["."] += 1
            elif _POINT_NUMBER.fullmatch(re.sub(r"['\s]", "", cell).translate(_SWAP_MARKS)):
                votes[","] += 1
            if votes.total() > _ENOUGH_VOTES:
                return max(".,", key=votes.__getitem__)
    if doubtful and not votes:
        raise InputError(
            f"Line {doubtful[0]}: {doubtful[1]!r} could be a fraction or a number in the "
            "thousands. Give the decimal mark with --decimal . or --decimal ,"
        )
    return max(".,", key=votes.__getitem__)


def _parse(text: str, decimal: str, values: np.ndarray, kinds: np.ndarray) -> None:
    if decimal == ",":
        text = text.translate(_SWAP_MARKS)
    cells = text.replace("_", "x").split(GAP)  # float() would read the id 1_2 as twelve
    numbers: list[float] = []
    remaining = map(float, cells)
    # Plain numbers convert at C speed. Any other cell interrupts `extend`, which then resumes.
    while len(numbers) < len(cells):
        try:
            numbers.extend(remaining)
        except ValueError:
            number, kinds[len(numbers)] = _classify(cells[len(numbers)])
            numbers.append(number)
    values[:] = numbers


@lru_cache(maxsize=1024)
def _classify(cell: str) -> tuple[float, int]:
    cell = cell.strip().replace("\N{MINUS SIGN}", "-").replace("\N{FULLWIDTH FULL STOP}", ".")
    if _GROUPED.fullmatch(cell):
        cell = re.sub(r"[,'\s]", "", cell)
    try:
        return float(cell), NUMBER
    except ValueError:
        if not cell:
            return np.nan, BLANK
        if _MISSING.fullmatch(cell):
            return np.nan, MISSING
        is_malformed = _MALFORMED.fullmatch(cell) and not _DATE.fullmatch(cell.replace(",", "."))
        return np.nan, MALFORMED if is_malformed else TEXT
