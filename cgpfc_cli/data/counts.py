"""Recognising raw RNA-seq counts."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from cgpfc_cli.data.vocabulary import GENE_NAME, INTENSITY, PROBE_NAME, SEQUENCED_NAME, mostly

MIN_GENES = 50
MAX_EVIDENCE = 500_000
# These formats mostly carry whole numbers of other kinds: intensities, pixels, word counts.
_SELDOM_COUNTS = ("ARFF", "MATLAB")
_SAYS_COUNTS = re.compile(r"((raw|read|expected|est).?)?counts?|(num)?reads", re.I)


def looks_like_counts(
    X: np.ndarray, genes: Sequence[str], hints: Collection[str], format: str, notes: list[str]
) -> bool:
    """Whether the values are evidently reads per gene. A near miss gets a note.

    Counts are whole, never negative and long-tailed. So are some intensities, but those of arrays
    have a floor or the names of probes, and those of mass spectrometers leap from 0 to hundreds.
    """
    some = X[:, :: X.size // MAX_EVIDENCE + 1]
    positive = some[some > 0]
    if not positive.size or np.nanmin(X) < 0 or mostly(PROBE_NAME, genes):
        return False
    if format == "featureCounts":
        return True
    whole = np.mean(positive == np.rint(positive))
    median, has_zeros = np.median(positive), np.nanmin(X) == 0
    if any(map(_SAYS_COUNTS.fullmatch, hints)) and positive.max() >= (20 if whole == 1 else 1000):
        return True
    is_long_tailed = positive.max() >= 50 and positive.mean() > 1.2 * median
    if not is_long_tailed or any(map(INTENSITY.search, hints)):
        return False
    # Estimated counts are fractional where reads map to several genes. If that is nearly
    # everywhere, only the samples' unequal depths tell them from normalised values.
    if whole < 0.3:
        return positive.max() >= 1000 and mostly(SEQUENCED_NAME, genes) and _depths_differ(some)
    if len(genes) < MIN_GENES and not mostly(GENE_NAME, genes):
        return False
    starts_at_one = has_zeros and np.mean(positive <= 10) > 0.001 and format not in _SELDOM_COUNTS
    if median < 100_000 and (starts_at_one or mostly(SEQUENCED_NAME, genes)):
        return True
    if whole == 1:
        notes.append(
            "The values are whole numbers, but were not taken for RNA-seq counts. If they are, "
            "analyse them with --normalise log-cpm."
        )
    return False


def _depths_differ(X: np.ndarray) -> bool:
    """In the sum, which TPM levels, and in the upper quartile, which size factors nearly do."""
    X = np.nan_to_num(X)
    return all(size.max() > 1.5 * size.min() for size in (X.sum(1), np.quantile(X, 0.75, axis=1)))
