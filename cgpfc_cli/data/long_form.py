"""Long tables, with a row for each pair of a sample and a feature, turned into matrices."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.annotation import check_numbers
from cgpfc_cli.data.cells import NUMBER, TEXT
from cgpfc_cli.data.limits import check_shape
from cgpfc_cli.data.names import as_text, find_name, listing, numbered
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.subjects import names_subject
from cgpfc_cli.data.table import Axis, RawTable
from cgpfc_cli.errors import InputError

MAX_COLUMNS = 100
FEW_NUMBERS = 6
_FEATURES = (words.SYMBOL, words.GENE_ID, words.ASSAY, words.VARIABLE)


def pivoted(table: RawTable, options: ReadOptions, known: Sequence[str]) -> RawTable | None:
    """The matrix that a long table spells out, or None if the table is not long."""
    if table.orientation or not table.columns.names or table.columns.size > MAX_COLUMNS:
        return None
    names = numbered(table.columns.names)
    if not set(names).isdisjoint(known):
        return None
    numeric = _numeric_columns(table, names, options)
    named = [name for name in numeric if words.says(name, words.MEASUREMENT)]
    if options.values:
        named = list(filter(None, [find_name(options.values, names)]))
    headings = [*table.rows.fields, *names]
    samples = _samples(headings)
    if not (named or samples or len(numeric) <= FEW_NUMBERS):
        return None
    likely = _columns(table, names, {*samples, *(n for n in headings if words.says(n, *_FEATURES))})
    if not (likely.nunique() <= table.rows.size / 2).any():
        return None
    rest = _columns(table, names, set(headings) - {*named, *likely})
    columns = pd.concat([likely, rest], axis=1)
    columns = columns[[name for name in dict.fromkeys(headings) if name not in named]]
    columns = columns.drop(columns=[find_name(n, columns) for n in options.ignore], errors="ignore")
    keys = _keys(columns, named, numeric, options)
    if keys is None:
        return None
    values = named or [name for name in numeric if name not in keys]
    if len(values) != 1:
        raise InputError(
            f"This is a long table, with a row for each pair of {keys[0]!r} and {keys[1]!r}. Its "
            f"values could be in {listing(values, 20) or 'no column'}. Choose with --values."
        )
    position = names.index(values[0])
    if table.cells:
        check_numbers(table, table.cells.kinds[:, [position]], range(len(columns)), [position])
    columns = columns.drop(columns=values, errors="ignore")
    return _spread(table, columns, *keys, values[0], table.values[:, position])


def _numeric_columns(table: RawTable, names: list[str], options: ReadOptions) -> list[str]:
    """Those that could hold measurements."""
    if table.cells:
        kinds = table.cells.kinds[:: table.rows.size // 1000 + 1]
        is_numeric = (kinds == NUMBER).sum(axis=0) > (kinds == TEXT).sum(axis=0) / 9
        names = [name for name, numeric in zip(names, is_numeric, strict=True) if numeric]
    taken = {find_name(name, names) for name in (*options.roles, *options.ignore)}
    return [name for name in names if name and name not in taken and not words.is_annotation(name)]


def _columns(table: RawTable, names: list[str], wanted: set[str]) -> pd.DataFrame:
    """These columns, as categories of text."""
    places = [j for j, name in enumerate(names) if name in wanted]
    raw = table.cells.columns(places) if table.cells else table.values.T[places]
    found = [(name, column) for name, column in table.rows.fields.items() if name in wanted]
    columns = {}
    for name, column in [*found, *zip((names[j] for j in places), raw, strict=True)]:
        codes, levels = pd.factorize(np.asarray(column, object), use_na_sentinel=False)
        columns[name] = pd.Categorical([as_text(level) for level in levels])[codes]
    return pd.DataFrame(columns)


def _samples(names: Sequence[str]) -> list[str]:
    found = [n for n in names if words.says(n, words.SAMPLE_ID, words.FILE) or names_subject(n)]
    return sorted(found, key=names_subject)


def _keys(
    columns: pd.DataFrame, named: list[str], numeric: list[str], options: ReadOptions
) -> tuple[str, str] | None:
    """The columns of the samples and of the features. The names in both come round again."""
    sizes = columns.nunique()
    label = options.label and find_name(options.label, columns)
    repeating = [n for n in columns if 1 < sizes[n] <= len(columns) / 2 and n != label]
    samples = _samples(repeating)
    is_plain = len(numeric) == 1 or bool(named and (options.values or len(numeric) <= FEW_NUMBERS))
    # A wide table, too, may have a `target` or an `assay`, but of few kinds.
    fewest = 3 if is_plain else 10
    features = [
        name
        for kind in _FEATURES
        for name in repeating
        if words.says(name, kind)
        and sizes[name] >= (2 if kind is words.GENE_ID and samples and named else fewest)
        and (named or not words.says(name, words.CLASS) or (samples and len(numeric) == 1))
    ]
    pairs = list(product(samples, features))
    if not pairs and is_plain:
        # Where only one of the two is named, the other is what tells its rows apart.
        others = [n for n in repeating if not words.says(n, words.CLASS, words.LIKELY_CLASS)]
        others = [n for n in others if not words.says(n, words.COVARIATE) or names_subject(n)]
        pairs = list(product(others, features) if features else product(samples, others))
        pairs = [(a, b) for a, b in pairs if a != b and _distinct(columns, a, b) == len(columns)]
        pairs = pairs if features or options.values or len(numeric) == 1 else []
    if pairs:
        return max(pairs, key=lambda pair: _distinct(columns, *pair))
    # Transcripts or peptides share their gene, and each has a row of its own.
    own = [n for n in columns if sizes[n] > len(columns) / 2 and words.says(n, words.GENE_ID)]
    if features and is_plain and not own:
        raise InputError(
            f"This is a long table, with several rows for each {features[0]!r}, but it names no "
            "samples. Add a column `sample` that says which rows were measured together."
        )
    if named and is_plain and samples and not (features or names_subject(samples[0])):
        raise InputError(
            f"This is a long table, with several rows for each {samples[0]!r}, but it names no "
            "features. Add a column `gene` that says what each row measures."
        )
    return None


def _distinct(columns: pd.DataFrame, *names: str) -> int:
    return len(columns) - int(columns.duplicated(list(names)).sum())


def _sample_keys(columns: pd.DataFrame, sample: str, feature: str) -> list[str]:
    """With any column, such as the visit, that cuts a sample into sets of all its features."""
    keys = [sample]
    for name in columns.columns.drop([sample, feature]):
        pairs = _distinct(columns, *keys, feature)
        if pairs == len(columns):
            break
        gain = _distinct(columns, *keys, name, feature) / pairs
        if gain > 1 and _distinct(columns, *keys, name) / _distinct(columns, *keys) < 1.1 * gain:
            keys.append(name)
    return keys


def _spread(
    table: RawTable, columns: pd.DataFrame, sample: str, feature: str, name: str, values: np.ndarray
) -> RawTable:
    is_named = ((columns[sample] != "") & (columns[feature] != "")).to_numpy()
    if not is_named.any():
        raise InputError(f"No row has both its {sample!r} and its {feature!r}. Fill them in.")
    columns, values = columns[is_named], values[is_named]
    keys = _sample_keys(columns, sample, feature)
    rows, row_of = _side(columns, keys)
    genes, gene_of = _side(columns.drop(columns=list(rows.fields.keys() - {feature})), [feature])
    if len(keys) > 1:
        rows.add("subject", rows.fields[sample])
        parts = zip(*(rows.fields[key] for key in keys), strict=True)
        rows.key = rows.add("sample", map(" ".join, parts))
    check_shape(rows.size, genes.size)
    means = pd.Series(values).groupby(row_of * genes.size + gene_of).mean()
    matrix = np.full((rows.size, genes.size), np.nan)
    matrix.flat[means.index] = means

    table.notes.append(
        f"Read as a long table: samples by {listing(keys)}, features by {feature!r}, and values "
        f"from {name!r}. --values chooses another column."
    )
    if repeats := len(values) - len(means):
        table.notes.append(f"{repeats:,} rows repeat a sample's feature. Repeats were averaged.")
    if unused := [n for n in columns if n not in rows.fields and n not in genes.fields]:
        table.notes.append(f"Left out, as they vary by sample and by feature: {listing(unused)}.")
    is_open = words.says(feature, words.VARIABLE) and not _samples([sample])
    return replace(
        table,
        values=matrix,
        rows=rows,
        columns=genes,
        cells=None,
        evident_orientation=None if is_open else "samples-in-rows",
        hints=table.hints | {name},
    )


def _side(columns: pd.DataFrame, keys: list[str]) -> tuple[Axis, np.ndarray]:
    """An axis with all columns that the keys determine, and each row's place on it."""
    places = columns.groupby(keys, sort=False, observed=True).ngroup().to_numpy()
    first = np.unique(places, return_index=True)[1]
    axis = Axis(len(first), key=keys[0])
    for name, column in columns.items():
        codes = column.cat.codes.to_numpy()
        if (codes == codes[first][places]).all():
            axis.fields[str(name)] = column.iloc[first].tolist()
    return axis, places
