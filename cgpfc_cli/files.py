"""Writing files whole or not at all, and CSV whose text stays text in a spreadsheet."""

import re
import reprlib
from io import StringIO
from pathlib import Path

import pandas as pd

from cgpfc_cli.errors import InputError, RunError

# What a spreadsheet would run: not a number, nor signs alone, such as `+`, `-/-` or `=`. Leading
# apostrophes count too, so that the escape can be undone.
_ESCAPED = re.compile(r"'+[=+\-@\t\r]")
_RUNNABLE = re.compile(
    r"'+[=+\-@\t\r]|(?![+-]?\d*\.?\d+([eE][+-]?\d+)?%?\Z|[-+/*]+\Z|=\*?\Z)[=+\-@\t\r]"
)


def write_file(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step."""
    data = content.encode() if isinstance(content, str) else content
    draft = path.with_name(f".{path.name}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        if draft.is_file():
            draft.unlink()
        raise RunError(
            f"Could not write {path}: {error.strerror}. Finished work is kept; "
            "mend this and run the command again."
        ) from error


def check_format(path: Path, found: object, known: int) -> None:
    """Refuse a file that a later release wrote, or that names no version."""
    if type(found) is not int or found < 1:
        raise InputError(f"{path} is damaged: its format version is {reprlib.repr(found)}.")
    if found > known:
        raise InputError(
            f"{path} has format version {found}, and this cgpfc reads up to {known}. Upgrade cgpfc."
        )


def csv_text(table: pd.DataFrame) -> str:
    """CSV without the index, with an apostrophe before text such as `=1+1`."""
    safe = table.rename(columns=_escaped)
    for position, dtype in enumerate(safe.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, [_escaped(cell) for cell in safe.iloc[:, position].tolist()])
    return safe.to_csv(index=False, lineterminator="\n", float_format="%.6g")


def read_csv(path: Path | StringIO, text_columns: list[str]) -> pd.DataFrame:
    """Undo `csv_text`. An empty cell is NaN among numbers, and empty among text."""
    converters = dict.fromkeys(text_columns, _unescaped)
    table = pd.read_csv(path, converters=converters, keep_default_na=False, na_values=[""])
    text = [column for column in table if column in converters]
    table[text] = table[text].astype(object).where(table[text].notna(), "")
    return table


def _escaped(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _RUNNABLE.match(cell) else cell


def _unescaped(cell: str) -> str:
    return cell[1:] if _ESCAPED.match(cell) else cell
