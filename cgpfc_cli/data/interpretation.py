"""The one step from any format's raw table to a data set."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.annotation import separate_annotation
from cgpfc_cli.data.counts import looks_like_counts
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.features import describe_features, name_features
from cgpfc_cli.data.fields import NO_VALUE, holds_classes, id_fields
from cgpfc_cli.data.labels import (
    advice_on_labels,
    check_classes,
    find_field,
    label_choices,
    one_spelling,
)
from cgpfc_cli.data.names import find_name, listing, numbered, repeated
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.orientation import find_orientation
from cgpfc_cli.data.sheets import Join, Sheet, coverage, join
from cgpfc_cli.data.table import Axis, RawTable
from cgpfc_cli.errors import InputError


def interpret(
    name: str,
    table: RawTable,
    options: ReadOptions,
    sheets: Sequence[Sheet] = (),
    known: Sequence[str] = (),
) -> Dataset:
    """`sheets` are those of `options.labels`. `known` are a model's features, at prediction."""
    sheets = sheets or [Sheet(rows) for rows in table.sheets]
    sheet_fields = [field for sheet in sheets for field in sheet.rows.fields]
    table, numeric = separate_annotation(table, options, known, sheet_fields)
    orientation = find_orientation(table, options, sheets, known)
    X, samples, genes = table.values, table.rows, table.columns
    if orientation == "genes-in-rows":
        X, samples, genes = X.T, genes, samples
    notes = table.notes

    _refuse_long_form(samples, genes)
    ids = _name_samples(samples, table, options)
    features = name_features(genes, known, notes)
    wants_label = not known or bool(options.label or options.labels)
    joined = _join(samples, sheets, options) if wants_label else Join()
    fields = samples.fields | joined.fields
    label = _choose_label(samples, joined, table, options) if wants_label else None
    advice = "" if label or known else advice_on_labels(fields)
    notes += [advice] if advice else []
    groups = options.groups and find_field("groups", options.groups, fields)
    if options.batch:
        find_field("batch", options.batch, fields)
    y = _read_field(label, fields, joined, table) if label else None
    in_group = _read_field(groups, fields, joined, table) if groups else None
    notes += joined.notes if {label, groups} & joined.fields.keys() else []

    usable = _usable_samples(X, ids, label, y, notes)
    X = np.ascontiguousarray(X if usable.all() else X[usable], float)
    if infinite := np.isinf(X).sum():
        X = np.where(np.isinf(X), np.nan, X)
        notes.append(f"Infinite values were read as missing: {infinite:,} of them.")

    index = pd.Index(ids)[usable]
    used = {label, groups, samples.key, genes.key}
    aside = [field for axis in (samples, genes) for field in axis.fields if field not in used]
    _note_set_aside(aside, numeric, table, options)
    facts = {
        field: ["" if value.casefold() in NO_VALUE else value for value in values]
        for field, values in fields.items()
        if values != ids and field not in {find_name(name, fields) for name in options.ignore}
    }
    facts |= {
        field: values for field, values in ((groups, in_group), (label, y)) if field and values
    }
    return Dataset(
        name,
        pd.DataFrame(X, index, features, copy=False),
        None if y is None else pd.Series(np.array(y, object)[usable].tolist(), index, name=label),
        _groups(groups, in_group, usable, index) if groups and in_group else None,
        looks_like_counts(X, features, name, table.format, notes),
        tuple(notes),
        table.format,
        orientation,
        tuple(aside),
        advice,
        pd.DataFrame(facts, ids, dtype=str)[usable],
        describe_features(genes, features),
    )


def _refuse_long_form(samples: Axis, genes: Axis) -> None:
    repeating = [name for name, values in samples.fields.items() if holds_classes(values)]
    ids = [
        [name for name in repeating if words.says(name, kind)]
        for kind in (words.SAMPLE_ID, words.GENE_ID)
    ]
    if all(ids) and genes.size < 5:
        raise InputError(
            f"This is a long table, with a row for each pair of {ids[0][0]!r} and {ids[1][0]!r}. "
            "Pivot it to a row for each sample and a column for each gene."
        )


