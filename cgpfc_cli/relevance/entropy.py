"""Entropies of counts in whole numbers, so that equal entropies compare equal on any processor."""

from functools import lru_cache
from math import log2
from typing import NamedTuple

import numpy as np


class EntropyTable(NamedTuple):
    """N times the entropy of counts that sum to N is `n_log_n[N] - n_log_n[counts].sum()`."""

    n_log_n: np.ndarray  # (samples + 1,) int64
    bit: float  # one bit, in the table's units


@lru_cache(maxsize=16)
def entropy_table(n_samples: int) -> EntropyTable:
    """The table for counts up to `n_samples`, as precise as 64 bits allow."""
    bit = 2.0 ** (60 - (n_samples * n_samples.bit_length()).bit_length())
    logs = np.zeros(n_samples + 1, dtype=np.int64)
    # Only the logarithms of primes are rounded, so log(a b) = log a + log b holds exactly.
    for prime in range(2, n_samples + 1):
        if logs[prime] == 0:
            power = prime
            while power <= n_samples:
                logs[power::power] += round(log2(prime) * bit)
                power *= prime
    return EntropyTable(logs * np.arange(n_samples + 1), bit)
