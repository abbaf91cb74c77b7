"""Which field holds the classes, and one spelling for each class."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.fields import NO_VALUE, holds_classes
from cgpfc_cli.data.names import find_name, listing
from cgpfc_cli.errors import InputError, suggestion

Fields = Mapping[str, list[str]]

# AA, Aa and aa are three genotypes.
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")


def find_field(option: str, name: str, fields: Fields) -> str:
    """The field that the user names with `--option`."""
    found = find_name(name, fields)
    if found is None:
        advice = suggestion(name, fields) if fields else "Give a sample sheet with --labels."
        raise InputError(f"--{option}: the samples have no column or field {name!r}. {advice}")
    return found


def label_choices(fields: Fields) -> list[str]:
    """The fields that could hold the classes. A single one is safe to use unasked."""
    able = [name for name, values in fields.items() if holds_classes(values)]
    plain = [name for name in fields if words.says(name, words.CLASS)]
    likely = [n for n in able if not (words.says(n, words.COVARIATE) or words.is_id(n))]
    return [name for name in plain if name in able] or likely or plain


def advice_on_labels(fields: Fields) -> str:
    able = [name for name, values in fields.items() if holds_classes(values)]
    if not able:
        return "No classes were found. Give a sample sheet with --labels, or a column with --label."
    return f"The classes could be in {listing(able, 12)}. Choose with --label."


def one_spelling(
    name: str, values: Sequence[str], notes: list[str], keep_apart: bool = False
) -> list[str]:
    """Merge values that differ only in case, spaces or a final full stop. Missing becomes empty."""
    values = ["" if value.casefold() in NO_VALUE else value for value in values]
    spellings: dict[str, list[str]] = {}
    for value, _ in Counter(values).most_common():
        spellings.setdefault(_meaning(value), []).append(value)
    merged = {}
    for meaning, alike in spellings.items():
        if len(alike) == 1:
            continue
        if keep_apart or _GENOTYPE.fullmatch(meaning):
            notes.append(f"In {name!r}, {listing(alike)} are alike but were kept apart.")
        else:
            notes.append(f"In {name!r}, {listing(alike[1:])} was read as {alike[0]!r}.")
            merged.update(dict.fromkeys(alike, alike[0]))
    return [merged.get(value, value) for value in values]


def check_classes(name: str, values: Sequence[str]) -> None:
    given = [value for value in values if value]
    if not given:
        raise InputError(f"{name!r} is empty for every sample. Choose another with --label.")
    if len(set(given)) == len(given) > 5:
        raise InputError(
            f"{name!r} differs for every sample ({listing(given, 3)}), so it holds ids or "
            "measurements and not classes. Choose another with --label."
        )


def _meaning(value: str) -> str:
    folded = unicodedata.normalize("NFKC", value).casefold().replace(" ", "")
    return re.sub(r"(?<=\d)[.,]0+$|(?<=.)\.$", "", folded)
