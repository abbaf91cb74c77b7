"""The one step from any format's raw table to a data set."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.annotation import separate_annotation
from cgpfc_cli.data.blocks import choose_block
from cgpfc_cli.data.counts import looks_like_counts
from cgpfc_cli.data.covariates import find_covariates
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.decoys import without_decoys
from cgpfc_cli.data.features import describe_features, name_features
from cgpfc_cli.data.fields import (
    NO_VALUE,
    holds_classes,
    id_fields,
    prefer_known_names,
    prefer_unique_names,
)
from cgpfc_cli.data.labels import (
    Fields,
    advice_on_labels,
    check_classes,
    find_field,
    label_choices,
    one_spelling,
)
from cgpfc_cli.data.long_form import pivoted
from cgpfc_cli.data.missing import mark_missing, where_missing_lies, without_markers
from cgpfc_cli.data.names import find_name, listing, match_names, numbered, repeated
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.orientation import find_orientation
from cgpfc_cli.data.sheets import Join, Sheet, barcode_patients, coverage, join
from cgpfc_cli.data.table import Axis, RawTable, without_genes
from cgpfc_cli.errors import InputError

_PATIENTS = "patient barcode"


def interpret(
    name: str,
    table: RawTable,
    options: ReadOptions,
    sheets: Sequence[Sheet] = (),
    known: Sequence[str] = (),
) -> Dataset:
    """`sheets` are those of `options.labels`. `known` are a model's features, at prediction."""
    sheets = sheets or [Sheet(rows) for rows in table.sheets]
    named = [_PATIENTS, *table.rows.fields, *(table.columns.names or ())]  # Before any reshaping.
    mark_missing(table, options.missing)
    if long := pivoted(table, options, known):
        table = long
    else:
        choose_block(table, options)
    named += [field for sheet in sheets for field in sheet.rows.fields]
    table, numeric = separate_annotation(table, options, known, named)
    orientation = find_orientation(table, options, sheets, known)
    X, samples, genes = table.values, table.rows, table.columns
    if orientation == "genes-in-rows":
        X, samples, genes = X.T, genes, samples
    notes = table.notes
    X = without_markers(X, options.missing, notes)
    if not table.orientation:
        prefer_unique_names(genes, options.ignore)
    prefer_known_names(genes, known)
    if not table.orientation:
        X, genes = _without_covariates(X, samples, genes, [*known, *options.keep], numeric)
    X, genes = without_decoys(X, genes, options.keep, known, notes)

    ids, faulty = _name_samples(samples, table, options)
    features = name_features(genes, known, notes)
    wants_label = not known or bool(options.label or options.labels)
    joined = _join(samples, sheets, options) if wants_label else Join()
    fields = _blanked(samples.fields | joined.fields, options.missing)
    label = _choose_label(fields, joined, table, options) if wants_label else None
    advice = "" if label or known else advice_on_labels(fields)
    notes += [advice] if advice else []
    groups = options.groups and find_field("groups", options.groups, fields)
    batch = options.batch and find_field("batch", options.batch, fields)
    for role in filter(None, (label, groups)):
        fields[role] = _read_field(role, fields, joined, table)
    notes += joined.notes if {label, groups} & joined.fields.keys() else []

    usable = _usable_samples(X, ids, label, fields, notes)
    _check_ids([name for i, name in faulty.items() if usable[i]])
    X = np.ascontiguousarray(X if usable.all() else X[usable], float)
    used = {label, groups, samples.key, genes.key}
    aside = [field for axis in (samples, genes) for field in axis.fields if field not in used]
    _note_set_aside(aside, numeric, table, options)
    facts = _facts(fields, ids, {label, groups, batch}, options)[usable]
    side = where_missing_lies(X, features, table.hints, [] if known else notes)
    return Dataset(
        name,
        pd.DataFrame(X, facts.index, features, copy=False),
        facts[label] if label else None,
        _groups(facts[groups]) if groups else None,
        looks_like_counts(X, features, table.hints, table.format, notes),
        tuple(notes),
        table.format,
        orientation,
        tuple(aside),
        advice,
        facts,
        describe_features(genes, features),
        missing_is_low=side == "low",
        missing_is_high=side == "high",
    )


def _without_covariates(
    X: np.ndarray, samples: Axis, genes: Axis, spared: list[str], numeric: list[str]
) -> tuple[np.ndarray, Axis]:
    """Covariates become fields of the samples, and their names are added to `numeric`."""
    names = genes.names or []
    found = find_covariates(X, genes)
    kept = match_names(spared, [names[j] for j in found]).values() if found else ()
    if not (found := [j for i, j in enumerate(found) if i not in kept]):
        return X, genes
    numeric += [samples.add(names[j], X[:, j]) for j in found]
    return without_genes(X, genes, found)


