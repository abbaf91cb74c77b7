"""GEO series matrix files: as a matrix with its samples' metadata, or as a sample sheet."""

import re

from cgpfc_cli.data.cells import Cells
from cgpfc_cli.data.names import as_text
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.readers.delimited import split_rows
from cgpfc_cli.data.table import Axis, RawTable, text_table
from cgpfc_cli.errors import InputError

_BEGIN, _END = "!series_matrix_table_begin", "!series_matrix_table_end"
_SAMPLE = "!Sample_"


def read_geo(text: str, options: ReadOptions) -> RawTable:
    if _BEGIN in text and _END not in text:
        raise InputError(f"The file is cut off: it lacks its last line, {_END}. Fetch it again.")
    start = text.find("\n", text.find(_BEGIN)) if _BEGIN in text else 0
    matrix = [row for row in split_rows(text, "\t", start) if not row.text.startswith("!")]
    if len(matrix) < 2:
        raise InputError(
            "This series matrix describes samples but holds no values, as is usual for RNA-seq. "
            "Read the series' table of counts, and give this file as --labels."
        )
    header = matrix[0].cells[: matrix[0].extent]
    table = text_table(
        "GEO series matrix",
        header,
        Cells(matrix[1:], len(header), options.decimal or "."),
        orientation="genes-in-rows",
        annotation_columns=[0],
    )
    samples = _samples(text)
    accessions = samples.fields.pop("geo_accession", [])
    position = {accession: i for i, accession in enumerate(accessions)}
    for name, values in samples.fields.items():
        ids = table.columns.names or []
        table.columns.add(name, [values[position[i]] if i in position else "" for i in ids])
    return table


def read_geo_samples(text: str) -> Axis:
    samples = _samples(text)
    if not samples.fields:
        raise InputError(f"There are no {_SAMPLE} lines. Fetch the series matrix file again.")
    return samples


def _samples(text: str) -> Axis:
    head = text[: text.find(_BEGIN)] if _BEGIN in text else text
    # A summary or a protocol may break its line inside its quotes.
    head = re.sub(r'(?<!["\t])\n+(?!"?!)', " ", head)
    lines = "\n".join(re.findall(rf'^"?{_SAMPLE}.*', head, re.M))
    rows = split_rows(lines, "\t")
    samples = Axis(max((row.extent for row in rows), default=1) - 1)
    for row in rows:
        name, *values = map(as_text, row.fitted(samples.size + 1).cells)
        name = name.removeprefix(_SAMPLE)
        if name.startswith("characteristics"):
            _add_characteristics(samples, name, values)
        elif len(set(values)) > 1 or name == "geo_accession":
            samples.add(name.removesuffix("_ch1"), values)
    return samples


def _add_characteristics(samples: Axis, row_name: str, cells: list[str]) -> None:
    """Cell by cell: where a sample lacks one characteristic, its later ones move up a row."""
    channel = " (ch2)" if row_name.endswith("ch2") else ""
    for i, cell in enumerate(cells):
        if cell:
            key, colon, value = cell.partition(":")
            name = (key.strip() if colon else "characteristics") + channel
            values = samples.fields.setdefault(name, [""] * samples.size)
            values[i] = "; ".join(filter(None, (values[i], value.strip() if colon else cell)))
