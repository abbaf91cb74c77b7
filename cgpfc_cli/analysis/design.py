"""What a study's design lets a test with shuffled labels show, before anything is fitted."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from cgpfc_cli.data.batches import batch_codes, batch_field, is_shared, names_batch
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.relabelling import n_labellings, relabelled
from cgpfc_cli.report.statistics import ALPHA

FEWEST_LABELLINGS = round(1 / ALPHA)
ALL_TRIED_UP_TO = 70  # labellings: 4 against 4, 3 against 5, or 7 pairs
SHUFFLES = 24
# Shuffling within small batches leaves many labels in place and so costs power. It is done only
# where the classes are spread over them more unevenly than in this share of free shuffles.
LARGE_BATCH, UNEVEN = 8, 0.1


@dataclass(frozen=True)
class Design:
    batches: tuple[str, ...]  # the fields that shuffles stay within, the most uneven first
    confounded: tuple[str, ...]  # the fields that the class cannot be told from
    n_labellings: int  # that the shuffles can give, and the true one
    left_out: str | None = None  # the field whose batches can each be held out

    @classmethod
    def of(cls, data: Dataset, cohort: Cohort, named: str | None = None) -> Self:
        """`named` is a field that holds batches, whatever it is called."""

        def labellings(fields: tuple[str, ...]) -> int:
            batches = batch_codes(data, fields) if fields else None
            return n_labellings(cohort.y, cohort.groups, batches)

        def leave_too_few(fields: tuple[str, ...]) -> bool:
            left = labellings(fields)
            return left == 1 < free or left < FEWEST_LABELLINGS <= free

        free, fields = labellings(()), _batch_fields(data, cohort, named)
        if leave_too_few(fields):
            alone = tuple(field for field in fields if leave_too_few((field,)))
            return cls(fields, alone or fields, labellings(fields))
        able = (field for field in fields if _can_leave_out(cohort, batch_codes(data, field)))
        return cls(fields, (), labellings(fields), next(able, None))

    @property
    def is_too_small(self) -> bool:
        return self.n_labellings < FEWEST_LABELLINGS

    def n_shuffles(self, asked: int | None) -> int:
        others = max(self.n_labellings - 1, 1)
        return min(asked or (others if others < ALL_TRIED_UP_TO else SHUFFLES), others)


def patients(cohort: Cohort) -> np.ndarray:
    """Each sample's patient, as a code. Without groups, every sample is one."""
    return np.arange(len(cohort.y)) if cohort.groups is None else cohort.groups


def _batch_fields(data: Dataset, cohort: Cohort, named: str | None) -> tuple[str, ...]:
    named = named and batch_field(data, named)
    roles = {role.name for role in (data.y, data.groups) if role is not None}
    found = {}
    for field in data.fields:
        if field != named and (field in roles or not names_batch(field)):
            continue
        batches = batch_codes(data, field)
        # Counted once for each patient, so that a run for each patient is no batch.
        members = pd.DataFrame({"batch": batches, "patient": patients(cohort)})
        members = members.drop_duplicates()
        if not batches.any() or not (field == named or is_shared(members["batch"])):
            continue
        chance, excess = _unevenness(cohort, batches)
        is_large = len(members) >= LARGE_BATCH * (batches.max() + 1)
        is_pure = n_labellings(cohort.y, cohort.groups, batches) == 1
        if field == named or is_pure or chance <= UNEVEN or is_large:
            found[field] = (field == named, is_pure or chance <= UNEVEN, excess)
    ranked = sorted(found, key=found.__getitem__, reverse=True)
    # Crossing every even field too would cut the batches small for nothing.
    return (*ranked[:1], *(field for field in ranked[1:] if found[field][1]))


def _can_leave_out(cohort: Cohort, batches: np.ndarray) -> bool:
    """Whether every class can be learnt without any one batch and its patients."""
    who = patients(cohort)
    rests = (cohort.y[~np.isin(who, who[batches == batch])] for batch in np.unique(batches))
    return all(np.bincount(y, minlength=len(cohort.classes)).min() >= 2 for y in rests)


def _unevenness(cohort: Cohort, batches: np.ndarray) -> tuple[float, float]:
    """How often shuffled labels follow the batches as closely, and the excess of chi-squared."""

    def chi_squared(y: np.ndarray) -> float:
        table = np.zeros((batches.max() + 1, len(cohort.classes)))
        np.add.at(table, (batches, y), 1)
        return float(np.sum(table**2 / np.outer(table.sum(axis=1), table.sum(axis=0))))

    ours = chi_squared(cohort.y)
    others = [chi_squared(relabelled(cohort.y, cohort.groups, None, seed)) for seed in range(200)]
    return float(np.mean(np.array(others) >= ours - 1e-9)), ours - float(np.mean(others))