def _name_samples(
    samples: Axis, table: RawTable, options: ReadOptions
) -> tuple[list[str], dict[int, str]]:
    """Make a field of unique ids the key, adding one if the file has none.

    Also returns the ids that had to be numbered although they should be unique, by position.
    """
    names = samples.names
    if names and len(set(names) - {""}) == samples.size:
        return names, {}
    roles = {find_name(name, samples.fields) for name in options.roles}
    for other in id_fields(samples):
        values = samples.fields[other]
        is_unique = len(set(values) - {""}) == samples.size
        if is_unique and other not in roles and (words.is_id(other) or holds_classes(names or ())):
            samples.key = other
            return values, {}
    faulty = {}
    if names and samples.key not in roles and not holds_classes(names):
        repeats = repeated(names)
        table.notes.append(f"Repeated sample ids were numbered: {listing(repeats)}.")
        ids = numbered([name or "unnamed" for name in names])
        if not table.orientation:  # Every plate has the same controls.
            wrong = {name for name in repeats if not words.CONTROL.search(name)} | {""}
            faulty = {i: name for i, name in enumerate(names) if name in wrong}
    else:
        table.notes.append("The samples have no ids of their own, so they are numbered.")
        ids = [f"sample{i}" for i in range(1, samples.size + 1)]
    samples.key = samples.add("position", ids)
    return ids, faulty


def _check_ids(faulty: list[str]) -> None:
    if faulty:
        fault = f"repeat: {listing(dict.fromkeys(faulty))}" if all(faulty) else "are empty"
        raise InputError(
            f"Some sample ids {fault}. Give each sample its own id. To keep a patient's samples "
            "in one fold, name the patients' column with --groups."
        )


def _join(samples: Axis, sheets: Sequence[Sheet], options: ReadOptions) -> Join:
    if options.labels:
        return join(samples, sheets, options.label, options.labels)
    if not any(coverage(samples, sheet, None) for sheet in sheets):
        return Join()
    joined = join(samples, sheets, options.label, "another table of the file")
    for name in samples.fields:
        joined.fields.pop(name, None)
        joined.conflicts.pop(name, None)
    return joined


def _blanked(fields: Fields, markers: Sequence[str]) -> Fields:
    """With nothing in place of a placeholder."""
    nothing = NO_VALUE | {marker.casefold() for marker in markers}
    return {
        name: ["" if value.casefold() in nothing else value for value in values]
        for name, values in fields.items()
    }


def _choose_label(
    fields: Fields, joined: Join, table: RawTable, options: ReadOptions
) -> str | None:
    if options.label:
        return find_field("label", options.label, fields)
    if table.label in fields and not options.labels:
        return table.label
    taken = {find_name(name, fields) for name in (*options.roles, *options.ignore)}
    own, theirs = (
        {n: v for n, v in fields.items() if n not in taken and (n in joined.fields) == is_joined}
        for is_joined in (False, True)
    )
    choices = (
        label_choices(theirs) if options.labels else label_choices(own) or label_choices(theirs)
    )
    if len(choices) == 1:
        table.notes.append(f"The classes were taken from {choices[0]!r}. --label chooses another.")
        return choices[0]
    if options.labels:
        raise InputError(f"{options.labels}: {advice_on_labels(theirs)}")
    return None


def _facts(
    fields: Fields, ids: list[str], roles: set[str | None], options: ReadOptions
) -> pd.DataFrame:
    """The fields, but for those that only repeat the ids or that the user wants ignored."""
    if any(patients := barcode_patients(ids)) and patients not in fields.values():
        fields = {_PATIENTS: patients} | fields
    ignored = {find_name(name, fields) for name in options.ignore}
    kept = [n for n, values in fields.items() if n in roles or (values != ids and n not in ignored)]
    return pd.DataFrame({name: fields[name] for name in kept}, ids, dtype=str)


def _read_field(name: str, fields: Fields, joined: Join, table: RawTable) -> list[str]:
    if name in joined.conflicts:
        raise InputError(
            f"The sample sheet lists {joined.conflicts[name]!r} more than once, with different "
            f"values of {name!r}. Keep one row for each sample."
        )
    keep_apart = table.declares_classes and name not in joined.fields
    return one_spelling(name, fields[name], table.notes, keep_apart)


def _usable_samples(
    X: np.ndarray, ids: list[str], label: str | None, fields: Fields, notes: list[str]
) -> np.ndarray:
    usable = np.isfinite(X).any(axis=1)
    if not usable.all():
        notes.append(f"Left out, as they have no values: {listing(_where(~usable, ids))}.")
    if label:
        check_classes(label, fields[label])
        if (unlabelled := usable & (np.array(fields[label], object) == "")).any():
            notes.append(
                f"Left out, as they have no {label!r}: {listing(_where(unlabelled, ids))} "
                f"({unlabelled.sum()} of {len(ids)} samples)."
            )
            usable &= ~unlabelled
    if not usable.any():
        raise InputError("Every sample lacks either its values or its class.")
    return usable


def _where(marked: np.ndarray, names: Sequence[str]) -> list[str]:
    return [names[i] for i in np.flatnonzero(marked).tolist()]


def _groups(groups: pd.Series) -> pd.Series:
    if (groups == "").any():
        raise InputError(
            f"--groups: {groups.name!r} is empty for {listing(groups.index[groups == ''])}. Fill "
            "it in; a sample that stands alone needs a value of its own."
        )
    return groups


def _note_set_aside(
    aside: list[str], numeric: list[str], table: RawTable, options: ReadOptions
) -> None:
    ignored = {find_name(name, aside) for name in options.ignore}
    unasked = [name for name in aside if name not in ignored]
    if numbers := [name for name in unasked if name in numeric]:
        table.notes.append(
            f"Set aside as annotation, though they hold numbers: {listing(numbers, 12)}. "
            "--keep uses one as data."
        )
    if text := [name for name in unasked if name not in numeric]:
        table.notes.append(f"Set aside as annotation: {listing(text)}.")
