"""A document as files: report.md, report.html, tables/ and figures/."""

import pandas as pd

from cgpfc_cli.files import csv_text
from cgpfc_cli.report.document import Document, Table
from cgpfc_cli.report.latex import latex_table
from cgpfc_cli.report.markdown import markdown, markdown_table
from cgpfc_cli.report.page import html_page


def document_files(document: Document, pdf: bool = False) -> dict[str, str | bytes]:
    """With `pdf`, each figure also comes in the form that LaTeX takes."""
    files: dict[str, str | bytes] = {}
    for figure in [*document.figures, *document.apart]:
        files[f"figures/{figure.name}.svg"] = figure.drawing.svg
        if pdf:
            files[f"figures/{figure.name}.pdf"] = figure.drawing.pdf
    for table in document.tables:
        files[f"tables/{table.name}.md"] = markdown_table(table)
        files[f"tables/{table.name}.tex"] = latex_table(table)
        files[f"tables/{table.name}.csv"] = csv_text(_frame(table))
    return files | {"report.md": markdown(document), "report.html": html_page(document)}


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
