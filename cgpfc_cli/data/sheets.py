"""Joining a sample sheet to the samples, by id."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.fields import id_fields, is_serial
from cgpfc_cli.data.names import find_name, listing, match_names, match_within
from cgpfc_cli.data.table import Axis
from cgpfc_cli.errors import InputError

# Nobody labels fewer than one sample in this many, so a longer side is not searched for ids.
MAX_SAMPLES_PER_ROW = 50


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
    ids: list[str]
    sheet: Axis
    key: str
    pairs: dict[int, int]

    @property
    def merit(self) -> tuple[bool, int]:
        # Row numbers match any other row numbers, so real ids win even if fewer of them match.
        return not is_serial(self.ids), len(self.pairs)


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
    sheet = max(sheets, key=lambda sheet: coverage(samples, sheet, label))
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
            "position: give it a column of these ids, or check --orientation."
        )
    rows = [link.pairs.get(i) for i in range(samples.size)]
    fields = {
        name: ["" if row is None else values[row] for row in rows]
        for name, values in link.sheet.fields.items()
    }
    return Join(fields, _conflicts(link), list(_remarks(link, source)))


def _link(samples: Axis, sheet: Axis) -> _Link | None:
    ours = [samples.fields[name] for name in id_fields(samples)]
    for match in (match_names, match_within, _match_around):
        for layout in _layouts(sheet, ours):
            links = [
                _Link(ids, layout, key, match(ids, layout.fields[key]))
                for ids, key in product(ours, id_fields(layout))
            ]
            enough = min(samples.size, layout.size) / 2
            if links := [link for link in links if len(link.pairs) > enough]:
                return max(links, key=lambda link: link.merit)
    return None


def _match_around(ids: Sequence[str], file_names: Sequence[str]) -> dict[int, int]:
    return {i: j for j, i in match_within(file_names, ids).items()}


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
    ids = link.sheet.fields[link.key]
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
