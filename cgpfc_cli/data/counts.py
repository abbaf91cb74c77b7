"""Recognising raw RNA-seq counts."""

import re
from collections.abc import Sequence

import numpy as np

from cgpfc_cli.data.vocabulary import PROBE_NAME, SEQUENCED_NAME, mostly

MIN_GENES = 50
MAX_EVIDENCE = 500_000
# These formats mostly carry whole numbers of other kinds: intensities, pixels, word counts.
_SELDOM_COUNTS = ("ARFF", "MATLAB")
_SAYS_COUNTS = re.compile(r"(?<!ac)(?<!dis)count|htseq", re.I)
_SAYS_SCALED = re.compile(r"(?<!un)norm(?!al(?!i))|log|tpm|cpm|pkm|vst|scaled", re.I)


def looks_like_counts(
    X: np.ndarray, genes: Sequence[str], file_name: str, format: str, notes: list[str]
) -> bool:
    """Whether the values are evidently reads per gene. A near miss gets a note.

    Counts are whole, never negative and long-tailed. So are some microarray intensities, but
    those have a floor above zero, or the names of probes.
    """
    some = X[:, :: X.size // MAX_EVIDENCE + 1]
    positive = some[some > 0]
    if not positive.size or np.nanmin(X) < 0 or mostly(PROBE_NAME, genes):
        return False
    if format == "featureCounts":
        return True
    is_said = bool(_SAYS_COUNTS.search(file_name)) and not _SAYS_SCALED.search(file_name)
    whole = np.mean(positive == np.rint(positive))
    if is_said and positive.max() >= (20 if whole == 1 else 1000):
        return True
    is_long_tailed = positive.max() >= 50 and positive.mean() > 1.2 * np.median(positive)
    # Estimated counts are fractional only where reads map to several genes.
    if whole < 0.6 or not is_long_tailed or len(genes) < MIN_GENES:
        return False
    if mostly(SEQUENCED_NAME, genes) or (np.nanmin(X) == 0 and format not in _SELDOM_COUNTS):
        return True
    if whole == 1:
        notes.append("The values are whole numbers, but were not taken for RNA-seq counts.")
    return False
