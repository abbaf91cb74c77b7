"""Excel workbooks."""

import re
from contextlib import suppress
from io import BytesIO
from typing import Any
from zipfile import ZipFile, is_zipfile

from cgpfc_cli.data.cells import GAP, Row, decimal_mark, is_number
from cgpfc_cli.data.limits import check_bytes, check_shape
from cgpfc_cli.data.names import as_text
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.readers.grid import grid_sheet, grid_table
from cgpfc_cli.data.readers.objects import choose_matrix
from cgpfc_cli.data.table import Axis, RawTable
from cgpfc_cli.errors import InputError

Worksheet = list[list[Any]]


def read_workbook(content: bytes, options: ReadOptions) -> RawTable:
    worksheets = _worksheets(content, options.sheet)
    notes: list[str] = []
    sizes = {name: _numbers_in(cells) for name, cells in worksheets.items()}
    cells = worksheets.pop(choose_matrix(sizes, options.sheet, notes))
    # Only numbers that were typed as text have a decimal mark.
    typed = (
        Row(line, GAP.join(cell for cell in row if isinstance(cell, str)))
        for line, row in enumerate(cells, 1)
    )
    decimal = options.decimal or decimal_mark(typed, point_is_usual=True)
    table = grid_table("Excel", _rows(cells, decimal), decimal, options)
    table.notes += notes
    table.sheets = _sheets(worksheets)
    return table


def read_workbook_sheets(content: bytes) -> list[Axis]:
    if sheets := _sheets(_worksheets(content, None)):
        return sheets
    raise InputError("No worksheet holds a table, with a header and a row for each sample.")


def _sheets(worksheets: dict[str, Worksheet]) -> list[Axis]:
    sheets = []
    for cells in worksheets.values():
        with suppress(InputError):  # A worksheet of remarks is no table, and no fault.
            sheets.append(grid_sheet(_rows(cells, ".")))
    return sheets


def _worksheets(content: bytes, wanted: str | None) -> dict[str, Worksheet]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if is_zipfile(BytesIO(content)):
        _check_size(ZipFile(BytesIO(content)))
    workbook = CalamineWorkbook.from_filelike(BytesIO(content))
    worksheets = {}
    for entry in workbook.sheets_metadata:
        is_shown = entry.visible == SheetVisibleEnum.Visible or entry.name == wanted
        if entry.typ == SheetTypeEnum.WorkSheet and is_shown:
            worksheet = workbook.get_sheet_by_name(entry.name)
            cells = worksheets[entry.name] = worksheet.to_python(skip_empty_area=False)
            # A class in cells merged down a column belongs to each of those rows.
            for (top, left), (bottom, _) in worksheet.merged_cell_ranges or ():
                for row in cells[top + 1 : bottom + 1]:
                    row[left : left + 1] = cells[top][left : left + 1]
    return worksheets


def _check_size(archive: ZipFile) -> None:
    """The reader fills the whole rectangle up to the furthest cell, however few cells there are."""
    if not any(name.startswith("xl/") for name in archive.namelist()):
        raise InputError("This is a zip archive but no Excel workbook. Unpack it, or save as xlsx.")
    check_bytes(sum(member.file_size for member in archive.infolist()))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/") and name.endswith(".xml"):
            xml = archive.read(name)
            letters = max(set(re.findall(rb' r="([A-Z]+)\d', xml)) or [b"A"], key=_column_number)
            last_row = max(map(int, re.findall(rb' r="(\d+)"', xml)), default=0)
            check_shape(last_row, _column_number(letters))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(letters)))


def _numbers_in(cells: Worksheet) -> int:
    """An estimate, from some of the rows."""
    step = len(cells) // 50 + 1
    return step * sum(
        is_number(cell) if isinstance(cell, str) else isinstance(cell, int | float)
        for row in cells[::step]
        for cell in row
    )


def _rows(cells: Worksheet, decimal: str) -> list[Row]:
    def written(cell: Any) -> str:
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0").replace(".", decimal)
        return as_text(cell)

    rows = (Row(line, GAP.join(map(written, row))) for line, row in enumerate(cells, 1))
    return [row for row in rows if row.extent]
