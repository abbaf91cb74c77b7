"""Formats that are recognised but not read, and how to get a table out of each."""

import re

from cgpfc_cli.errors import InputError

_PANDAS = "Read it with pandas, and save it with to_csv."
# A name, how its files begin, and the way out.
_FORMATS = {
    "BIOM": (
        rb'\s*\{(?=.*"format(_url)?": ?"(Biological Obs|http://biom))',
        "Export the table with: biom convert -i table.biom -o table.tsv --to-tsv",
    ),
    "mwTab": (
        rb"\W*METABOLOMICS WORKBENCH",
        "Export the table by saving the lines between MS_METABOLITE_DATA_START and _END as TSV.",
    ),
    "mzTab": (
        rb"(COM\t[^\n]*\n\s*)*MTD\tmzTab",
        "Export its PRT or SML lines, and their header, as TSV.",
    ),
    "Matrix Market": (rb"%%MatrixMarket", "Read it with scanpy, and export it as h5ad or CSV."),
    "GEO SOFT": (rb"\^(DATABASE|SERIES|DATASET) =", "Fetch the series matrix file instead."),
    "NanoString RCC": (rb"<Header>\s+FileVersion", "Export a table of all lanes from nSolver."),
    "CEL or IDAT": (
        rb"\[CEL]|@\0\0\0\x04\0\0\0|IDAT[\x01\x03]\0",
        "Normalise the arrays, and export one table.",
    ),
    "Parquet or Arrow": (rb"PAR1\x15|ARROW1\0", _PANDAS),
    "SPSS or Stata": (rb"\$FL[23]@|<stata_dta>", _PANDAS),
    "NumPy or pickle": (rb"\x93NUMPY|\x80[\x02-\x05]", "Load it in Python, and export it as CSV."),
    "JSON, XML or HTML": (rb'\s*(\[?\s*\{\s*"|<\?xml|<!DOCTYPE|<html)', "Export its table as CSV."),
}
_HDF5 = "Read it with scanpy or h5py, and export it as h5ad or CSV."
_HEAD = 10_000


def unsupported(format: str) -> str:
    remedy = _FORMATS[format][1] if format in _FORMATS else _HDF5
    return f"This file is {format}, which cgpfc does not read. {remedy}"


def refuse_unsupported(content: bytes) -> None:
    for format, (start, _) in _FORMATS.items():
        if re.match(start, content[:_HEAD], re.S):
            raise InputError(unsupported(format))
