"""Joining a sample sheet to the samples, by id."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.fields import id_fields, is_serial
from cgpfc_cli.data.names import find_name, listing, match_names, match_within
from cgpfc_cli.data.subjects import names_subject
from cgpfc_cli.data.table import Axis
from cgpfc_cli.errors import InputError

# Nobody labels fewer than one sample in this many, so a longer side is not searched for ids.
MAX_SAMPLES_PER_ROW = 50
# A TCGA barcode is its patient's, then ever more about the sample: TCGA-A1-A0SB-01A-11R.
_BARCODE = re.compile(r"TCGA[-._][A-Z\d]{2}[-._][A-Z\d]{4}(?![A-Z\d])", re.I)


@dataclass
class Sheet:
    """Facts about samples. A CLS file has no ids, and so goes `by_position`."""

    rows: Axis
    by_position: bool = False
    notes: list[str] = field(default_factory=list)


@dataclass
class Join:
    """A sheet's fields in the order of the samples; empty for a sample that it lacks.

    `conflicts` has, for a field, an id that the sheet lists with two values of it.
    """

    fields: dict[str, list[str]] = field(default_factory=dict)
    conflicts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass
class _Link:
    """`theirs` are the ids in the sheet's column `key`, as far as they were compared."""

    ids: list[str]
    sheet: Axis
    key: str
    theirs: list[str]
    pairs: dict[int, int]
    detail: int = 0

    @property
    def merit(self) -> tuple[bool, int, int]:
        # Row numbers match any other row numbers, so real ids win even if fewer of them match.
        # So do a sample's ids over its patient's, whose row may be about another sample.
        return not is_serial(self.ids), self.detail, len(self.pairs)


def barcode_patients(ids: Sequence[str]) -> list[str]:
    """The patient in each id that is a TCGA barcode."""
    return [_dashed(found[0]) if (found := _BARCODE.match(name)) else "" for name in ids]


def coverage(samples: Axis, sheet: Sheet, label: str | None) -> float:
    """The share of these samples that the sheet describes."""
    if sheet.by_position:
        return float(samples.size == sheet.rows.size)
    if samples.size > MAX_SAMPLES_PER_ROW * max(sheet.rows.size, len(sheet.rows.fields)):
        return 0
    link = _link(samples, sheet.rows)
    if link is None or (label and find_name(label, link.sheet.fields) is None):
        return 0 if link is None else len(link.pairs) / samples.size / 2
    return len(link.pairs) / samples.size


def join(samples: Axis, sheets: Sequence[Sheet], label: str | None, source: str) -> Join:
    """Join the sheet that describes these samples best."""
    sheet = max(sheets, key=lambda one: coverage(samples, one, label)) if sheets[1:] else sheets[0]
    if sheet.by_position:
        if sheet.rows.size != samples.size:
            raise InputError(
                f"There are {samples.size} samples, but {source} has {sheet.rows.size} labels. "
                "A CLS file needs one for each sample, in the same order."
            )
        return Join(sheet.rows.fields, notes=sheet.notes)
    link = _link(samples, sheet.rows)
    if link is None:
        theirs = id_fields(sheet.rows) or list(sheet.rows.fields)
        raise InputError(
            f"No column of {source} holds the ids of most samples. The samples are "
            f"{listing(samples.names or (), 3)}; its column {theirs[0]!r} has "
            f"{listing(sheet.rows.fields[theirs[0]], 3)}. A sheet is joined by id, never by "
            "position: give it a column of these ids, or check --orientation. If a sample has "
            "several columns, choose one kind with --values."
        )
    rows = [link.pairs.get(i) for i in range(samples.size)]
    fields = {
        name: ["" if row is None else values[row] for row in rows]
        for name, values in link.sheet.fields.items()
    }
    return Join(fields, _conflicts(link), list(_remarks(link, source)))


def _link(samples: Axis, sheet: Axis) -> _Link | None:
    ours = [samples.fields[name] for name in id_fields(samples)]
    ways: list[Callable[[list[str], Axis, str], _Link]] = [_same, _by_barcode, _within, _around]
    for way in ways:
        for layout in _layouts(sheet, ours):
            # Any name will do for a column that holds the ids, even `label`.
            unique = [name for name, ids in layout.fields.items() if len(set(ids)) == layout.size]
            keys = dict.fromkeys([*id_fields(layout), *unique])
            links = [way(ids, layout, key) for ids, key in product(ours, keys)]
            enough = min(samples.size, layout.size) / 2
            if links := [link for link in links if len(link.pairs) > enough]:
                return max(links, key=lambda link: link.merit)
    return None


def _same(ids: list[str], sheet: Axis, key: str) -> _Link:
    return _Link(ids, sheet, key, sheet.fields[key], match_names(ids, sheet.fields[key]))


def _by_barcode(ids: list[str], sheet: Axis, key: str) -> _Link:
    """As far as the shorter barcodes go."""
    sides = [
        [_dashed(n) if _BARCODE.match(n) else "" for n in side] for side in (ids, sheet.fields[key])
    ]
    length = min((len(name) for side in sides for name in side if name), default=0)
    ours, theirs = ([name[:length] for name in side] for side in sides)
    return _Link(ids, sheet, key, theirs, match_names(ours, theirs) if length else {}, length)


def _within(ids: list[str], sheet: Axis, key: str) -> _Link:
    theirs, is_subject = sheet.fields[key], names_subject(key)
    return _Link(ids, sheet, key, theirs, match_within(ids, theirs, is_subject), not is_subject)


def _around(ids: list[str], sheet: Axis, key: str) -> _Link:
    pairs = {i: j for j, i in match_within(sheet.fields[key], ids).items()}
    return _Link(ids, sheet, key, sheet.fields[key], pairs)


def _dashed(barcode: str) -> str:
    return re.sub(r"[._]", "-", barcode.upper())


def _layouts(sheet: Axis, ours: list[list[str]]) -> Iterator[Axis]:
    """The header may hold one sample's id, as there is no header, or all, as it runs across."""
    header = list(sheet.fields)
    ids = {name for names in ours for name in names if not words.is_annotation(name)}
    found = len(ids.intersection(header))
    if not found:
        yield sheet
        return
    columns = [[name, *values] for name, values in sheet.fields.items()]
    if found > 1:
        across = Axis(len(header) - 1)
        for name, *values in zip(*columns, strict=True):
            across.add(name, values)
        yield across
    yield Axis(sheet.size + 1, {f"column {j}": values for j, values in enumerate(columns, 1)})


def _conflicts(link: _Link) -> dict[str, str]:
    ids = link.theirs
    used = {ids[row]: row for row in link.pairs.values()}
    return {
        name: sample
        for row, sample in enumerate(ids)
        if used.get(sample, row) != row
        for name, values in link.sheet.fields.items()
        if values[row].casefold() != values[used[sample]].casefold()
    }


def _remarks(link: _Link, source: str) -> Iterator[str]:
    theirs = link.sheet.fields[link.key]
    yield f"Samples were matched to {source} by its column {link.key!r}."
    if unequal := [
        (link.ids[i], theirs[j]) for i, j in link.pairs.items() if link.ids[i] != theirs[j]
    ]:
        yield "{} ids are spelt differently there, such as {!r} for {!r}.".format(
            len(unequal), *reversed(unequal[0])
        )
    used = {theirs[row] for row in link.pairs.values()}
    if spare := [name for name in theirs if name and name not in used]:
        yield f"Listed in {source} but not among the samples: {listing(spare)}."
