"""Recognising training samples in another file, without keeping their values."""

import hashlib
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, model_validator

from cgpfc_cli.matrices import blocks, is_surely_finite
from cgpfc_cli.preprocessing.imputation import training_medians

MOST_PAIRS = 1024
# Two training samples that are alike must differ in this many pairs, or pairs prove nothing.
FEWEST_DIFFERENCES = 24
COPY_DIFFERENCES = 0.25  # a copy differs in at most this share of that number
ALIKE = 0.1  # the quantile of the differences between training samples
MOST_COMPARED = 300

_Hex = Annotated[str, Field(pattern="^([0-9a-f]{2})*$")]


class Fingerprints(BaseModel):
    """For each training sample, a bit for each pair of genes: is the first above the second?

    A change of scale keeps the bits, and a lost gene takes only its own. Files of a few features
    have too few pairs, so a short hash of each sample's values finds exact copies too.
    """

    model_config = ConfigDict(extra="forbid")

    first: list[NonNegativeInt]  # positions among the training features
    second: list[NonNegativeInt]
    bits: list[_Hex]
    hashes: list[_Hex]

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        n_digits = (len(self.first) + 7) // 8 * 2
        if len(self.first) != len(self.second) or any(len(b) != n_digits for b in self.bits):
            raise ValueError("each sample needs a bit for each pair")
        return self

    @classmethod
    def of(cls, X: np.ndarray) -> Self:
        # Genes of a like level change places most often from one sample to the next.
        some = X[:: len(X) // MOST_COMPARED + 1]
        order = np.argsort(training_medians(some), kind="stable")
        gaps = range(1, min(len(order), 2 + 2 * MOST_PAIRS // len(order)))
        first = np.concatenate([order[:0], *(order[:-gap] for gap in gaps)])
        second = np.concatenate([order[:0], *(order[gap:] for gap in gaps)])
        # Among the even pairs, those of bright genes: other platforms are likelier to have them.
        even = np.empty(0, np.intp)
        for block in reversed(list(blocks(len(first), len(some)))):
            one, other = some[:, first[block]], some[:, second[block]]
            evenness = np.minimum((one > other).sum(axis=0), (one < other).sum(axis=0))
            even = np.r_[block.start + np.flatnonzero(evenness >= len(some) / 4), even]
            if len(even) >= MOST_PAIRS:
                break
        first, second = first[even[-MOST_PAIRS:]], second[even[-MOST_PAIRS:]]
        bits = [np.packbits(row[first] > row[second]).tobytes().hex() for row in X]
        return cls(first=first.tolist(), second=second.tolist(), bits=bits, hashes=[*map(_hash, X)])

    def recognise(self, X: np.ndarray) -> np.ndarray:
        """Which rows were in training. `X` has the training features, NaN where it lacks one."""
        known = set(self.hashes) - {""}
        found = np.array([_hash(row) in known for row in X], dtype=bool)
        first, second = np.array([self.first, self.second], dtype=np.intp)
        present = ~np.isnan(X).all(axis=0)
        usable = present[first] & present[second]
        if len(self.bits) < 2 or usable.sum() < FEWEST_DIFFERENCES:
            return found
        packed = np.array([list(bytes.fromhex(bits)) for bits in self.bits], dtype=np.uint8)
        old = np.unpackbits(packed, axis=1, count=len(first))[:, usable]
        some = old[:: len(old) // MOST_COMPARED + 1]
        alike = np.quantile(_differences(some, some)[np.triu_indices(len(some), 1)], ALIKE)
        if alike < FEWEST_DIFFERENCES:
            return found
        new = X[:, first[usable]] > X[:, second[usable]]
        parts = np.array_split(new, len(new) // MOST_COMPARED + 1)
        nearest = np.concatenate([_differences(part, old).min(axis=1) for part in parts])
        return found | (nearest <= COPY_DIFFERENCES * alike)


def _differences(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    signs, other_signs = (2 * bits.astype(np.float32) - 1 for bits in (one, other))
    return (one.shape[1] - signs @ other_signs.T) / 2


def _hash(row: np.ndarray) -> str:
    """Empty for a sample with so few distinct values that another could equal it by chance."""
    row = (row if is_surely_finite(row) else np.nan_to_num(row)) + 0.0
    if np.count_nonzero(row != np.floor(row)) < 4 and len(np.unique(row)) < 8:
        return ""
    return hashlib.sha256(row.astype("<f8", copy=False).data).hexdigest()[:12]
