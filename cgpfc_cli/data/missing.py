"""The markers of missing cells, and what the pattern of those cells says about their values."""

import re
from collections.abc import Collection, Sequence
from typing import Literal

import numpy as np
import pandas as pd

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.cells import MALFORMED, MISSING, is_number
from cgpfc_cli.data.names import as_text
from cgpfc_cli.data.table import RawTable

MAX_EVIDENCE = 200
_UNDETECTED = re.compile(r"undet|filtered|^n\.?d\.?$|^<|lo[dq]|^b[dq]l$|^0$|not.detected", re.I)
_CYCLES = re.compile(r"undet|^(c[tqp]|crt)\b|\bc[tq]$", re.I)


def mark_missing(table: RawTable, markers: Sequence[str]) -> None:
    """Let the user's markers in text be missing cells, and note the markers that the file uses."""
    table.hints.update(markers)
    if (cells := table.cells) is None:
        return
    if meant := {as_text(marker).casefold() for marker in markers}:
        for row, kinds in zip(cells.rows, cells.kinds, strict=True):
            texts, places = row.cells, np.flatnonzero(kinds >= MALFORMED).tolist()
            kinds[[j for j in places if as_text(texts[j]).casefold() in meant]] = MISSING
    marked = np.flatnonzero((cells.kinds == MISSING).any(axis=1))
    for i in marked[:: len(marked) // 20 + 1]:
        texts = cells.rows[i].cells
        table.hints.update(texts[j].strip() for j in np.flatnonzero(cells.kinds[i] == MISSING))


def without_markers(X: np.ndarray, markers: Sequence[str], notes: list[str]) -> np.ndarray:
    """NaN for infinities, and for markers that are numbers, such as -999."""
    if infinite := np.isinf(X).sum():
        X = np.where(np.isinf(X), np.nan, X)
        notes.append(f"Infinite values were read as missing: {infinite:,} of them.")
    numbers = pd.to_numeric([m.replace(",", ".") for m in markers if is_number(m)], errors="coerce")
    return np.where(np.isin(X, numbers), np.nan, X) if len(numbers) else X


def where_missing_lies(
    X: np.ndarray, genes: Sequence[str], hints: Collection[str], notes: list[str]
) -> Literal["low", "high"] | None:
    """The end of the scale beyond which missing values lie, if there was too little to measure."""
    if not np.isnan(X).any():
        return None
    some = X[:: len(X) // MAX_EVIDENCE + 1, :: X.shape[1] // 5000 + 1]
    given = some[~np.isnan(some)]
    if not given.size:
        return None
    lowest, median, highest = np.quantile(given, [0, 0.5, 1])
    trend = _trend(some)
    could_be_cycles = lowest > 0 and median > 15 and highest <= 50
    if could_be_cycles and (trend > 0 or any(map(_CYCLES.search, hints))):
        notes.append(
            "The values look like qPCR cycles, where a missing one means too little to detect. "
            "Each will count as its sample's highest."
        )
        return "high"
    are_intensities = any(map(words.INTENSITY.search, hints)) or (
        lowest >= 0 and (median > 10_000 or words.mostly(words.PROTEIN_NAME, genes))
    )
    if trend < 0:
        reason = "the weaker a feature, the more cells it lacks"
    elif marker := min(filter(_UNDETECTED.search, hints), default=None):
        reason = f"they are marked {marker!r}"
    elif are_intensities:
        reason = "the values look like intensities from mass spectrometry"
    else:
        return None
    notes.append(
        f"Missing values were taken to be too low to measure, as {reason}. Each will count as its "
        "sample's lowest."
    )
    return "low"


def _trend(X: np.ndarray) -> int:
    """The sign of a clear rank correlation between features' levels and their missing shares."""
    frame = pd.DataFrame(X)
    ranks = pd.concat([frame.mean(), frame.isna().mean()], axis=1).dropna().rank()
    if len(ranks) < 10 or (ranks.nunique() == 1).any():
        return 0
    correlation = np.corrcoef(ranks.T)[0, 1]
    return int(np.sign(correlation)) if abs(correlation) > max(0.3, 3 / len(ranks) ** 0.5) else 0
