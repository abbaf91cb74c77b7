"""What a report is made of. All text is plain: each renderer escapes it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING, Literal, NamedTuple, Self

if TYPE_CHECKING:
    from cgpfc_cli.report.figures import Drawing

Outcome = Literal["yes", "partly", "no", "undecided", "note"]
_OUTCOME_LABELS = {
    "yes": "Holds",
    "partly": "Partly",
    "no": "Does not hold",
    "undecided": "Undecided",
    "note": "Finding",
}
_LONGEST_NUMBER = 28  # characters, which allows for a few numbers in one cell


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Notice:
    """A warning that the reader must not miss."""

    text: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Verdict:
    claim: str
    outcome: Outcome
    evidence: str
    wording: str = ""  # in place of the outcome's usual label

    @property
    def label(self) -> str:
        return self.wording or _OUTCOME_LABELS[self.outcome]


@dataclass(frozen=True)
class Figure:
    name: str  # of its file, so never a user's text
    caption: str
    drawing: "Drawing"


class Cell(NamedTuple):
    """A value. In CSV its deviation, interval and mark get columns of their own."""

    text: str = ""
    deviation: str = ""
    interval: tuple[str, str] | None = None
    mark: str = ""
    strong: bool = False

    @property
    def detail(self) -> str:
        if self.interval:
            return "[{}, {}]".format(*self.interval)
        return f"± {self.deviation}" if self.deviation else ""

    def __str__(self) -> str:
        return " ".join(filter(None, [self.text, self.detail, self.mark]))


@dataclass(frozen=True)
class Table:
    """A column's title is text, or (heading, text) to share a heading with its neighbours."""

    name: str  # of its files, so never a user's text
    title: str
    columns: Sequence[Sequence[str]]
    rows: Sequence[Sequence[str | Cell]]
    note: str = ""
    n_labels: int = 1  # leading columns of names; the rest hold numbers or long text
    folded: bool = False  # shown on a click

    @property
    def header(self) -> list[tuple[str, str]]:
        return [("", c) if isinstance(c, str) else (c[0], c[1]) for c in self.columns]

    @property
    def flat_header(self) -> list[str]:
        return [" ".join(filter(None, column)) for column in self.header]

    def spans(self) -> list[tuple[str, int]]:
        """Each run of columns under one heading, and its length. Empty without headings."""
        runs = [(text, len(list(run))) for text, run in groupby(h for h, _ in self.header)]
        return runs if any(text for text, _ in runs) else []

    def cells(self) -> list[list[Cell]]:
        return [[Cell(c) if isinstance(c, str) else c for c in row] for row in self.rows]

    def widths(self, part: str) -> list[int]:
        """The length of each column's longest `text`, `mark` or `detail`."""
        columns = zip([Cell()] * len(self.columns), *self.cells(), strict=True)
        return [max(len(getattr(cell, part)) for cell in column) for column in columns]

    def text_widths(self) -> list[int]:
        """The length of each column's longest text, or 0 where the column holds numbers."""
        return [
            max(width, 1) if at < self.n_labels or width > _LONGEST_NUMBER else 0
            for at, width in enumerate(self.widths("text"))
        ]

    def without_blank_columns(self) -> Self:
        kept = [at for at, width in enumerate(self.widths("text")) if width or at < self.n_labels]
        rows = [[row[at] for at in kept] for row in self.rows]
        return replace(self, columns=[self.columns[at] for at in kept], rows=rows)

    def blocks(self) -> Iterator[list[list[Cell]]]:
        """Runs of rows with the same first label, which only the first row keeps."""
        if self.n_labels < 2:
            yield self.cells()
            return
        for _, run in groupby(self.cells(), lambda row: row[0].text):
            first, *others = run
            yield [first, *([Cell(), *row[1:]] for row in others)]


Block = Heading | Paragraph | Notice | Code | Verdict | Figure | Table


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    blocks: Sequence[Block]
    apart: Sequence[Figure] = ()  # saved but not shown, since they differ between runs

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    @property
    def figures(self) -> list[Figure]:
        return [block for block in self.blocks if isinstance(block, Figure)]


def number(value: float, digits: int = 1, signed: bool = False) -> str:
    """Empty for NaN, and never "-0.0"."""
    return "" if math.isnan(value) else f"{value:{'+' if signed else ''}z.{digits}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(words: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def printable(text: str) -> str:
    """One line, with control characters spelled out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
