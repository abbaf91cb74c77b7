"""Which samples come from one subject, going by the file's fields and by the values.

A model that meets a subject on both sides of a split scores by recognising it, even in noise.
"""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from math import log

import numpy as np
import pandas as pd

from cgpfc_cli.data import vocabulary
from cgpfc_cli.data.batches import name_words, names_batch
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.names import listing

FEWEST_GENES = 10  # with fewer, strangers often agree
MOST_GENES = 4000
MOST_PRODUCTS = 2e9  # of samples x samples x genes; many samples are compared on fewer genes
MOST_SAMPLES = 5000
MOST_REPLICATES = 10
# Replicates lie closer to each other than this share of the way to any other sample. Distinct
# patients come as close as 0.55, but only a few in a study, and so the second limit holds where
# most samples have such partners.
NEAR, NEAR_THROUGHOUT = 0.5, 0.8
FEWEST_SUBJECTS = 6  # where no name says that they are subjects; fewer may be conditions

_SUBJECT = re.compile(
    r"(host|bcr|source|original|study|unique|cases?|submitter)*"
    r"((patient|subject|donor|individual|participant|person|volunteer|proband|animal|mouse|mice"
    r"|rat|pig|monkey|fish|cellline)s?(submitter)?(ids?|name|no|nr|num|number|(bar)?code|uuid"
    r"|identifier)?|(case|host|pt|pat|subj|indiv|usubj)(submitter)?(id|no|number|barcode|uuid))(ch)?"
)
_SERIAL = re.compile(r"[^\W\d]*[\W_]*\d+")
_LAST_PART = re.compile(r"[\W_]+[^\W_]+$|(?<=\d)[^\W\d_]+\d*$")


def names_subject(name: str) -> bool:
    """Whether a field's name says patient, mouse, cell line or the like."""
    return bool(_SUBJECT.fullmatch("".join(name_words(name))))


def with_subjects(data: Dataset) -> Dataset:
    """The data, with each subject's samples and all near-identical ones in one group.

    Groups that the data have already are only ever joined. If they are the sample ids, the user
    has said that all samples are independent.
    """
    if data.groups is not None and (data.groups.to_numpy() == data.X.index.to_numpy()).all():
        return data
    y = np.zeros(len(data.X), int) if data.y is None else data.y.factorize()[0]
    neighbours, distances = _nearest(data.X.to_numpy())
    groups, notes = data.groups, list(data.notes)
    if len(y) > MOST_SAMPLES:
        notes.append(f"Above {MOST_SAMPLES:,} samples, the values are not searched for replicates.")
    if groups is None and (found := _subject_field(data, y, neighbours)):
        groups, note = found
        notes.append(note)
    sets = _replicates(neighbours, distances, y, data.X.shape[1])
    if sets := [s for s in sets if groups is None or groups.iloc[s].nunique() > 1]:
        if groups is None:
            groups = data.X.index.to_series(name="near-identical samples")
        for rows in sets:
            joined = groups.iloc[rows]
            groups = groups.mask(groups.isin(joined), joined.min())
        examples = listing(sorted(" = ".join(sorted(data.X.index[rows])) for rows in sets), 3)
        notes.append(
            f"Near-identical samples were taken for replicates, and stay in one fold: {examples}. "
            "--groups with the column of sample ids treats them as independent."
        )
    return replace(data, groups=groups, notes=tuple(notes))


def _subject_field(
    data: Dataset, y: np.ndarray, neighbours: np.ndarray
) -> tuple[pd.Series, str] | None:
    """Each sample's subject, and a note on where that was found."""
    fields = {name: _filled(values) for name, values in _repeating_fields(data)}
    # Of two such fields, the coarser keeps together all that the finer would.
    if named := [name for name in fields if names_subject(name)]:
        name = min(named, key=lambda name: fields[name].nunique())
        return fields[name], _field_note(name, "")
    ids = data.X.index.to_series(name="stem of the sample id")
    stems = _filled(ids.str.replace(_LAST_PART, "", regex=True))
    unnamed = [values for name, values in fields.items() if not _names_something_else(name)]
    best = max([*unnamed, stems], key=lambda values: _likeness(values, y, neighbours))
    if _likeness(best, y, neighbours) < log(1000):
        return None
    if best is not stems:
        return best, _field_note(str(best.name), " are alike, so they")
    example = listing(sorted(ids[stems == stems.mode()[0]]), 3)
    return stems, (
        f"Samples whose ids differ only at the end, such as {example}, are alike, so they stay in "
        "one fold. --groups with the column of sample ids treats them as independent."
    )


def _repeating_fields(data: Dataset) -> Iterator[tuple[str, pd.Series]]:
    for name, values in data.fields.items():
        given = values[values != ""]
        if 1 < given.nunique() < len(given) and (data.y is None or name != data.y.name):
            yield str(name), values


def _filled(values: pd.Series) -> pd.Series:
    """A sample without a value stands alone."""
    return values.mask(values == "", "sample " + values.index.to_series())


def _field_note(name: str, reason: str) -> str:
    return (
        f"Samples that share a {name!r}{reason} form a group, and stay in one fold. --groups "
        f"chooses another field; --ignore {name!r} leaves this one out."
    )


