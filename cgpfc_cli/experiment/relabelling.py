"""Labels that are unrelated to the values, as a control.

What changes class is a sample or, with groups, all of one patient's samples of one class. Patients
of one class swap it with each other, and a patient of several swaps them among their own samples.
No swap leaves a batch. Two labellings that differ only in the classes' names count as one, because
every score is the same for both.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from math import factorial, prod
from typing import NamedTuple

import numpy as np

Codes = tuple[int, ...]


class _Design(NamedTuple):
    """Units may swap classes within a stratum. It is made of tuples, to be a cache key."""

    unit_of: Codes  # of each sample
    classes: Codes  # of each unit
    strata: tuple[Codes, ...]  # the units of each

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        classes = np.array(self.classes)
        for units in map(list, self.strata):
            classes[units] = rng.permutation(classes[units])
        return classes

    def n_labellings(self) -> int:
        tallies = [Counter(self.classes[unit] for unit in units) for units in self.strata]
        named = prod(factorial(t.total()) // prod(map(factorial, t.values())) for t in tallies)
        # Classes that are equally common in every stratum can trade names.
        alike = Counter(tuple(tally[code] for tally in tallies) for code in set(self.classes))
        return named // prod(map(factorial, alike.values()))


def n_labellings(y: np.ndarray, groups: np.ndarray | None, batches: np.ndarray | None) -> int:
    """How many distinct labellings the design allows, the true one included.

    No permutation test can give a p-value below one over this.
    """
    return _design(y, groups, batches).n_labellings()


def relabelled(
    y: np.ndarray, groups: np.ndarray | None, batches: np.ndarray | None, seed: int
) -> np.ndarray:
    """Seeds 0 to `n_labellings` - 2 give every labelling but the true one, each once.

    Later seeds start again. A design that allows no other labelling gives `y`.
    """
    design = _design(y, groups, batches)
    n_others = design.n_labellings() - 1
    if not n_others:
        return y.copy()
    drawn, draws = _others(design)
    while len(drawn) <= seed % n_others:
        drawn.append(next(draws))
    return drawn[seed % n_others][list(design.unit_of)]


@lru_cache(maxsize=4)
def _others(design: _Design) -> tuple[list[np.ndarray], Iterator[np.ndarray]]:
    """The labellings drawn so far, and the source of the rest."""

    def draws() -> Iterator[np.ndarray]:
        seen = {_partition(np.array(design.classes))}
        for seed in count():
            classes = design.draw(np.random.default_rng(seed))
            if (partition := _partition(classes)) not in seen:
                seen.add(partition)
                yield classes

    return [], draws()


def _partition(classes: np.ndarray) -> bytes:
    """Each class named after its first unit."""
    _, first, codes = np.unique(classes, return_index=True, return_inverse=True)
    return first[codes].tobytes()


def _design(y: np.ndarray, groups: np.ndarray | None, batches: np.ndarray | None) -> _Design:
    patients = range(len(y)) if groups is None else groups.tolist()
    in_batch = [0] * len(y) if batches is None else batches.tolist()
    units = list(zip(patients, y.tolist(), strict=True))
    batches_of: dict[tuple[int, int], set[int]] = {}
    for unit, batch in zip(units, in_batch, strict=True):
        batches_of.setdefault(unit, set()).add(batch)
    n_classes = Counter(patient for patient, _ in batches_of)
    strata: dict[object, list[int]] = {}
    for at, ((patient, _), spanned) in enumerate(batches_of.items()):
        within = patient if n_classes[patient] > 1 else None
        strata.setdefault((within, frozenset(spanned)), []).append(at)
    position = {unit: at for at, unit in enumerate(batches_of)}
    return _Design(
        tuple(position[unit] for unit in units),
        tuple(code for _, code in batches_of),
        tuple(map(tuple, strata.values())),
    )
