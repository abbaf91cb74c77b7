"""Numbers as table cells."""

import math
from collections.abc import Iterable, Sequence

from cgpfc_cli.report.document import Cell, number
from cgpfc_cli.report.statistics import Comparison, Runs


def mean_cell(
    runs: Runs, test: Comparison | None = None, digits: int = 1, spread: bool = True
) -> Cell:
    """The mean and deviation over seeds, and the test's mark."""
    deviation = number(runs.deviation, digits) if spread else ""
    return Cell(number(runs.mean, digits), deviation, mark=test.mark if test else "")


def interval_cell(text: str, low: float, high: float, digits: int = 1) -> Cell:
    ends = number(low, digits), number(high, digits)
    return Cell(text, interval=ends if all(ends) else None)


def difference_cell(difference: float, margin: float, digits: int = 1) -> Cell:
    text = number(difference, digits, signed=True)
    return interval_cell(text, difference - margin, difference + margin, digits)


def points_text(difference: float, margin: float, interval: str = "95% interval") -> str:
    """As in "+1.5 points (95% interval 0.2 to 2.8)"."""
    cell = difference_cell(difference, margin)
    ends = f" ({interval} {' to '.join(cell.interval)})" if cell.interval else ""
    return f"{cell.text} points{ends}"


def test_cells(test: Comparison | None) -> list[str | Cell]:
    """Under TEST_COLUMNS."""
    if test is None:
        return [""] * len(TEST_COLUMNS)
    return [
        difference_cell(test.difference, test.margin),
        p_text(test.wilcoxon),
        difference_cell(test.difference, test.corrected_margin),
        p_text(test.corrected),
    ]


TEST_COLUMNS = ("Over seeds", "Wilcoxon p", "Corrected", "Corrected p")
TEST_NOTE = (
    "Brackets hold 95% intervals. The first interval and the Wilcoxon test say whether a "
    "difference repeats over splits of these samples, and nothing about other samples. Nadeau and "
    "Bengio's correction aims at new samples, but on few samples it misses even large differences, "
    "above all after Holm's correction, which its p includes: a high p is no evidence that two "
    "methods are equal. A blank could not be computed from these splits."
)


def p_text(p: float) -> str:
    return "" if math.isnan(p) else f"{p:.3f}" if p >= 0.001 else f"{p:.0e}"


def highest_strong(cells: Sequence[Cell]) -> list[Cell]:
    """The cells, with the highest as printed in bold, if there is more than one number."""
    values = [float(cell.text) for cell in cells if cell.text]
    if len(values) < 2:
        return list(cells)
    return [c._replace(strong=bool(c.text) and float(c.text) == max(values)) for c in cells]


def strong_down(rows: list[list[Cell]], columns: Iterable[int]) -> list[list[Cell]]:
    """The rows, with the highest of each of these columns in bold."""
    for column in columns:
        for row, cell in zip(rows, highest_strong([row[column] for row in rows]), strict=True):
            row[column] = cell
    return rows


def grouped(headings: Iterable[str], titles: Sequence[str]) -> list[tuple[str, str]]:
    return [(heading, title) for heading in headings for title in titles]
