"""Finding the header and the body in free-form rows, from a text file or a worksheet."""

from collections.abc import Sequence
from statistics import median_high

from cgpfc_cli.data.cells import GAP, Cells, Row, columns_of, is_number
from cgpfc_cli.data.limits import check_shape
from cgpfc_cli.data.names import as_text, find_name, listing
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.table import Axis, RawTable, text_table
from cgpfc_cli.data.vocabulary import is_annotation, is_id
from cgpfc_cli.errors import InputError

_ROWS_TO_SNIFF = 200


def grid_table(format: str, rows: list[Row], decimal: str, options: ReadOptions) -> RawTable:
    header, body, skipped = _split(rows)
    notes = []
    if skipped:
        remarks = (" ".join(row.cells).strip() for row in skipped)
        notes.append(f"Skipped as titles or remarks: {listing(remarks, 3)}.")
    if decimal == ",":
        notes.append("Numbers were read with a decimal comma.")
    if _is_data(header, body[0], options):
        notes.append(f"Line {header.line} was read as data: there seems to be no header.")
        cells = Cells([header, *body], header.length, decimal)
        return RawTable(
            format, cells.values, Axis(len(cells.rows)), Axis(header.length), cells, notes=notes
        )
    above = 0
    if lower := _lower_header(header, body):
        header, body, above = _joined_headers(header, body, lower)
    elif _is_above_the_names(header, body[0]):
        header, body[0] = body[0], header
    cells = Cells(body, header.length, decimal)
    return text_table(format, header.cells, cells, annotation_rows=range(above), notes=notes)


def grid_sheet(rows: list[Row], wanted: Sequence[str] = ()) -> Axis:
    """Every column as text. People leave out the empty cells at the end of a row."""
    header, body, _ = _split(_below_titles(rows, wanted))
    check_shape(len(body), header.length)
    for row in body:
        if row.extent > header.length:
            raise InputError(
                f"Line {row.line} has {row.extent} cells where the header has {header.length}. "
                "Look there for a separator in a cell that has no quotes."
            )
    sheet = Axis(len(body))
    columns = columns_of(body, header.length, range(header.length))
    for j, (name, values) in enumerate(zip(header.cells, columns, strict=True), 1):
        sheet.add(as_text(name) or f"column {j}", values)
    return sheet


def _below_titles(rows: list[Row], wanted: Sequence[str]) -> list[Row]:
    """Without the `#` lines above a header, as cBioPortal writes them. The first of these has
    the columns' titles, and a column that is `wanted` by its title keeps it."""
    marked = [i for i, row in enumerate(rows[:-1][:10]) if row.text.startswith("#")]
    start = marked[-1] + 1 if marked else 0
    if not start or not any(map(is_id, rows[start].cells[:2])):
        return rows
    names, titles = rows[start].cells, rows[marked[0]].text.removeprefix("#").split(GAP)
    for name in wanted:
        if not find_name(name, names) and (title := find_name(name, titles[: len(names)])):
            names[titles.index(title)] = title
    return [Row(rows[start].line, GAP.join(names)), *rows[start + 1 :]]


def _split(rows: list[Row]) -> tuple[Row, list[Row], list[Row]]:
    """The header, as wide as the table; the body; and the titles and footnotes around them."""
    rows = _without_comments(rows)
    if len(rows) < 2:
        raise InputError("There is no table here. It needs a header and at least one row below.")
    extents = [row.extent for row in rows[:_ROWS_TO_SNIFF]]
    check_shape(1, max(extents))
    usual = median_high([extent for extent in extents if extent > 1] or [1])
    start = next((i for i, row in enumerate(rows) if _is_full(row, usual)), 0)
    if start and _is_short_header(rows[start - 1], rows[start], usual):
        start -= 1
    end = len(rows)
    while usual > 2 and end > start + 2 and rows[end - 1].extent == 1:
        end -= 1
    header, body = rows[start], rows[start + 1 : end]
    if not body:
        raise InputError(f"There are no rows below the header on line {header.line}.")

    # R's write.table leaves out the cell above the row names.
    widest = max(row.extent for row in body)
    if widest == header.extent + 1 and all(row.length > header.length for row in body[:2]):
        header = Row(header.line, GAP + header.text)
    width = max(header.extent, min(widest, header.length))
    return header.fitted(width), body, rows[:start] + rows[end:]


