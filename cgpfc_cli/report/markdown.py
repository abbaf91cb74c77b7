"""Documents as Markdown, and tables for the terminal."""

import re
import textwrap
from collections.abc import Iterator
from html import escape

from tabulate import tabulate

from cgpfc_cli.report.document import (
    Block,
    Cell,
    Code,
    Document,
    Figure,
    Heading,
    Notice,
    Paragraph,
    Table,
    Verdict,
    printable,
)

_SIGNS = {"yes": "✅", "partly": "🟡", "no": "❌", "undecided": "❔", "note": "🔹"}
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_INLINE = re.compile(r"[\\`*_\[\]|$~#<>&]")
_OPENS_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+=])")


def markdown(document: Document) -> str:
    parts = [f"# {_escaped(document.title)}", _paragraph(document.subtitle)]
    parts += [part for block in document.blocks for part in _block(block)]
    return "\n\n".join(filter(None, parts)) + "\n"


def markdown_table(table: Table) -> str:
    return f"**{_escaped(table.title)}**\n\n{_table_body(table)}\n"


def terminal_table(table: Table) -> str:
    has_headings = bool(table.spans())
    header = ["\n".join(map(printable, pair[not has_headings :])) for pair in table.header]
    padding = table.widths("detail"), table.widths("mark")
    rows = [list(map(_padded, row, *padding)) for block in table.blocks() for row in block]
    grid = tabulate(
        rows,
        header,
        colalign=_by_column(table, "left", "right"),
        disable_numparse=True,
        preserve_whitespace=True,
    )
    return "\n\n".join([printable(table.title), grid, textwrap.fill(printable(table.note), 100)])


def _padded(cell: Cell, detail_width: int, mark_width: int) -> str:
    """So that the digits of a column stay in line."""
    parts = [printable(cell.text), cell.detail.ljust(detail_width), cell.mark.ljust(mark_width)]
    return " ".join(filter(None, parts))


def _by_column(table: Table, for_text: str, for_numbers: str) -> list[str]:
    return [for_text if width else for_numbers for width in table.text_widths()]


def _block(block: Block) -> Iterator[str]:
    match block:
        case Heading(text):
            yield f"## {_escaped(text)}"
        case Paragraph(text):
            yield _paragraph(text)
        case Notice(text):
            yield f"> ⚠️ **{_escaped(text)}**"
        case Code(text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            yield "\n".join([f"{fence}text", *map(printable, text.split("\n")), fence])
        case Verdict(claim, outcome, evidence):
            headline = f"{_SIGNS[outcome]} **{_escaped(block.label)}: {_escaped(claim)}**"
            yield f"- {headline}\n  {_paragraph(evidence)}"
        case Figure(name, caption):
            yield f"![{_escaped(caption.partition('. ')[0])}](figures/{name}.svg)"
            yield f"*{_escaped(caption)}*"
        case Table(folded=True):
            yield f"<details><summary>{escape(printable(block.title))}</summary>"
            yield _table_body(block)
            yield "</details>"
        case Table():
            yield markdown_table(block).rstrip()


def _table_body(table: Table) -> str:
    lines = [
        map(_escaped, table.flat_header),
        _by_column(table, ":--", "--:"),
        *(map(_cell, row) for block in table.blocks() for row in block),
    ]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return f"{grid}\n\n{_paragraph(table.note)}".rstrip()


def _cell(cell: Cell) -> str:
    text = _escaped(cell.text)
    shown = f"**{text}**" if cell.strong and text else text
    return " ".join(filter(None, [shown, cell.detail, _escaped(cell.mark)]))


def _paragraph(text: str) -> str:
    return _OPENS_BLOCK.sub(r"\1\\\2", _escaped(text))


def _escaped(text: str) -> str:
    return _INLINE.sub(lambda m: _ENTITIES.get(m[0], f"\\{m[0]}"), printable(text).strip())
