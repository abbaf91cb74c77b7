"""Cleaning, numbering and matching the names of samples, genes and fields."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]")

# The gene families whose symbols a spreadsheet takes for dates, by month.
_MONTHS = {2: "Feb", 3: "Mar", 4: "Apr", 9: "Sep", 10: "Oct", 11: "Nov", 12: "Dec"}
_MONTH = "|".join(_MONTHS.values())
_DATE = re.compile(
    rf"\d\d?[-./ ]+({_MONTH})([-./ ]\d+)?|({_MONTH})[-/ ]\d\d?|\d\d?[./]\d\d?[./]\d{{4}}", re.I
)
_ISO_DATE = re.compile(r"\d{4}-(\d\d)-(\d\d)(?:[ T]00:00:00)?")
_GAP = re.compile(r"[\W_]")
_MADE_NAME = re.compile(r"^x(?=[\d.])")
_PADDED = re.compile(r"0*(\d+)(\.0)?")


def as_text(value: Any) -> str:
    """A name or class as one clean line. Whole numbers lose their `.0`; missing becomes empty."""
    if not isinstance(value, str):
        if isinstance(value, bytes):
            return as_text(value.decode(errors="replace"))
        if value is None or value is np.ma.masked:
            return ""
        if isinstance(value, float | np.floating):
            return "" if np.isnan(value) else str(value).removesuffix(".0")
    text = str(value)
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def as_texts(values: Iterable[Any]) -> list[str]:
    """`as_text` of each. A look at all of them at once mostly shows that they are clean."""
    values = list(values)
    if set(map(type, values)) == {str}:
        joined = f" {' '.join(values)} "
        if joined.isascii() and joined.isprintable() and "  " not in joined:
            return values
    return [as_text(value) for value in values]


def listing(names: Iterable[str], most: int = 5) -> str:
    """The first few names, quoted, for a message."""
    names = list(names)
    shown = ", ".join(repr(name[:60]) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def numbered(names: Sequence[str], pattern: str = "{} ({} of {})") -> list[str]:
    """Unique names. The total is part of each, so a file with fewer repeats matches none."""
    totals = Counter(names)
    if len(totals) == len(names):
        return list(names)
    seen: Counter[str] = Counter()
    result = []
    for name in names:
        seen[name] += 1
        result.append(name if totals[name] == 1 else pattern.format(name, seen[name], totals[name]))
    return numbered(result, pattern)


def undated(name: str) -> str:
    """A gene turned into a date, without the year that the spreadsheet made up: `2-Sep`."""
    date = name[4:5] == "-" and _ISO_DATE.fullmatch(name)
    return f"{int(date[2])}-{_MONTHS[int(date[1])]}" if date and int(date[1]) in _MONTHS else name


def dates_among(names: Iterable[str]) -> list[str]:
    return list(filter(_DATE.fullmatch, names))


def match_names(wanted: Sequence[str], offered: Sequence[str]) -> dict[int, int]:
    """Positions in `wanted` to positions in `offered`.

    A name without an equal takes one that is merely spelt differently, as after R's
    `make.names`, provided that neither could be mistaken for a third.
    """
    if not wanted:
        return {}
    first = dict(zip(reversed(offered), range(len(offered))[::-1], strict=True))
    first.pop("", None)
    pairs = {i: first[name] for i, name in enumerate(wanted) if name in first}
    if len(pairs) == len(wanted) or not (theirs := _by_spelling(first.keys() - wanted)):
        return pairs
    unpaired = (i for i, name in enumerate(wanted) if name and i not in pairs)
    if near := {i: key for i in unpaired if (key := _spelling(wanted[i])) in theirs}:
        ours = _by_spelling(wanted)
        for i, key in near.items():
            other, *rivals = theirs[key]
            if len(ours[key]) == 1 and not rivals and not _differ_in_sign(wanted[i], other):
                pairs[i] = first[other]
    return pairs


def match_within(
    longer: Sequence[str], shorter: Sequence[str], shared: bool = False
) -> dict[int, int]:
    """Pair names such as `bam/S1_sorted.bam` with the one id, `S1`, that each holds as a word.

    Several names may hold the same id only if it is `shared`, as a patient's is.
    """
    ids = {_words(name): j for j, name in enumerate(shorter) if not name.isdigit()}
    lengths = {len(words) for words in ids if words}
    pairs = {}
    for i, words in enumerate(map(_words, longer)):
        found = {words[k : k + n] for n in lengths for k in range(len(words))} & ids.keys()
        if len(found) == 1:
            pairs[i] = ids[found.pop()]
    takers = Counter(pairs.values())
    return {i: j for i, j in pairs.items() if shared or takers[j] == 1}


def find_name(name: str, choices: Iterable[str]) -> str | None:
    """The choice that the user means by `name`, if there is one."""
    name, choices = as_text(name), list(choices)
    if name and name in choices:
        return name
    pairs = match_names([name], choices)
    return choices[pairs[0]] if pairs else None


def _by_spelling(names: Iterable[str]) -> dict[str, list[str]]:
    spellings: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        spellings.setdefault(_spelling(name), []).append(name)
    return spellings


@lru_cache(maxsize=2**16)  # One file's names are matched several times.
def _spelling(name: str) -> str:
    key = name.casefold() if name.isascii() and name.isalnum() else _GAP.sub(".", name.casefold())
    key = _MADE_NAME.sub("", key) if key[:1] == "x" else key
    if key[:1].isdigit() and (number := _PADDED.fullmatch(key)):
        key = number[1]
    # Not March: 1-Mar was either MARCH1 or MARC1.
    return re.sub(r"^(?:sept(?:in)?(\d+)|(\d+)\.sep)$", r"sept\1\2", key) if "sep" in key else key


def _differ_in_sign(one: str, other: str) -> bool:
    """`CD4.` may be `CD4+` or `CD4-`, but those two are not each other."""
    signs = [re.findall("[-+*]", name) for name in (one, other)]
    return all(signs) and signs[0] != signs[1]


def _words(name: str) -> tuple[str, ...]:
    """The aligner STAR glues `Aligned` or `ReadsPerGene` to the sample's name."""
    return tuple(re.findall(r"[^\W_]+", re.sub("Aligned|ReadsPerGene", ".", name).casefold()))
