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


def difference_cell(difference: float, margin: float, digits: int = 1) -> Cell:
    ends = number(difference - margin, digits), number(difference + margin, digits)
    return Cell(number(difference, digits, signed=True), interval=ends if all(ends) else None)


def published_cells(published: float, ours: float, margin: float, digits: int = 1) -> list[Cell]:
    """Under PUBLISHED_COLUMNS."""
    shown = [Cell(number(value, digits)) for value in (published, ours)]
    return [*shown, difference_cell(ours - published, margin, digits)]


PUBLISHED_COLUMNS = ("Paper", "Ours", "Difference")
PUBLISHED_NOTE = (
    "Difference: ours minus the paper's, with the 95% interval of our mean over seeds. It leaves "
    "out the paper's own uncertainty, such as the luck of its split."
)


def test_cells(test: Comparison | None) -> list[str]:
    """Under TEST_COLUMNS."""
    if test is None:
        return [""] * len(TEST_COLUMNS)
    return [number(test.difference, signed=True), _p(test.wilcoxon), _p(test.corrected)]


TEST_COLUMNS = ("Difference", "Wilcoxon p", "Corrected p")
TEST_NOTE = (
    "The Wilcoxon test says whether a difference repeats on these samples. Corrected p is the "
    "Nadeau-Bengio test with Holm's correction, and is the better guide to new samples. A blank "
    "p could not be computed from so few splits."
)


def _p(p: float) -> str:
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


def grouped(groups: Iterable[str], titles: Sequence[str]) -> list[tuple[str, str]]:
    return [(group, title) for group in groups for title in titles]
