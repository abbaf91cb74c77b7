"""Cells that are plain numbers, as nearly all are, parsed in bulk by pandas.

pandas is handed them as one long column, since it is slow with thousands of short ones.
"""

from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd

# From 3.1 on, pandas rounds exactly unasked, and warns of this option.
_EXACT: dict[str, Any] = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}


def parse_plain(text: str) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """Of cells that stand one to a line: a mask of the plain numbers, their values, and the text
    of the others."""
    padded = np.frombuffer(f"\n{text}\n\n".encode(), np.uint8)
    is_gap = padded == ord("\n")
    raw, starts = padded[1:-1], np.flatnonzero(is_gap[:-1])  # each cell with the gap that ends it
    strays = np.flatnonzero(~_in_place(padded, is_gap))
    is_plain = np.ones(len(starts) - 1, bool)
    is_plain[np.searchsorted(starts, strays, "right") - 1] = False
    turns = starts[np.flatnonzero(np.diff(is_plain, prepend=True))]
    runs = np.diff(turns, prepend=0, append=len(raw))
    in_plain = np.repeat(np.arange(len(runs)) % 2 == 0, runs)
    try:
        values = _column(raw[in_plain].tobytes())
    except ValueError:  # Such as a date with two points.
        return np.zeros_like(is_plain), np.empty(0), text.split("\n")
    return is_plain, values, raw[~in_plain].tobytes().decode().split("\n")[:-1]


def _in_place(raw: np.ndarray, gap: np.ndarray) -> np.ndarray:
    """Whether each byte but the first and the last could stand where it does in ` -1.5e+07`."""
    before, at, after = slice(None, -2), slice(1, -1), slice(2, None)
    digit, space = raw - ord("0") < 10, raw == ord(" ")
    sign, exponent = (raw == ord("-")) | (raw == ord("+")), raw | 32 == ord("e")
    is_first = gap[before] | space[before]
    return (
        digit[at]
        | (gap[at] & digit[before])
        | (space[at] & is_first)
        | (sign[at] & (is_first | exponent[before]) & digit[after])
        | ((raw[at] == ord(".")) & digit[after])
        | (exponent[at] & digit[before] & sign[after])
    )


def _column(lines: bytes) -> np.ndarray:
    frame = pd.read_csv(BytesIO(lines), names=[0], dtype=float, na_filter=False, **_EXACT)
    return frame[0].to_numpy()