def _without_comments(rows: list[Row]) -> list[Row]:
    """A row may start with # and still belong to the table, as `#GeneID` and `#CLASS` do."""
    plain = [row for row in rows[:_ROWS_TO_SNIFF] if not row.text.startswith("#")]
    if not plain:
        return [row for row in rows if not row.text.startswith("#")]
    usual = max(2, median_high(row.extent for row in plain))
    lacks_header = _share_of_numbers(plain[0]) >= 0.5 and not _has_names(plain[0])
    return [
        row
        for row in rows
        if not row.text.startswith("#")
        or (row.extent == usual and (lacks_header or not row.text.startswith("# ")))
    ]


def _is_full(row: Row, usual: int) -> bool:
    filled = sum(map(bool, map(str.strip, row.cells)))
    return row.extent >= usual and (filled >= usual - 1 or filled > 0.7 * usual)


def _is_short_header(above: Row, row: Row, usual: int) -> bool:
    """Whether the row above the first full one names the columns, though it has too few cells."""
    if _share_of_numbers(row) >= 0.5 and usual > 2:
        return above.extent > usual / 2 or not _has_names(row)
    return above.length == usual - 1 and row.line == above.line + 1 and not _has_names(row)


def _share_of_numbers(row: Row) -> float:
    cells = [cell for cell in row.text.split(GAP, 200)[:200] if cell.strip()]
    return sum(map(is_number, cells)) / max(1, len(cells))


def _has_names(row: Row) -> bool:
    first, last = row.text.partition(GAP)[0], row.text.rpartition(GAP)[2]
    return not first.strip() or is_annotation(first) or is_annotation(last)


def _is_data(header: Row, first: Row, options: ReadOptions) -> bool:
    """Numbers can be names too: Entrez ids, sample numbers, masses in rising order."""
    if _share_of_numbers(header) < 0.5 or _has_names(header):
        return False
    cells = [cell.strip() for cell in header.cells]
    if options.label in cells:
        return False
    if options.labels and not is_number(cells[0]) and not options.labels.lower().endswith(".cls"):
        return False  # A sample sheet implies that the samples have ids.
    numbers = [cell for cell in cells if is_number(cell)]
    if len(set(numbers)) < 0.9 * len(numbers):
        return True
    below = [cell.strip() for cell in first.cells if is_number(cell)]
    if all(map(str.isdigit, numbers)) and not all(n.lstrip("-").isdigit() for n in below):
        return False
    in_order = sorted(numbers, key=lambda number: (len(number.split(".")[0]), number))
    is_sorted = numbers in (in_order, in_order[::-1])
    return len(numbers) < 6 or len(set(numbers)) < len(numbers) or not is_sorted


def _lower_header(header: Row, body: list[Row]) -> int:
    """The place of a row that names only the columns of gene annotation, below rows that leave
    those columns empty and describe the samples; 0 if there is none."""
    for i, row in enumerate(body[: _ROWS_TO_SNIFF // 4][:-1]):
        if 1 < row.extent < header.length and all(map(str.strip, row.cells[: row.extent])):
            tops = [above.cells[: row.extent] for above in (header, *body[:i])]
            is_free = all(sum(bool(cell.strip()) for cell in top) <= 1 for top in tops)
            return i if is_free and not _share_of_numbers(row) else 0
    return 0


def _joined_headers(header: Row, body: list[Row], lower: int) -> tuple[Row, list[Row], int]:
    """One header, and a body that starts with that many rows about the samples."""
    names = body[lower].cells[: body[lower].extent]

    def named(row: Row, start: list[str]) -> Row:
        return Row(row.line, GAP.join([*start, *row.cells[len(names) :]])).fitted(header.length)

    facts = [row for row in body[:lower] if row.extent > len(names)]
    facts = [named(row, ["".join(row.cells[: len(names)])] * len(names)) for row in facts]
    return named(header, names), facts + body[lower + 1 :], len(facts)


def _is_above_the_names(header: Row, below: Row) -> bool:
    """A row of classes or headings may stand above the real header."""
    if below.length < header.length or _share_of_numbers(below):
        return False
    names = below.cells[: header.length]
    return len(set(header.cells)) <= 0.6 * header.length + 1 < len(set(names))
