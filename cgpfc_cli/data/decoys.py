"""The rows that MaxQuant lists among the proteins, and marks as none of the sample's."""

from collections.abc import Sequence

import numpy as np

from cgpfc_cli.data.fields import with_stems
from cgpfc_cli.data.names import find_name, match_names
from cgpfc_cli.data.table import Axis, without_genes

# Each column of + marks, under its names in all versions.
_MARKS = {
    "Reverse": ("Reverse", "Decoy"),
    "Potential contaminant": ("Potential contaminant", "Contaminant"),
    "Only identified by site": ("Only identified by site",),
}
# How such ids begin, for a table that has lost the column.
_PREFIXES = {"Reverse": "REV__", "Potential contaminant": "CON__"}


def names_mark(name: str) -> bool:
    return any(find_name(name, titles) for titles in _MARKS.values())


def without_decoys(
    X: np.ndarray, genes: Axis, keep: Sequence[str], known: Sequence[str], notes: list[str]
) -> tuple[np.ndarray, Axis]:
    """`keep` may name proteins or marks. A model's features, `known`, stay too."""
    marked = {
        mark: rows
        for mark, titles in _MARKS.items()
        if not any(find_name(name, titles) for name in keep) and (rows := _marked(genes, mark))
    }
    if not marked:
        return X, genes
    names = genes.names or []
    spared = {names[j] for j in match_names([*keep, *with_stems(known)], names).values()}
    found = {j for rows in marked.values() for j in rows if not (names and names[j] in spared)}
    if not 0 < len(found) < genes.size:
        return X, genes
    counts = ", ".join(f"{mark!r} ({len(rows & found):,})" for mark, rows in marked.items())
    notes.append(
        f"Left out, as MaxQuant marks them: {counts}. --keep with a mark's name, or a protein's, "
        "brings them back."
    )
    return without_genes(X, genes, list(found))


def _marked(genes: Axis, mark: str) -> set[int]:
    for title in _MARKS[mark]:
        if column := find_name(title, genes.fields):
            return {j for j, sign in enumerate(genes.fields[column]) if sign == "+"}
    if prefix := _PREFIXES.get(mark):
        return {j for j, name in enumerate(genes.names or ()) if name.startswith(prefix)}
    return set()
