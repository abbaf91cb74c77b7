"""Tables as LaTeX. They need only the booktabs package."""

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
_ROWS_A_PAGE, _NARROWEST_TEXT = 42, 24
_SIZES = ((75, r"\small"), (100, r"\footnotesize"), (125, r"\scriptsize"))  # by characters a line


def latex_table(table: Table) -> str:
    """One float, or several if the rows would not fit a page."""
    caption = _escaped(re.sub(r"^Table \d+\. ", "", table.title))  # LaTeX numbers it
    floats = []
    for start in range(0, max(len(table.rows), 1), _ROWS_A_PAGE):
        page = replace(table, rows=table.rows[start : start + _ROWS_A_PAGE])
        heading = rf"\caption{{{caption}}}\label{{tab:{table.name}}}"
        floats.append(_float(page, rf"\caption{{{caption}, continued}}" if start else heading))
    return "".join(floats)


def _float(table: Table, caption: str) -> str:
    size, alignment = _layout(table)
    are_numbers, mark_widths = [side == "r" for side in alignment], table.widths("mark")
    lines = [
        r"\begin{table}[htbp]",
        rf"\centering{size}\setlength{{\tabcolsep}}{{2.5pt}}",
        caption,
        rf"\begin{{tabular}}{{{''.join(alignment)}}}",
        r"\toprule",
        *_group_lines(table),
        _line([_escaped(title) for _, title in table.header]),
    ]
    for block in table.blocks():
        lines.append(r"\midrule")
        lines += [_line(list(map(_cell, row, are_numbers, mark_widths))) for row in block]
    lines += [
        r"\bottomrule",
        r"\end{tabular}",
        rf"\par\smallskip\parbox{{\linewidth}}{{{_escaped(table.note)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _layout(table: Table) -> tuple[str, list[str]]:
    """The size of type, and each column's alignment. Long text wraps in the room that is left."""
    columns = zip((title for _, title in table.header), *table.cells(), strict=True)
    widths = [max(len(str(entry)) for entry in column) + 1 for column in columns]
    texts = table.text_widths()
    long = [width for width in texts if width > _NARROWEST_TEXT]
    fixed = sum(w for w, text in zip(widths, texts, strict=True) if text <= _NARROWEST_TEXT)
    least = fixed + _NARROWEST_TEXT * len(long)
    limit, size = next((pair for pair in _SIZES if least <= pair[0]), (least, r"\tiny"))
    alignment = ["l" if width else "r" for width in texts]
    if sum(widths) > limit:
        share = (limit - fixed) / limit / max(len(long), 1) - 0.02  # less the space between columns
        wrapped = rf"p{{{share:.2f}\linewidth}}"
        alignment = [
            wrapped if t > _NARROWEST_TEXT else a for t, a in zip(texts, alignment, strict=True)
        ]
    return size, alignment


def _group_lines(table: Table) -> Iterator[str]:
    if spans := table.spans():
        yield _line([rf"\multicolumn{{{n}}}{{c}}{{{_escaped(group)}}}" for group, n in spans])
    start = 1
    for group, n in spans:
        if group:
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
    return joined.replace("-", "$-$") if is_number else joined


def _escaped(text: str) -> str:
    """A character that pdfLaTeX cannot set becomes its code point, as in U+4E2D."""
    spelled = "".join(
        _SPELLINGS.get(c, c if c in _TYPESETTABLE else f"U+{ord(c):04X}") for c in printable(text)
    )
    return spelled.replace("--", "-{}-{}")
