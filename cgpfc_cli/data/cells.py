"""Cells of text to numbers, keeping the text for ids, classes and messages."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from cgpfc_cli.data.limits import check_shape
from cgpfc_cli.data.plain_numbers import parse_plain
from cgpfc_cli.errors import InputError
from cgpfc_cli.matrices import blocks

# A row is held as one string, its cells joined by GAP: a string a cell would take 8x the memory.
GAP = "\0"

# The kinds of cell. MALFORMED is meant as a number but is none, such as "<0.1" or "12%".
NUMBER, BLANK, MISSING, MALFORMED, TEXT = range(5)

_MISSING = re.compile(
    r"na|n/a|n\.a\.|<na>|null|none|missing|undetermined|filtered|[?.]|--?|#n/a|#[a-z/0]+[!?]"
    r"|\[not (available|applicable|evaluated)]",
    re.I,
)
# Text at a glance, as most ids are. float() would read the id 1_2 as twelve.
_NAME = re.compile(rf"(?!(?:{_MISSING.pattern}|nan|inf|infinity)\s*$)[a-z]|.*_", re.I)
_MALFORMED = re.compile(r"[(<>~≤≥=$€£\s]*[-+]?\d[\d.,\s]*[)%*-]?")
_DATE = re.compile(r"\d{1,2}\.\d{1,2}\.\d{2,4}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[,'\s]\d{3})+(?:\.\d*)?")
_EITHER_MARK = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_POINT_NUMBER = re.compile(r"[-+]?(?:\d*\.\d+(?:[eE][-+]?\d+)?|\d+[\d,'\s]*,\d{3}(?:\.\d+)?)")
_SWAP_MARKS = str.maketrans(",.", ".,")
_ENOUGH_VOTES = 200
_FEW_CELLS = 20
_PIECE = 600_000  # characters


class Row:
    """`length` counts its cells, and `extent` those before the empty ones at the end."""

    __slots__ = ("extent", "length", "line", "text")

    def __init__(self, line: int, text: str) -> None:
        self.line, self.text = line, text
        self.length = text.count(GAP) + 1
        filled = len(text.rstrip(GAP + " \t"))
        self.extent = self.length - text.count(GAP, filled) if filled else 0

    @property
    def cells(self) -> list[str]:
        return self.text.split(GAP)

    def fitted(self, width: int) -> "Row":
        """Padded or cut to `width` cells."""
        if not (spare := self.length - width):
            return self
        text = self.text.rsplit(GAP, spare)[0] if spare > 0 else self.text + GAP * -spare
        return Row(self.line, text)


class Cells:
    """Rows of equal length, parsed: `values` has the numbers and `kinds` says what each cell is."""

    def __init__(self, rows: list[Row], width: int, decimal: str = ".") -> None:
        check_shape(len(rows), width)
        for row in rows:
            if row.length < width or row.extent > width:
                raise InputError(
                    f"Line {row.line} has {row.length} cells where the header has {width}. Look "
                    "there for a cut-off line, or for a separator in a cell that has no quotes."
                )
        self.rows = rows
        self.values = np.empty((len(rows), width))
        self.kinds = np.zeros((len(rows), width), np.int8)
        values, kinds, done = self.values.ravel(), self.kinds.ravel(), 0
        for piece in _pieces(rows, width):
            done += _parse(piece, decimal, values[done:], kinds[done:])

    def columns(self, positions: Sequence[int]) -> list[list[str]]:
        return columns_of(self.rows, self.values.shape[1], positions)


def columns_of(rows: list[Row], width: int, positions: Sequence[int]) -> list[list[str]]:
    columns: list[list[str]] = [[] for _ in positions]
    # Columns of text mostly lie at the edges, and then what lies between is not split.
    head = max((j + 1 for j in positions if j < width / 2), default=0)
    tail = max((width - j for j in positions if j >= width / 2), default=0)
    step = width if width - head - tail < _FEW_CELLS else head + tail
    for some in blocks(len(rows), width):
        if step == width:
            cells = _joined(rows[some], width).split(GAP)
        else:
            cells = []
            for text in (row.fitted(width).text for row in rows[some]):
                cells += text.split(GAP, head)[:-1] + text.rsplit(GAP, tail)[1:]
        for column, j in zip(columns, positions, strict=True):
            column += cells[j if j < head else j - width + step :: step]
    return columns


def _joined(rows: list[Row], width: int) -> str:
    return GAP.join([row.text if row.length == width else row.fitted(width).text for row in rows])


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


def _pieces(rows: list[Row], width: int) -> Iterator[str]:
    """The cells, one to a line, in pieces that stay in the processor's cache."""
    for some in blocks(len(rows), width):
        text, start = _joined(rows[some], width) + GAP, 0
        while start < len(text):
            end = text.index(GAP, min(start + _PIECE, len(text) - 1))
            yield text[start:end].replace("\n", " ").replace(GAP, "\n")
            start = end + 1


def _parse(text: str, decimal: str, values: np.ndarray, kinds: np.ndarray) -> int:
    """Fill in the start of `values` and `kinds`, and return the number of cells."""
    if decimal == ",":
        text = text.translate(_SWAP_MARKS)
    is_plain, numbers, others = parse_plain(text)
    values, kinds = values[: len(is_plain)], kinds[: len(is_plain)]
    values[is_plain] = numbers
    codes, distinct = pd.factorize(np.array(others, object))
    numbers, found = _parse_singly(distinct)
    values[~is_plain], kinds[~is_plain] = numbers[codes], found[codes]
    return len(is_plain)


def _parse_singly(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    is_name = np.fromiter(map(bool, map(_NAME.match, cells)), bool, len(cells))
    values, kinds = np.full(len(cells), np.nan), np.where(is_name, TEXT, NUMBER)
    places, rest = np.flatnonzero(~is_name), cells[~is_name].tolist()
    numbers: list[float] = []
    remaining = map(float, rest)
    # Numbers convert at C speed. Any other cell interrupts `extend`, which then resumes.
    while len(numbers) < len(rest):
        try:
            numbers.extend(remaining)
        except ValueError:
            number, kinds[places[len(numbers)]] = _classify(rest[len(numbers)])
            numbers.append(number)
    values[places] = numbers
    return values, kinds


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