def _name_samples(samples: Axis, table: RawTable, options: ReadOptions) -> list[str]:
    """Make a field of unique ids the key, adding one if the file has none."""
    names = samples.names
    if names and len(set(names) - {""}) == samples.size:
        return names
    roles = {find_name(name, samples.fields) for name in (options.label, options.groups) if name}
    for other in id_fields(samples):
        values = samples.fields[other]
        is_unique = len(set(values) - {""}) == samples.size
        if is_unique and other not in roles and (words.is_id(other) or holds_classes(names or ())):
            samples.key = other
            return values
    if names and samples.key not in roles and not holds_classes(names):
        if not table.orientation:
            fault = f"repeat: {listing(repeated(names))}" if all(names) else "are empty"
            raise InputError(
                f"Some sample ids in {samples.key!r} {fault}. Give each sample its own id. To keep "
                "a patient's samples in one fold, name the patients' column with --groups."
            )
        table.notes.append(f"Repeated sample ids were numbered: {listing(repeated(names))}.")
        ids = numbered([name or "unnamed" for name in names])
    else:
        table.notes.append("The samples have no ids of their own, so they are numbered.")
        ids = [f"sample{i}" for i in range(1, samples.size + 1)]
    samples.key = samples.add("position", ids)
    return ids


def _join(samples: Axis, sheets: Sequence[Sheet], options: ReadOptions) -> Join:
    if options.labels:
        return join(samples, sheets, options.label, options.labels)
    named = [name for name in (options.label, options.groups) if name]
    is_complete = all(find_name(name, samples.fields) for name in named) and (
        options.label or label_choices(samples.fields)
    )
    if is_complete or not any(coverage(samples, sheet, None) for sheet in sheets):
        return Join()
    return join(samples, sheets, options.label, "another table of the file")


def _choose_label(samples: Axis, joined: Join, table: RawTable, options: ReadOptions) -> str | None:
    fields = samples.fields | joined.fields
    if options.label:
        return find_field("label", options.label, fields)
    if table.label in fields and not options.labels:
        return table.label
    offered = dict(joined.fields if options.labels else fields)
    for name in filter(None, (options.groups, *options.ignore)):
        offered.pop(find_name(name, offered) or "", None)
    choices = label_choices(offered)
    if len(choices) == 1:
        table.notes.append(f"The classes were taken from {choices[0]!r}. --label chooses another.")
        return choices[0]
    if options.labels:
        raise InputError(f"{options.labels}: {advice_on_labels(offered)}")
    return None


def _read_field(
    name: str, fields: dict[str, list[str]], joined: Join, table: RawTable
) -> list[str]:
    if name in joined.conflicts:
        raise InputError(
            f"The sample sheet lists {joined.conflicts[name]!r} more than once, with different "
            f"values of {name!r}. Keep one row for each sample."
        )
    keep_apart = table.declares_classes and name not in joined.fields
    return one_spelling(name, fields[name], table.notes, keep_apart)


def _usable_samples(
    X: np.ndarray, ids: list[str], label: str | None, y: list[str] | None, notes: list[str]
) -> np.ndarray:
    usable = np.isfinite(X).any(axis=1)
    if not usable.all():
        notes.append(f"Left out, as they have no values: {listing(_where(~usable, ids))}.")
    if label and y:
        check_classes(label, y)
        if (unlabelled := usable & (np.array(y, object) == "")).any():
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


def _groups(name: str, values: list[str], usable: np.ndarray, index: pd.Index) -> pd.Series:
    groups = pd.Series(_where(usable, values), index, name=name)
    if (groups == "").any():
        raise InputError(
            f"--groups: {name!r} is empty for {listing(index[groups == ''])}. Fill it in; a sample "
            "that stands alone needs a value of its own."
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
