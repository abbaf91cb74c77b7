"""Numeric covariates that lie among the features, known by their names, values and places.

No single sign is enough: a gene may have an odd name, come last, or be the most abundant.
The classes are never looked at.
"""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile
from statistics import mode

import numpy as np

from cgpfc_cli.data.batches import names_batch
from cgpfc_cli.data.codes import is_whole
from cgpfc_cli.data.subjects import names_subject
from cgpfc_cli.data.table import Axis

MIN_FEATURES = 10
MAX_EVIDENCE = 200

_WORD = r"(?<![A-Za-z])[A-Z]?[a-z]{3,}(?![A-Za-z])"
# Ways in which a name can differ from a gene's: a word, a phrase, lower case, a unit.
_STYLES = [_WORD, rf"{_WORD}[ _.]|[ _.]{_WORD}", r"^[a-z]{3}", r"^_|[ %\[(]"]
_QUANTITY = re.compile(
    r"^%|(?<!\d)%[])]?$"
    r"|(?<![a-z\d])(age|score|pct|percent(age)?|purity|cellularity|fraction|stage|grade|years?"
    r"|months?|weeks?|days?|time|duration|onset|survival|bmi|weight|height|size|volume|diameter"
    r"|pressure|dose|index|count(s|ed)?|levels?|density|rin|qc|depth|reads"
    r"|[mnpuµ]?(g|mol|i?u)[/_. ][dm]?l|mmhg)(?![a-z\d])",
    re.I,
)
# What is left of a composition is one of its parts.
_REMAINDER = re.compile(r"\W*(un(classified|known|assigned|mapped|integrated)|others?)\W*", re.I)


def find_covariates(X: np.ndarray, genes: Axis) -> list[int]:
    """The columns of `X` that are plainly no features."""
    names = genes.names
    if not names or len(names) < MIN_FEATURES:
        return []
    X = X[:: len(X) // MAX_EVIDENCE + 1]
    odd = _odd_names(names)
    usual = [j for j in range(len(names) // 8, len(names) * 7 // 8) if j not in odd]
    typical = X[:, usual[:: len(usual) // 1000 + 1]]
    if len(odd) > len(names) / 2 or not np.isfinite(typical).any():
        return []
    scale = _Scale(typical[np.isfinite(typical)])
    words_tell = _is_rare(_names_quantity, names)

    def says_so(j: int) -> bool:
        is_symbol = re.fullmatch(r"[A-Z]+\d+", names[j])  # RAT1 and PIG3 are genes.
        is_place = not is_symbol and (names_subject(names[j]) or names_batch(names[j]))
        return words_tell and (_names_quantity(names[j]) or (is_place and _are_levels(X[:, j])))

    def stands_out(j: int) -> bool:
        is_kin = _stem(names[j]) == _stem(names[usual[0]])
        return says_so(j) or (not is_kin and scale.is_far_from(X[:, j]))

    found = {j for j in odd if says_so(j) or scale.is_unlike(X[:, j])}
    places = genes.places or range(len(names))
    for inwards in (range(len(names)), range(len(names))[::-1]):
        edge = list(takewhile(lambda j: j in odd or stands_out(j), inwards))
        found.update(filter(stands_out, edge))
        # Odd names go with the company that they keep: covariates, or annotation further in.
        last = inwards[min(len(edge), len(names) - 1)]
        is_cut_off = [abs(places[last] - places[j]) > abs(last - j) for j in edge]
        found.update(j for j, cut_off in zip(edge, is_cut_off, strict=True) if cut_off)
        if len(found.intersection(edge)) >= len(edge) / 3:
            found.update(edge)
    return [j for j in sorted(found) if not _REMAINDER.fullmatch(names[j])]


class _Scale:
    """The values that the features take."""

    def __init__(self, values: np.ndarray) -> None:
        self.low, first, third, self.high = np.quantile(values, [0, 0.25, 0.75, 1])
        self.is_compact = self.high - self.low < 20 * (third - first)
        self.are_whole = bool(is_whole(values))

    def is_far_from(self, column: np.ndarray) -> bool:
        """Long-tailed intensities and counts have no level that a gene could not reach."""
        return self.is_compact and self._is_outside(column, self.high - self.low)

    def is_unlike(self, column: np.ndarray) -> bool:
        if self.are_whole and not is_whole(column):
            return True
        if self.low >= 0 and np.mean(column < 0) > 0.25:
            return True
        if self.is_compact:
            return self._is_outside(column, (self.high - self.low) / 10)
        return bool(0 < np.fmax.reduce(column) < self.low / 10)

    def _is_outside(self, column: np.ndarray, margin: float) -> bool:
        outside = (column < self.low - margin) | (column > self.high + margin)
        return bool(outside.sum() > np.isfinite(column).sum() / 2)


def _odd_names(names: Sequence[str]) -> set[int]:
    """Those in a style that the others lack. Among numbered names, having no digit is one."""
    some = names[:: len(names) // 100 + 1]
    stem = mode(map(_stem, some))
    numbered = sum(_stem(name) == stem or bool(re.search(r"\d{3}", name)) for name in some)
    styles = [*_STYLES, r"^\D*$"] if numbered > len(some) / 2 else _STYLES
    rare = [style for style in styles if _is_rare(re.compile(style).search, names)]
    is_odd = re.compile("|".join(rare) or "(?!)").search
    return {j for j, name in enumerate(names) if is_odd(name)}


def _is_rare(has: Callable[[str], object], names: Sequence[str]) -> bool:
    """Whether half of the names all but lack it: the first, the last, the inner or the outer."""
    some = names[:: len(names) // 400 + 1]
    quarters = [
        sum(map(bool, map(has, part))) for part in np.array_split(np.array(some, object), 4)
    ]
    return min(quarters[i - 1] + quarters[i] for i in range(4)) <= len(some) / 200


def _names_quantity(name: str) -> bool:
    return bool(_QUANTITY.search(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name)))


def _stem(name: str) -> str:
    return re.sub(r"\d+", "", name)


def _are_levels(column: np.ndarray) -> bool:
    return bool(is_whole(column)) and 1 < len(np.unique(column)) < len(column)