def _names_something_else(name: str) -> bool:
    kinds = vocabulary.CLASS, vocabulary.LIKELY_CLASS, vocabulary.COVARIATE
    return names_batch(name) or vocabulary.says(name, *kinds)


def _likeness(levels: pd.Series, y: np.ndarray, neighbours: np.ndarray) -> float:
    """Minus the log of the chance that so many samples share a level with their nearest.

    It is 0 unless the levels look like subjects: many, and either small or numbered. Subtypes
    and tissues make samples alike too, but they are few and large.
    """
    codes, names = levels.factorize()
    sizes = np.bincount(codes)
    rows = np.flatnonzero(sizes[codes] > 1)
    if len(names) < FEWEST_SUBJECTS or not len(rows) or not neighbours.size:
        return 0.0
    is_small = sizes[codes].mean() <= 5
    if not (is_small or all(map(_SERIAL.fullmatch, names))):
        return 0.0
    nearest = neighbours[rows, 0]
    once = (neighbours[nearest, 0] != rows) | (rows < nearest) | (sizes[codes[nearest]] == 1)
    rows, nearest = rows[once], nearest[once]
    share = float(np.mean(codes[rows] == codes[nearest]))
    # By chance the nearest would be any other sample of its class.
    mates = pd.crosstab(codes, y).to_numpy()[codes[rows], y[nearest]]
    itself = y[rows] == y[nearest]
    chance = float(np.mean((mates - itself) / (np.bincount(y)[y[nearest]] - itself)))
    if share <= chance or share < (0.25 if is_small else 0.8):
        return 0.0
    # Chernoff's bound on the binomial tail.
    misses = (1 - share) * log((1 - share) / (1 - chance)) if share < 1 else 0
    return len(rows) * (share * log(share / chance) + misses)


def _replicates(
    neighbours: np.ndarray, distances: np.ndarray, y: np.ndarray, n_genes: int
) -> list[list[int]]:
    """Sets of samples that are far closer to each other than to any other."""

    def closer_than(limit: float) -> list[list[int]]:
        rows, gaps = np.nonzero(distances[:, :-1] < limit * distances[:, 1:])
        votes = Counter(
            tuple(sorted([row, *neighbours[row, : gap + 1].tolist()]))
            for row, gap in zip(rows.tolist(), gaps.tolist(), strict=True)
        )
        agreed = [list(members) for members, n in votes.items() if n == len(members)]
        # A whole class that stands apart is a strong signal.
        sets = [s for s in agreed if not (np.bincount(y[s], minlength=len(sizes)) == sizes).any()]
        taken: set[int] = set()
        outermost = []
        for members in sorted(sets, key=len, reverse=True):
            if taken.isdisjoint(members):
                taken.update(members)
                outermost.append(members)
        return outermost

    sizes = np.bincount(y)
    loose = closer_than(NEAR_THROUGHOUT)
    if n_genes >= 50 and len(loose) >= FEWEST_SUBJECTS and sum(map(len, loose)) > len(y) / 2:
        return loose
    # Among strangers in d dimensions, the chance of a ratio below r is r^d for each sample.
    return closer_than(min(NEAR, (0.01 / len(y)) ** (1 / max(n_genes, 1))))


def _nearest(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's nearest others, in order, and how far they are on the genes that both have."""
    n = len(X)
    if X.shape[1] < FEWEST_GENES or not 4 <= n <= MOST_SAMPLES:
        return np.empty((n, 0), int), np.empty((n, 0))
    n_genes = int(np.clip(MOST_PRODUCTS / n**2, 100, MOST_GENES))
    values = _comparable(X[:, :: -(-X.shape[1] // n_genes)])
    known = np.isfinite(values).astype(np.float32)
    values = np.where(known, values, 0).astype(np.float32)
    squares, k = values**2, min(MOST_REPLICATES, max(2, n // 4))
    neighbours, distances = np.empty((n, k), int), np.empty((n, k))
    for rows in np.array_split(np.arange(n), n // 256 + 1):
        shared = known[rows] @ known.T
        total = squares[rows] @ known.T + known[rows] @ squares.T - 2 * values[rows] @ values.T
        # The floor hides rounding errors, which would rank exact copies.
        apart = np.sqrt(np.maximum(total / np.maximum(shared, 1), 1e-5))
        apart[shared < FEWEST_GENES] = apart.max()
        apart[np.arange(len(rows)), rows] = np.inf
        nearest = np.argpartition(apart, k - 1)[:, :k]
        order = np.take_along_axis(apart, nearest, 1).argsort()
        neighbours[rows] = np.take_along_axis(nearest, order, 1)
        distances[rows] = np.take_along_axis(apart, neighbours[rows], 1)
    return neighbours, distances


def _comparable(X: np.ndarray) -> np.ndarray:
    """On a log scale, without each sample's brightness, and with every gene of like weight."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # of empty genes
        size = np.abs(X)
        if np.nanmax(size) > 10 * np.median(size[size > 0]):
            X = X / np.nanmean(size, axis=1, keepdims=True)
            X = np.arcsinh(4 * X / np.median(np.abs(X[size > 0])))
        X = X - np.nanmean(X, axis=0)
        X -= np.nanmean(X, axis=1, keepdims=True)
        spread = np.nanstd(X, axis=0)
        return X / (spread + np.median(spread[spread > 0]))
