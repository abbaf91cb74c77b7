"""Putting RNA-seq samples of different depth on one scale."""

import numpy as np


def log_cpm(X: np.ndarray) -> np.ndarray:
    """log2(1 + counts per million) of each row, which depends on no other row."""
    totals = np.nansum(X, axis=1, keepdims=True)
    per_million = X * (1e6 / np.where(totals > 0, totals, 1))
    per_million += 1
    return np.log2(per_million)
