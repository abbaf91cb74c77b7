"""Which field holds the classes, and one spelling for each class."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.cells import is_number
from cgpfc_cli.data.fields import NO_VALUE, holds_classes
from cgpfc_cli.data.names import find_name, listing
from cgpfc_cli.errors import InputError, suggestion

Fields = dict[str, list[str]]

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
    # Unasked, a class of one sample or of measurements is more likely none.
    likely = [n for n in likely if _are_shared(fields[n]) and not _are_measurements(fields[n], 1)]
    return [name for name in plain if name in able] or likely or plain


def advice_on_labels(fields: Fields) -> str:
    able = [name for name, values in fields.items() if holds_classes(values)]
    if not able:
        return (
            "No classes were found. Give a sample sheet with --labels, or a column with --label. "
            "Only classes are supported, not numeric outcomes."
        )
    return f"The classes could be in {listing(able, 12)}. Choose with --label."


def one_spelling(
    name: str, values: Sequence[str], notes: list[str], keep_apart: bool = False
) -> list[str]:
    """Merge values that differ only in case, spaces or a final full stop."""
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
    if _are_measurements(given, max(5, min(10, len(given) // 2))):
        raise InputError(
            f"{name!r} holds numbers ({listing(dict.fromkeys(given), 3)}) and not classes. Only "
            "classes are supported, not numeric outcomes: cut it into classes, or choose another "
            "with --label."
        )
    if len(set(given)) == len(given) > 5:
        raise InputError(
            f"{name!r} differs for every sample ({listing(given, 3)}), so it holds ids and "
            "not classes. Choose another with --label."
        )


def _are_shared(values: Sequence[str]) -> bool:
    return (
        sum(n > 1 for value, n in Counter(values).items() if value.casefold() not in NO_VALUE) > 1
    )


def _are_measurements(values: Sequence[str], most_classes: int) -> bool:
    """Numbers of more kinds than that, unless they are small codes that samples share."""
    kinds = {value for value in values if value.casefold() not in NO_VALUE}
    if len(kinds) <= most_classes or not all(map(is_number, kinds)):
        return False
    codes = [re.fullmatch(r"[-+]?(\d{1,6})([.,]0*)?", value) for value in kinds]
    are_codes = all(code and int(code[1]) <= max(10, 1.5 * len(kinds)) for code in codes)
    return not (are_codes and holds_classes(values))


def _meaning(value: str) -> str:
    folded = unicodedata.normalize("NFKC", value).casefold().replace(" ", "")
    return re.sub(r"(?<=\d)[.,]0+$|(?<=.)\.$", "", folded)
