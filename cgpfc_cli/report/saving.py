"""A document as files: report.md, report.html, tables/ and figures/."""

import re
from pathlib import Path

import pandas as pd

from cgpfc_cli.files import csv_text, write_file
from cgpfc_cli.report.document import Document, Table
from cgpfc_cli.report.latex import latex_table
from cgpfc_cli.report.markdown import markdown, markdown_table
from cgpfc_cli.report.page import html_page


def document_files(document: Document, pdf: bool = False) -> dict[str, str | bytes]:
    """With `pdf`, each figure also comes in the form that LaTeX takes."""
    files: dict[str, str | bytes] = {}
    for figure in document.figures:
        files[f"figures/{figure.name}.svg"] = figure.drawing.svg
        if pdf:
            files[f"figures/{figure.name}.pdf"] = figure.drawing.pdf
    for table in document.tables:
        files[f"tables/{table.name}.md"] = markdown_table(table)
        files[f"tables/{table.name}.tex"] = latex_table(table)
        files[f"tables/{table.name}.csv"] = csv_text(_frame(table))
    return files | {"report.md": markdown(document), "report.html": html_page(document)}


def save_document(document: Document, folder: Path) -> list[str]:
    files = document_files(document)
    for name in _saved_before(folder) - files.keys():
        (folder / name).unlink(missing_ok=True)
    # The page goes first: even after a kill, it lists all that a later report must remove.
    for name in ("report.html", *(name for name in files if name != "report.html")):
        write_file(folder / name, files[name])
    return list(files)


def _saved_before(folder: Path) -> set[str]:
    """The page names its tables and figures, so files that a user put beside them are safe."""
    try:
        page = (folder / "report.html").read_bytes().decode(errors="replace")
    except OSError:
        return set()
    return {
        f"{kind}s/{name}.{suffix}"
        for kind, name in re.findall(r'<\w+ id="(table|figure)-([\w-]+)">', page)
        for suffix in (["svg"] if kind == "figure" else ["md", "tex", "csv"])
    }


def _frame(table: Table) -> pd.DataFrame:
    columns = []
    for title, *cells in zip(table.flat_header, *table.cells(), strict=True):
        parts = {
            "SD": [cell.deviation for cell in cells],
            "low": [cell.interval[0] if cell.interval else "" for cell in cells],
            "high": [cell.interval[1] if cell.interval else "" for cell in cells],
            "mark": [cell.mark for cell in cells],
        }
        columns.append(pd.Series([cell.text for cell in cells], name=title))
        columns += [pd.Series(v, name=f"{title} {part}") for part, v in parts.items() if any(v)]
    return pd.concat(columns, axis=1)
