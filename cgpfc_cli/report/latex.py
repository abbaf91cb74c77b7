"""Tables as LaTeX. They need booktabs, and with graphicx a wide one shrinks to fit."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from string import printable as ascii_characters

from cgpfc_cli.report.document import Cell, Table, printable

_SPELLINGS = {c: f"\\{c}" for c in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after \\ or a rule, [ and ( would open an argument, and * would be a flag
    "(": "{(}",
    "*": "{*}",
    "`": r"\textasciigrave{}",
    "±": r"$\pm$",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
}
_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿğş"
_TYPESETTABLE = set(ascii_characters + _ACCENTED + _ACCENTED.upper() + "ß")
_LINES_A_PAGE, _LINE, _NARROWEST_TEXT = 40, 72, 24  # the last two in characters
_FITTED = (
    r"\providecommand{\resizebox}[3]{#3}"
    r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
)


def latex_table(table: Table) -> str:
    """One float, or several if the rows would not fit a page."""
    caption = _escaped(re.sub(r"^Table \d+\. ", "", table.title))  # LaTeX numbers it
    n_rows, wrap = max(len(table.rows), 1), _wrap(table)
    lines = sum(max(len(cell.text) for cell in row) // wrap + 1 for row in table.cells())
    rules, note_lines = len(list(table.blocks())), min(len(table.note) // _LINE, _LINES_A_PAGE / 2)
    n_pages = math.ceil((1 + lines + rules / 2) / (_LINES_A_PAGE - note_lines))
    floats, step = [], math.ceil(n_rows / n_pages)
    for start in range(0, n_rows, step):
        page = replace(table, rows=table.rows[start : start + step])
        heading = rf"\caption{{{caption}}}\label{{tab:{table.name}}}"
        floats.append(_float(page, rf"\caption{{{caption}, continued}}" if start else heading))
    return "".join(floats)


def _float(table: Table, caption: str) -> str:
    wrap = _wrap(table)
    alignment = [
        f"p{{{wrap / 2:g}em}}" if width > wrap else "l" if width else "r"
        for width in table.text_widths()
    ]
    are_numbers, mark_widths = [side == "r" for side in alignment], table.widths("mark")
    lines = [
        r"\begin{table}[htbp]",
        r"\centering\small\setlength{\tabcolsep}{4pt}",
        caption + r"\smallskip",
        _FITTED,
        rf"\begin{{tabular}}{{{''.join(alignment)}}}",
        r"\toprule",
        *_heading_lines(table),
        _line([_escaped(title) for _, title in table.header]),
    ]
    for block in table.blocks():
        lines.append(r"\midrule")
        lines += [_line(list(map(_cell, row, are_numbers, mark_widths))) for row in block]
    lines += [
        r"\bottomrule",
        r"\end{tabular}}",
        rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {_escaped(table.note)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _wrap(table: Table) -> int:
    """The characters that each column of long text has, in the room that the others leave."""
    is_long = [width > _NARROWEST_TEXT for width in table.text_widths()]
    taken = sum(w + 2 for w, long in zip(table.widths("text"), is_long, strict=True) if not long)
    return max((_LINE - taken) // max(sum(is_long), 1), _NARROWEST_TEXT)


def _heading_lines(table: Table) -> Iterator[str]:
    if spans := table.spans():
        yield _line([rf"\multicolumn{{{n}}}{{c}}{{{_escaped(heading)}}}" for heading, n in spans])
    start = 1
    for heading, n in spans:
        if heading:
            yield rf"\cmidrule(lr){{{start}-{start + n - 1}}}"
        start += n


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cell(cell: Cell, is_number: bool, mark_width: int) -> str:
    text = _escaped(cell.text)
    parts = [rf"\textbf{{{text}}}" if cell.strong else text, _escaped(cell.detail)]
    if mark_width:  # a box of one width keeps the digits in line
        parts.append(rf"\makebox[{0.7 * mark_width:.1f}em][l]{{{_escaped(cell.mark)}}}")
    joined = " ".join(filter(None, parts))
    if len(cell.text) > _NARROWEST_TEXT:  # justified, a narrow column would have gaping lines
        return r"\setlength{\rightskip}{\fill}" + joined
    return joined.replace("-", "$-$") if is_number else joined


def _escaped(text: str) -> str:
    """A character that pdfLaTeX cannot set becomes its code point, as in U+4E2D."""
    spelled = "".join(
        _SPELLINGS.get(c, c if c in _TYPESETTABLE else f"U+{ord(c):04X}") for c in printable(text)
    )
    return spelled.replace("--", "-{}-{}")
