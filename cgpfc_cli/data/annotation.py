"""Telling measurements from the ids, classes, covariates and totals that share their table."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.cells import BLANK, MALFORMED, NUMBER, TEXT
from cgpfc_cli.data.fields import id_fields
from cgpfc_cli.data.names import find_name, listing, match_names
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.table import Axis, Table
from cgpfc_cli.errors import InputError, suggestion

# With fewer values than this, a pattern in them may well be chance.
MIN_EVIDENCE = 8
MAX_EVIDENCE = 400


def separate_annotation(
    table: Table, options: ReadOptions, known: Sequence[str] = ()
) -> tuple[Table, list[str]]:
    """Move every row and column that holds no measurements into the fields of the other axis.

    Names in `known` are features, whatever they look like. Returns a table of numbers only, and
    the names of the fields that were moved although they hold numbers.
    """
    kinds = table.cells.kinds if table.cells else np.zeros(table.values.shape, np.int8)
    rules = _Rules(table, options, known)

    # A row of nothing but text, such as the classes, has no say in which columns hold text.
    voters = np.flatnonzero((kinds == NUMBER).any(axis=1))
    columns = rules.columns(_part(table.values, voters), _part(kinds, voters))
    numeric = _move_columns(table, columns, kinds)
    kept_columns = _others(table.columns.size, columns)
    _choose_row_names(table, rules)

    values, kinds = _part(table.values.T, kept_columns), _part(kinds.T, kept_columns)
    rows = rules.rows(values, kinds)
    numeric += _move_rows(table, rows, kinds)
    kept_rows = _others(table.rows.size, rows)
    rules.check_all_found()

    values, kinds = _part(values.T, kept_rows), _part(kinds.T, kept_rows)
    if not values.size:
        raise InputError(
            "There is no table of numbers here. It needs a header, then a row for each sample "
            "or each gene. A sample sheet goes after --labels."
        )
    _check_numbers(table, kinds, kept_rows, kept_columns)
    axes = {"rows": table.rows.take(kept_rows), "columns": table.columns.take(kept_columns)}
    return replace(table, values=values, cells=None, **axes), numeric  # type: ignore[arg-type]


class _Rules:
    """Both axes follow the same rules. The candidates are the columns of the arrays given."""

    def __init__(self, table: Table, options: ReadOptions, known: Sequence[str]) -> None:
        self.table, self.options, self.known = table, options, known
        self.is_free_form = table.orientation is None
        self.roles = [name for name in (options.label, options.groups) if name]

    def columns(self, values: np.ndarray, kinds: np.ndarray) -> list[int]:
        names = self.table.columns.names
        found = set(self.table.annotation_columns) | self._evident(names, values, kinds)
        if self.is_free_form and names:
            found |= {j for j, name in enumerate(names) if not name}
            found |= _numeric_ids(names, values, found)
        return self._as_the_user_says(names, found)

    def rows(self, values: np.ndarray, kinds: np.ndarray) -> list[int]:
        names = self.table.rows.names
        found = set(self.table.annotation_rows) | self._evident(names, values, kinds)
        return self._as_the_user_says(names, found)

    def _evident(self, names: list[str] | None, values: np.ndarray, kinds: np.ndarray) -> set[int]:
        looks_named = words.is_annotation if self.is_free_form else words.is_id
        # A word that repeats, or a lone Y among A to Z, names samples.
        counts = Counter(names or ())
        found = {
            j
            for j, name in enumerate(names or ())
            if counts[name] == 1 and looks_named(name) and (name != "Y" or "W" not in counts)
        }
        if not self.is_free_form or not values.size:
            return found
        text = (kinds == TEXT).sum(axis=0)
        numbers = ((kinds == NUMBER) | (kinds == MALFORMED)).sum(axis=0)
        found |= set(np.flatnonzero((text > 0) & (numbers == 0)).tolist())
        # Amid the measurements, a mix of text and numbers is a fault to report.
        found |= _at_edges((text > numbers) | (kinds == BLANK).all(axis=0), found)
        some = values[:: len(values) // MAX_EVIDENCE + 1]
        return found | (_whole_among_fractions(some, found) if names else _class_codes(some, found))

    def _as_the_user_says(self, names: list[str] | None, found: set[int]) -> list[int]:
        if names:
            found -= _positions(self.options.keep, names)
            found -= set(match_names(self.known, names).values())
            found |= _positions([*self.options.ignore, *self.roles], names)
        return sorted(found)

    def check_all_found(self) -> None:
        for option in ("ignore", "keep"):
            for name in getattr(self.options, option):
                axes = (self.table.rows, self.table.columns)
                choices = [name for axis in axes for name in (*axis.fields, *(axis.names or ()))]
                if find_name(name, choices) is None:
                    raise InputError(
                        f"--{option}: no row or column is named {name!r}. "
                        + suggestion(name, choices)
                    )


def _positions(chosen: Iterable[str], names: list[str]) -> set[int]:
    meant = {find_name(name, names) for name in chosen}
    return {j for j, name in enumerate(names) if name in meant}


def _part(matrix: np.ndarray, rows: Sequence[int] | np.ndarray) -> np.ndarray:
    """Without a copy where the rows are adjacent, as they nearly always are."""
    if len(rows) and rows[-1] - rows[0] + 1 == len(rows):
        return matrix[rows[0] : rows[-1] + 1]
    return matrix[np.asarray(rows, int)]


def _others(size: int, positions: Collection[int]) -> list[int]:
    return np.delete(np.arange(size), list(positions)).tolist()


def _at_edges(marked: np.ndarray, found: set[int]) -> set[int]:
    """Those marked that lie before the first measurement or after the last."""
    ordinary = [j for j in np.flatnonzero(~marked).tolist() if j not in found] or [len(marked)]
    return {j for j in np.flatnonzero(marked).tolist() if not ordinary[0] < j < ordinary[-1]}


def _is_whole(values: np.ndarray) -> np.ndarray:
    return ((values == np.rint(values)) | np.isnan(values)).all(axis=0)


def _distinct(values: np.ndarray) -> np.ndarray:
    ordered = np.sort(values, axis=0)
    return 1 + (ordered[1:] > ordered[:-1]).sum(axis=0)


def _whole_among_fractions(values: np.ndarray, found: set[int]) -> set[int]:
    """Whole numbers at the edge of a matrix of fractions are codes or ids, whatever their name."""
    whole = _is_whole(values)
    if len(values) < MIN_EVIDENCE or (~whole).sum() < MIN_EVIDENCE + len(found):
        return set()
    whole &= np.fmax.reduce(values) > np.fmin.reduce(values)
    edges = _at_edges(whole, found)
    inside = set(np.flatnonzero(whole).tolist()) - edges - found
    return edges if len(inside) <= len(whole) / 500 and len(edges) <= len(whole) / 4 else set()


def _class_codes(values: np.ndarray, found: set[int]) -> set[int]:
    """A matrix without names may carry its classes first or last, as a few small integers."""
    rest = _others(values.shape[1], found)
    if len(rest) < 3:
        return set()
    typical = np.median(_distinct(values[:, rest[:: len(rest) // MAX_EVIDENCE + 1]]))
    ends = values[:, [rest[0], rest[-1]]]
    classes = _distinct(ends)
    coded = _is_whole(ends) & (np.abs(ends).max(axis=0) <= 2 * classes) & (classes > 1)
    return {
        j
        for j, is_code in zip((rest[0], rest[-1]), coded & (2 * classes < typical + 1), strict=True)
        if is_code
    }


def _numeric_ids(names: list[str], values: np.ndarray, found: set[int]) -> set[int]:
    """Row numbers, and a first column that is alone in holding distinct whole numbers."""
    ids = {0} if names[0] in ("X", "...1", "#") and _is_whole(values[:, :1])[0] else set()
    if len(values) < MIN_EVIDENCE:
        return ids
    values = values[:MAX_EVIDENCE]
    serial = np.flatnonzero((values[1:] == values[:-1] + 1).all(axis=0) & _is_whole(values))
    if len(serial) <= 2 < len(names) - len(found):
        ids |= set(serial.tolist())
    if 0 not in found:
        some = values[:, :MAX_EVIDENCE]
        unique = _is_whole(some) & (_distinct(some) == len(some))
        ids |= {0} if unique[0] and unique.sum() == 1 and len(names) > 3 else set()
    return ids


def _move_columns(table: Table, positions: list[int], kinds: np.ndarray) -> list[str]:
    texts = table.cells.columns(positions) if table.cells else table.values[:, positions].T
    filled = np.flatnonzero((kinds != BLANK).any(axis=0))
    numeric = []
    for j, text in zip(positions, texts, strict=True):
        name = table.columns.names[j] if table.columns.names else ""
        is_numeric = _holds_numbers(kinds[:, j]) and j not in table.annotation_columns
        if is_numeric and table.columns.names and not name and j > filled[0]:
            raise InputError(
                f"Column {j + 1} has numbers but no name. Name it; if the header is shifted to "
                "the left, insert an empty cell before it."
            )
        if name or (kinds[:, j] != BLANK).any():
            name = table.rows.add(name or f"column {j + 1}", text)
            numeric += [name] * is_numeric
    return numeric


def _move_rows(table: Table, positions: list[int], kinds: np.ndarray) -> list[str]:
    numeric = []
    for i in positions:
        text = table.cells.rows[i].cells[: table.columns.size] if table.cells else table.values[i]
        line = table.cells.rows[i].line if table.cells else i + 1
        name = table.rows.names[i] if table.rows.names else ""
        name = table.columns.add(name or f"row {line}", text)
        numeric += [name] * (_holds_numbers(kinds[:, i]) and i not in table.annotation_rows)
    return numeric


def _holds_numbers(kinds: np.ndarray) -> bool:
    return bool((kinds == NUMBER).sum() > (kinds == TEXT).sum())


def _choose_row_names(table: Table, rules: _Rules) -> None:
    rows = table.rows
    if table.orientation == "genes-in-rows":
        rows.key = rows.key or next(iter(rows.fields), None)
    taken = {table.label, *(find_name(name, rows.fields) for name in rules.roles)}
    taken |= {find_name(name, rows.fields) for name in rules.options.ignore}
    able = [name for name in id_fields(rows) if name not in taken]
    rows.key = able[0] if able else None
    prefer_known_names(rows, rules.known)


def prefer_known_names(axis: Axis, known: Sequence[str]) -> int:
    """Name the axis by the field that holds most of the known names, and return how many."""
    if not known:
        return 0
    wanted = [*known, *(name.rpartition(" (")[0] for name in known if name.endswith(")"))]
    counts = {name: len(match_names(wanted, axis.fields[name])) for name in id_fields(axis)}
    if any(counts.values()):
        axis.key = max(counts, key=counts.__getitem__)
    return max(counts.values(), default=0)


def _check_numbers(table: Table, kinds: np.ndarray, rows: list[int], columns: list[int]) -> None:
    if table.cells is None or kinds.max() < MALFORMED:
        return
    i, j = np.unravel_index(np.argmax(kinds >= MALFORMED), kinds.shape)
    row, column = table.cells.rows[rows[i]], columns[j]
    name = table.columns.names[column] if table.columns.names else str(column + 1)
    cell = row.cells[column].strip()
    remedy = ", give the decimal mark with --decimal" if "," in cell or "." in cell else ""
    raise InputError(
        f"Line {row.line}, column {name!r}: {listing([cell])} is not a number. Correct it, write "
        f"NA if it is missing{remedy}, or leave the column or row out with --ignore."
    )
