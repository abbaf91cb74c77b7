"""Symmetrical uncertainty, SU = 2 I(A; B) / (H(A) + H(B)), between discrete variables."""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.compiled import kernel, step
from cgpfc_cli.relevance.entropy import entropy_table
from cgpfc_cli.relevance.mdl import discretise


class Variables(NamedTuple):
    """Discrete variables as one bit set of samples a bin, so that a joint count is an AND."""

    members: np.ndarray  # (words, bins of all variables) uint64
    first_bins: np.ndarray  # (variables + 1,) where each variable's bins start
    entropies: np.ndarray  # (variables,) in the units of `n_log_n`, times the number of samples
    n_log_n: np.ndarray


class Relevant(NamedTuple):
    """The features whose SU with the class is above 0."""

    columns: np.ndarray  # rising
    class_su: np.ndarray
    variables: Variables  # the features, then the class


def relevant_features(X: np.ndarray, y: np.ndarray) -> Relevant:
    """Discretise `X` by MDL, and measure each feature against the class codes `y`."""
    columns, bins = discretise(X, y)
    variables = as_variables(np.vstack([bins, y], dtype=np.int32))
    return Relevant(columns, uncertainties(variables, len(columns))[:-1], variables)


def as_variables(bins: np.ndarray) -> Variables:
    """Pack int32 bin numbers of shape (variables, samples)."""
    n_variables, n_samples = bins.shape
    first_bins = np.append(0, np.cumsum(bins.max(axis=1) + 1, dtype=np.int64))
    members = np.zeros((-(-n_samples // 64), first_bins[-1]), dtype=np.uint64)
    _set_members(bins, first_bins, members)
    n_log_n = entropy_table(n_samples).n_log_n
    terms = n_log_n[np.bitwise_count(members).sum(axis=0)]
    entropies = n_log_n[-1] - np.add.reduceat(terms, first_bins[:n_variables])
    return Variables(members, first_bins, entropies, n_log_n)


@kernel
def _set_members(bins: np.ndarray, first_bins: np.ndarray, members: np.ndarray) -> None:
    for variable in range(bins.shape[0]):
        for sample in range(bins.shape[1]):
            position = np.uint64(first_bins[variable] + bins[variable, sample])
            members[sample >> 6, position] |= np.uint64(1) << np.uint64(sample & 63)


@kernel
def uncertainties(variables: Variables, one: int) -> np.ndarray:
    """The SU of variable number `one` with every variable; 0 between two constants."""
    members, first_bins, entropies, n_log_n = variables
    n_words, n_bins = members.shape
    counts = np.empty(n_bins, np.uint64)
    terms = np.empty(n_bins, np.int64)
    for other in range(n_bins):
        terms[other] = 0
    for own in range(first_bins[one], first_bins[one + 1]):
        for other in range(n_bins):
            counts[other] = 0
        for word in range(n_words):
            samples = members[word, own]
            for other in range(n_bins):
                counts[other] += _count_bits(samples & members[word, other])
        for other in range(n_bins):
            terms[other] += n_log_n[counts[other]]
    result = np.empty(len(entropies), np.float64)
    for variable in range(len(entropies)):
        joint = n_log_n[-1]
        for other in range(first_bins[variable], first_bins[variable + 1]):
            joint -= terms[np.uint64(other)]
        apart = entropies[one] + entropies[variable]
        result[variable] = 2 * (apart - joint) / apart if apart > 0 else 0.0
    return result


@step
def _count_bits(word: np.uint64) -> np.uint64:
    """The compiler knows this idiom, and emits the processor's own instruction for it."""
    pairs, nibbles = np.uint64(0x5555555555555555), np.uint64(0x3333333333333333)
    word -= (word >> np.uint64(1)) & pairs
    word = (word & nibbles) + ((word >> np.uint64(2)) & nibbles)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (word * np.uint64(0x0101010101010101)) >> np.uint64(56)
