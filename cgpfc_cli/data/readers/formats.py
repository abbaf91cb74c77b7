"""Recognising a file's format by its content, and calling its reader."""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.readers.arff import read_arff
from cgpfc_cli.data.readers.delimited import read_delimited, read_delimited_sheet
from cgpfc_cli.data.readers.genepattern import read_cls, read_gct
from cgpfc_cli.data.readers.geo import read_geo, read_geo_samples
from cgpfc_cli.data.readers.h5ad import read_h5ad
from cgpfc_cli.data.readers.matlab import read_matlab
from cgpfc_cli.data.readers.r import read_r, read_r_sheets
from cgpfc_cli.data.readers.source import decode, read_bytes
from cgpfc_cli.data.readers.unsupported import refuse_unsupported
from cgpfc_cli.data.readers.workbook import read_workbook, read_workbook_sheets
from cgpfc_cli.data.sheets import Sheet
from cgpfc_cli.data.table import RawTable
from cgpfc_cli.errors import InputError

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_R = re.compile(rb"RD[XAB][23]\r?\n|X\n\0\0\0|A\r?\n[23]\r?\n\d{6}")
_GCT = re.compile(r'"?#1\.[23]\b')
_GEO = re.compile(r'^"?!(Series|Sample|series_matrix)_', re.M)
_ARFF = re.compile(r"^[ \t]*@(relation|attribute)\s", re.M | re.I)
_CLS = re.compile(r"\s*(\d+[ \t]+\d+[ \t]+1[ \t]*\n\s*#|#numeric)")
_HEAD = 100_000


def read_table(path: Path, options: ReadOptions) -> RawTable:
    content = read_bytes(path)
    if content.startswith(_WORKBOOK):
        with _library_reading("Excel"):
            return read_workbook(content, options)
    if content.startswith(b"MATLAB ") or path.suffix.lower() == ".mat":
        with _library_reading("MATLAB"):
            return read_matlab(path, options)
    if content.startswith(b"\x89HDF"):
        with _library_reading("h5ad"):
            return read_h5ad(content, options)
    if _R.match(content):
        with _library_reading("R"):
            return read_r(content, options)
    refuse_unsupported(content)
    if options.sheet:
        raise InputError("--sheet applies to workbooks and to R, MATLAB and h5ad files only.")
    text = decode(content)
    del content
    if _GCT.match(text):
        return read_gct(text, options)
    if _GEO.search(text, 0, _HEAD):
        return read_geo(text, options)
    if _ARFF.search(text, 0, _HEAD):
        return read_arff(text)
    return read_delimited(text, options)


def read_sheets(path: Path, wanted: Sequence[str] = ()) -> list[Sheet]:
    """The tables of a file given as `--labels`. `wanted` are the fields that the user named."""
    content = read_bytes(path)
    if content.startswith(_WORKBOOK):
        with _library_reading("Excel"):
            return [Sheet(rows) for rows in read_workbook_sheets(content)]
    if _R.match(content):
        with _library_reading("R"):
            if sheets := read_r_sheets(content):
                return [Sheet(rows) for rows in sheets]
        raise InputError("There is no data frame in this file. Save the sample sheet as one.")
    if content.startswith((b"\x89HDF", b"MATLAB ")):
        raise InputError("A sample sheet cannot be a MATLAB or HDF5 file. Export it as CSV.")
    refuse_unsupported(content)
    text = decode(content)
    if _CLS.match(text) or path.suffix.lower() == ".cls":
        return [read_cls(text)]
    return [
        Sheet(read_geo_samples(text) if _GEO.search(text) else read_delimited_sheet(text, wanted))
    ]


@contextmanager
def _library_reading(format: str) -> Iterator[None]:
    """On a damaged file these libraries raise anything from KeyError to AssertionError."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError, ImportError):
        raise
    except Exception as error:
        if unknown := re.match(r"Type \w+\.(\w+) not implemented", str(error)):
            raise InputError(
                f"This {format} file holds a {unknown[1]} object, which cgpfc does not read. Save "
                "the matrix and the sample sheet on their own, or export them as CSV."
            ) from error
        raise InputError(
            f"This {format} file is damaged, or of a kind that cannot be read ({error!r:.200}). "
            "Save it again, or export the table as CSV."
        ) from error
