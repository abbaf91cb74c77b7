"""Telling measurements from the ids, classes, covariates and totals that share their table."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.cells import BLANK, MALFORMED, NUMBER, TEXT
from cgpfc_cli.data.codes import (
    all_but,
    at_edges,
    class_codes,
    could_be_ids,
    numeric_ids,
    whole_among_fractions,
)
from cgpfc_cli.data.decoys import names_mark
from cgpfc_cli.data.fields import id_fields, prefer_known_names
from cgpfc_cli.data.names import find_name, match_names
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.table import RawTable
from cgpfc_cli.errors import InputError, suggestion

MAX_LISTED = 50


def separate_annotation(
    table: RawTable, options: ReadOptions, known: Sequence[str], sheet_fields: Sequence[str] = ()
) -> tuple[RawTable, list[str]]:
    """Move every row and column that holds no measurements into the fields of the other axis.

    Names in `known` are features, whatever they look like. Returns a table of numbers only, and
    the names of the fields that were moved although they hold numbers.
    """
    kinds = table.cells.kinds if table.cells else np.zeros(table.values.shape, np.int8)
    rules = _AnnotationRules(table, options, known)

    # A row of nothing but text, such as the classes, has no say in which columns hold text.
    voters = np.flatnonzero((kinds == NUMBER).any(axis=1))
    columns = rules.columns(_part(table.values, voters), _part(kinds, voters))
    numeric = _move_columns(table, [j for j in columns if j not in table.unread_columns], kinds)
    kept_columns = all_but(table.columns.size, columns)
    _choose_row_names(table, rules)

    values, kinds = _part(table.values.T, kept_columns), _part(kinds.T, kept_columns)
    rows = rules.rows(values, kinds)
    numeric += _move_rows(table, rows, kinds)
    kept_rows = all_but(table.rows.size, rows)
    rules.check_all_found(sheet_fields)

    values, kinds = _part(values.T, kept_rows), _part(kinds.T, kept_rows)
    if not values.size:
        raise InputError(
            "There is no table of numbers here. It needs a header, then a row for each sample "
            "or each gene. A sample sheet goes after --labels."
        )
    check_numbers(table, kinds, kept_rows, kept_columns)
    sides = table.rows.take(kept_rows), table.columns.take(kept_columns)
    return replace(table, values=values, cells=None, rows=sides[0], columns=sides[1]), numeric


class _AnnotationRules:
    """Both axes follow the same rules. The candidates are the columns of the arrays given."""

    def __init__(self, table: RawTable, options: ReadOptions, known: Sequence[str]) -> None:
        self.table, self.options, self.known = table, options, known
        self.is_free_form = table.orientation is None
        # Keeping a mark means keeping the rows that have it.
        self.keep = [name for name in options.keep if not names_mark(name)]

    def columns(self, values: np.ndarray, kinds: np.ndarray) -> list[int]:
        names = self.table.columns.names
        found = set(self.table.annotation_columns) | self._evident(names, values, kinds)
        if self.is_free_form and names and not self.table.evident_orientation:
            found |= _places({""}, names)
            found |= numeric_ids(names, values, found)
        return self._as_the_user_says(_column_titles(self.table), found)

    def rows(self, values: np.ndarray, kinds: np.ndarray) -> list[int]:
        names = self.table.rows.names
        found = set(self.table.annotation_rows) | self._evident(names, values, kinds)
        if self.is_free_form and names and names.count("") <= 2:  # Units above, or sums below.
            found |= at_edges(np.array(names, object) == "", found)
        return self._as_the_user_says(_row_titles(self.table), found)

    def _evident(self, names: list[str] | None, values: np.ndarray, kinds: np.ndarray) -> set[int]:
        found = self._named(names or [])
        if not values.size:
            return found
        if not self.is_free_form:  # A declared feature `patient` is an id only if it could be one.
            subjects = [j for j in found if names and words.says(names[j], words.SUBJECT)]
            return found - set(compress(subjects, ~could_be_ids(values[:, subjects])))
        text = (kinds == TEXT).sum(axis=0)
        numbers = ((kinds == NUMBER) | (kinds == MALFORMED)).sum(axis=0)
        found |= set(np.flatnonzero((text > 0) & (numbers == 0)).tolist())
        # Names may include some numbers. Any other mix of the two is a fault to report.
        is_text = text > 9 * numbers
        is_text[0] |= text[0] > numbers[0] and names is self.table.columns.names
        found |= at_edges(is_text | (kinds == BLANK).all(axis=0), found)
        return found | (whole_among_fractions if names else class_codes)(values, found)

    def _named(self, names: list[str]) -> set[int]:
        suspects = words.annotation_among(names) if self.is_free_form else words.ids_among(names)
        # A word that repeats names samples, unless it says p-value or the like. So does a lone Y
        # among A to Z.
        meant = {
            name
            for name, count in Counter(suspects).items()
            if (count == 1 or words.says(name, words.GENE_ANNOTATION))
            and (name != "Y" or "W" not in names)
        }
        return _places(meant, names)

    def _as_the_user_says(self, titles: list[str], found: set[int]) -> list[int]:
        found -= _positions(self.keep, titles)
        found -= set(match_names(self.known, titles).values())
        return sorted(found | _positions([*self.options.ignore, *self.options.roles], titles))

    def check_all_found(self, sheet_fields: Sequence[str]) -> None:
        table = self.table
        for option, names in {"ignore": self.options.ignore, "keep": self.keep}.items():
            for name in names:
                choices = [*_column_titles(table), *_row_titles(table)]
                choices += [*table.rows.fields, *table.columns.fields, *sheet_fields]
                if find_name(name, choices) is None:
                    raise InputError(
                        f"--{option}: no row or column is named {name!r}. "
                        + suggestion(name, choices)
                    )


def _column_titles(table: RawTable) -> list[str]:
    """What a user calls each column: its name, or else its place."""
    names = table.columns.names or [""] * table.columns.size
    return [name or f"column {j}" for j, name in enumerate(names, 1)]


def _row_titles(table: RawTable) -> list[str]:
    names = table.rows.names or [""] * table.rows.size
    lines = [row.line for row in table.cells.rows] if table.cells else range(1, len(names) + 1)
    return [name or f"row {line}" for line, name in zip(lines, names, strict=True)]


def _positions(chosen: Iterable[str], names: list[str]) -> set[int]:
    return _places({find_name(name, names) for name in chosen}, names)


def _places(meant: Collection[str | None], names: list[str]) -> set[int]:
    return {j for j, name in enumerate(names) if name in meant} if meant else set()


def _part(matrix: np.ndarray, rows: Sequence[int] | np.ndarray) -> np.ndarray:
    """Without a copy where the rows are adjacent, as they nearly always are."""
    if len(rows) and rows[-1] - rows[0] + 1 == len(rows):
        return matrix[rows[0] : rows[-1] + 1]
    return matrix[np.asarray(rows, int)]


def _move_columns(table: RawTable, positions: list[int], kinds: np.ndarray) -> list[str]:
    texts = table.cells.columns(positions) if table.cells else table.values[:, positions].T
    filled = np.flatnonzero((kinds != BLANK).any(axis=0))
    titles, numeric = _column_titles(table), []
    for j, text in zip(positions, texts, strict=True):
        name = table.columns.names[j] if table.columns.names else ""
        is_numeric = _holds_numbers(kinds[:, j]) and j not in table.annotation_columns
        if is_numeric and table.columns.names and not name and j > filled[0]:
            raise InputError(
                f"Column {j + 1} has numbers but no name. Name it; if the header is shifted to "
                "the left, insert an empty cell before it."
            )
        if name or (kinds[:, j] != BLANK).any():
            name = table.rows.add(titles[j], text)
            numeric += [name] * is_numeric
    return numeric


def _move_rows(table: RawTable, positions: list[int], kinds: np.ndarray) -> list[str]:
    titles, numeric = _row_titles(table), []
    for i in positions:
        text = table.cells.rows[i].cells[: table.columns.size] if table.cells else table.values[i]
        name = table.columns.add(titles[i], text)
        numeric += [name] * (_holds_numbers(kinds[:, i]) and i not in table.annotation_rows)
    return numeric


def _holds_numbers(kinds: np.ndarray) -> bool:
    return bool((kinds == NUMBER).sum() > (kinds == TEXT).sum())


def _choose_row_names(table: RawTable, rules: _AnnotationRules) -> None:
    rows = table.rows
    if table.orientation == "genes-in-rows":
        rows.key = rows.key or next(iter(rows.fields), None)
    taken = {table.label, *(find_name(name, rows.fields) for name in rules.options.roles)}
    taken |= {find_name(name, rows.fields) for name in rules.options.ignore}
    able = [name for name in id_fields(rows) if name not in taken]
    rows.key = able[0] if able else None
    prefer_known_names(rows, rules.known)


def check_numbers(
    table: RawTable, kinds: np.ndarray, rows: Sequence[int], columns: Sequence[int]
) -> None:
    """Refuse text among the values, which are those of these rows and columns."""
    if table.cells is None or kinds.max() < MALFORMED:
        return
    titles, faults = _column_titles(table), kinds >= MALFORMED
    faulty = np.flatnonzero(faults.any(axis=0))
    examples = []
    for j in faulty[:MAX_LISTED].tolist():
        row = table.cells.rows[rows[int(faults[:, j].argmax())]]
        examples.append((row.line, titles[columns[j]], row.cells[columns[j]].strip()[:60]))
    (line, name, cell), *others = examples
    message = f"Line {line}, column {name!r}: {cell!r} is not a number. "
    if others:
        listed = ", ".join(f"{name!r} ({cell!r}, line {line})" for line, name, cell in others)
        rest = len(faulty) - len(examples)
        message += f"Such cells are also in {listed}{f' and {rest:,} more' if rest else ''}. "
    remedy = ", give the decimal mark with --decimal" if "," in cell or "." in cell else ""
    raise InputError(
        f"{message}Correct it, name a marker of missing cells with --missing{remedy}, or leave "
        "the column or row out with --ignore."
    )
