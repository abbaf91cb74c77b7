"""A difference in brightness that follows the classes, which may be a real shift of most features.

Features that stay level in the values as given show that it is real. Samples that differ
about as much within a class show that it is brightness. Otherwise nothing can tell, and a feature
counts only as far as it differs both with and without the correction.
"""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.matrices import blocks
from cgpfc_cli.methods.stable.rows import Sampling, independent_rows
from cgpfc_cli.methods.stable.significance import class_tests
from cgpfc_cli.methods.stable.values import Logged, Noise

_FOLLOWS = 0.01  # the p-value below which brightness follows the classes
_USUAL = 4  # deviations of brightness within a class; a larger shift may be something else
_FEWEST_LEVEL = 0.1  # of the features; fewer may have changed by the same amount the other way


class Shift(NamedTuple):
    """Each class against the other samples, on the log scale."""

    differences: np.ndarray  # (classes, features): the best estimates
    removed: np.ndarray  # (classes,): what was taken for brightness


def restore_shift(logged: Logged, design: Sampling) -> Shift | None:
    """Undo, in `logged`, what may be no brightness. None if brightness ignores the classes."""
    if not logged.offsets.any():
        return None
    offsets = independent_rows(logged.offsets.astype(np.float32), design)
    brightness = class_tests(offsets, Noise(np.ones(1), np.zeros(1, bool), np.zeros(1, int)))
    if brightness.q[0] > _FOLLOWS:
        return None
    shift, error = brightness.by_class[:, 0], 1 / np.abs(brightness.t).max()
    differences = class_tests(independent_rows(logged.standardised, design), logged.noise).by_class
    # 0 for a feature that moves with the shift, and 1 for one that is level as given.
    lags = -shift @ differences / (shift @ shift)
    is_real = _stay_level(lags, min(0.25 + error, 0.5))
    by_sample = design.classes @ (shift * (1 - design.classes.mean(axis=0)))
    if is_real:
        undone = lags.clip(1 - 2 * error, 1 + 2 * error)
    elif np.ptp(by_sample) > _USUAL * np.std(logged.offsets[:, 0] - by_sample):
        undone = lags.clip(0, 1)
    else:
        return Shift(differences, shift)
    steps = undone / np.where(logged.noise.spread > 0, logged.noise.spread, np.inf)
    for block in blocks(*logged.standardised.shape):
        logged.standardised[block] += np.outer(by_sample[block], steps)
    return Shift(differences + is_real * shift[:, None], shift * (not is_real))


def _stay_level(lags: np.ndarray, reach: float) -> bool:
    """Whether more features have a lag of 1 than a scatter around 0 explains."""
    ahead, moving, level, behind = (np.mean(np.abs(lags - lag) < reach) for lag in (-1, 0, 1, 2))
    is_peak, is_edge = level > 2 * ahead, level > max(moving / 2, 10 * behind)
    return bool(level > _FEWEST_LEVEL and (is_peak or is_edge))
