"""GenePattern's GCT 1.2 and 1.3 matrices, and its CLS class files."""

from cgpfc_cli.data.cells import Cells
from cgpfc_cli.data.limits import check_shape
from cgpfc_cli.data.names import listing
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.readers.delimited import split_rows
from cgpfc_cli.data.sheets import Sheet
from cgpfc_cli.data.table import Axis, RawTable, text_table
from cgpfc_cli.errors import InputError


def read_gct(text: str, options: ReadOptions) -> RawTable:
    rows = split_rows(text, "\t")
    version = "1.3" if "#1.3" in text[:5] else "1.2"
    sizes = _whole_numbers(" ".join(rows[1].cells).split()) if len(rows) > 3 else []
    if len(sizes) not in (2, 4):
        raise InputError(
            "Line 2 of a GCT file gives the numbers of genes and samples, and in version 1.3 "
            "those of gene and sample fields. The header and the rows follow."
        )
    genes, samples, gene_fields, sample_fields = [*sizes, 1, 0][:4]
    check_shape(genes, samples)
    header, body = rows[2], rows[3:]
    found = (len(body) - sample_fields, header.extent - 1 - gene_fields)
    if found != (genes, samples):
        raise InputError(
            f"Line 2 announces {genes} genes and {samples} samples, but there are {found[0]} and "
            f"{found[1]}. If the file is not cut off, correct that line."
        )
    cells = Cells(body, header.extent, options.decimal or ".")
    # Version 1.3 marks what is missing with -666, which old arrays' intensities can also reach.
    if version == "1.3" and not ((cells.values < -100) & (cells.values != -666)).any():
        cells.values[cells.values == -666] = float("nan")
    return text_table(
        f"GCT {version}",
        header.cells[: header.extent],
        cells,
        orientation="genes-in-rows",
        annotation_rows=range(sample_fields),
        annotation_columns=range(1 + gene_fields),
    )


def read_cls(text: str) -> Sheet:
    first, *rest = [line.strip() for line in text.strip().split("\n")]
    sizes = _whole_numbers(first.split())
    if len(sizes) != 3:
        raise InputError(
            "A CLS file of classes starts with the numbers of samples and classes, then 1. "
            "Only classes are supported, not continuous values."
        )
    heading = next((line[1:] for line in rest if line.startswith("#")), "")
    names = heading.split()
    if len(names) != sizes[1]:
        names = [name.strip() for name in heading.split("\t") if name.strip()]
    labels = " ".join(line for line in rest if not line.startswith("#")).split()
    used = list(dict.fromkeys(labels))
    if len(labels) != sizes[0] or len(used) > sizes[1] or len(names) not in (0, sizes[1]):
        raise InputError(
            f"Line 1 announces {sizes[0]} samples in {sizes[1]} classes, but there are "
            f"{len(labels)} labels of {len(used)} kinds, and {len(names)} names. Correct it."
        )
    meaning = _meaning(used, names)
    notes = []
    if list(meaning.values()) not in (used, names[: len(used)]) and used[0].isdigit():
        pairs = listing(f"{code} = {name}" for code, name in meaning.items())
        notes.append(f"The CLS codes were read as GenePattern does ({pairs}); GSEA would differ.")
    return Sheet(Axis(len(labels), {"class": [meaning[label] for label in labels]}), True, notes)


def _meaning(used: list[str], names: list[str]) -> dict[str, str]:
    """Labels are the names themselves, or count through them, or follow them by first use."""
    if not names or set(used) <= set(names):
        return {label: label for label in used}
    for start in (0, 1):
        codes = {str(code): name for code, name in enumerate(names, start)}
        if set(used) <= codes.keys():
            return {label: codes[label] for label in used}
    by_case = {name.casefold(): name for name in names}
    if all(label.casefold() in by_case for label in used):
        return {label: by_case[label.casefold()] for label in used}
    return dict(zip(used, names, strict=False))


def _whole_numbers(words: list[str]) -> list[int]:
    return (
        [int(word) for word in words] if all(w.isdecimal() and len(w) < 19 for w in words) else []
    )
