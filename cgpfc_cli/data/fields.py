"""What a field's values say about its role: ids, or classes."""

from collections import Counter
from collections.abc import Sequence

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.names import find_name, match_names
from cgpfc_cli.data.table import Axis

_PLACEHOLDERS = (
    *("na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "?", "--", "'--", "---", "-666"),
    *("missing", "unknown", "not available", "not applicable", "not reported", "not evaluated"),
    *("not collected", "not provided", "discrepancy"),
)
# TCGA puts them in brackets.
NO_VALUE = frozenset({"", "[pending]", *_PLACEHOLDERS, *(f"[{word}]" for word in _PLACEHOLDERS)})


def is_serial(values: Sequence[str]) -> bool:
    """Row numbers, which say nothing about which sample or gene a row is."""
    return any(all(value == str(i) for i, value in enumerate(values, start)) for start in (0, 1))


def holds_classes(values: Sequence[str]) -> bool:
    counts = Counter(map(str.casefold, values))
    n_given = len(values) - sum(counts.pop(placeholder, 0) for placeholder in NO_VALUE)
    return 2 <= len(counts) <= max(2, 0.6 * n_given) and n_given > 2


def id_fields(axis: Axis) -> list[str]:
    """The fields that could name the rows, likeliest first."""
    able = [
        name
        for name, values in axis.fields.items()
        if name == axis.key
        or (
            len(set(values) - {""}) > (0 if words.is_id(name) else axis.size / 2)
            and not words.says(name, words.CLASS, words.LIKELY_CLASS, words.COVARIATE)
        )
    ]
    return sorted(
        able,
        key=lambda name: (
            name != axis.key,
            is_serial(axis.fields[name]),
            words.says(name, words.GENE_ANNOTATION),
            len(set(axis.fields[name])) <= axis.size / 2,
            not (words.is_id(name) or name == "column 1"),
        ),
    )


def with_stems(known: Sequence[str]) -> list[str]:
    """A model's features, and `TP53` for one that was numbered `TP53 (1 of 2)`."""
    return [*known, *(name.rpartition(" (")[0] for name in known if name.endswith(")"))]


def known_matches(axis: Axis, known: Sequence[str]) -> dict[str, int]:
    """How well each field that could name the rows matches a model's features, if at all."""
    wanted, scores = with_stems(known), {}
    for name in id_fields(axis) if known else ():
        values = axis.fields[name]
        if pairs := match_names(wanted, values):  # Those spelt the same count double.
            scores[name] = sum(1 + (wanted[i] == values[j]) for i, j in pairs.items())
    return scores


def prefer_known_names(axis: Axis, known: Sequence[str]) -> None:
    if scores := known_matches(axis, known):
        axis.key = max(scores, key=scores.__getitem__)


def prefer_unique_names(genes: Axis, ignore: Sequence[str]) -> None:
    """Of several columns of ids, one that tells all features apart."""
    ignored = {find_name(name, genes.fields) for name in ignore}
    for name in id_fields(genes):
        values = genes.fields[name]
        is_id = name == genes.key or (words.is_id(name) and not is_serial(values))
        is_id &= name not in ignored and not words.says(name, words.GENE_ANNOTATION)
        if is_id and len(set(values) - {""}) == genes.size:
            genes.key = name
            return
