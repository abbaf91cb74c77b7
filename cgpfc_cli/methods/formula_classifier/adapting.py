"""Moving the thresholds to where a cohort's own scores divide, as far as they clearly do."""

from itertools import combinations

import numpy as np

from cgpfc_cli.methods.formula_classifier.reference import HeldOut

ONE_GROUP = 2 / np.pi  # the share of a normal variance that its two halves explain
SMALL_SAMPLE = 0.8  # and, divided by n, how much more they explain by chance
FIRST_SIGN, SURE_SIGN = 0.05, 0.15  # shares beyond that, where moving starts and is complete
NARROWEST = 0.75  # scores with less of training's spread are likelier to be of one class
FEWEST_SPLIT = 4


def adapted_offsets(
    scores: np.ndarray, held_out: HeldOut | None, is_mixed: bool, familiarity: float = 0
) -> tuple[np.ndarray, float]:
    """What to take from each class's score, and the share of the way that this goes.

    Cutting a cohort of one class in two would do harm, so unless it `is_mixed` for certain,
    a threshold moves only as far as the scores on either side of it form two groups. Samples
    that look like those of training (`familiarity` 1) have less need, and must show more.
    """
    n_samples, n_classes = scores.shape
    offsets = np.zeros(n_classes)
    if n_samples < FEWEST_SPLIT:
        return offsets, 0.0
    if held_out:
        scores = scores - held_out.priors
    if is_mixed:
        offsets = scores.mean(axis=0)
    best = (scores - offsets).argmax(axis=1)
    pairs, cuts, shares = [], [], []
    for one, other in combinations(range(n_classes), 2):
        odds = (scores[:, one] - scores[:, other])[(best == one) | (best == other)]
        if len(odds) < FEWEST_SPLIT or not np.ptp(odds):
            continue
        cut, explained = two_means(odds)
        sign = explained - ONE_GROUP - SMALL_SAMPLE / len(odds)
        sign -= familiarity * (SURE_SIGN - FIRST_SIGN)
        if held_out:
            ends = np.array(held_out.means)[[one, other]]
            gap = np.ptp(ends[:, one] - ends[:, other])
            usual = NARROWEST * np.hypot(held_out.deviation, gap / 2)
            sign += 0.2 * min(np.log(odds.std(ddof=1) / usual), 0)
        share = np.clip((sign - FIRST_SIGN) / (SURE_SIGN - FIRST_SIGN), 0, 1)
        shares.append(1.0 if is_mixed else share * len(odds) / (len(odds) + 3))
        pairs.append(np.eye(n_classes)[one] - np.eye(n_classes)[other])
        cuts.append(shares[-1] * cut)
    if not pairs:
        return offsets, float(is_mixed)
    return np.linalg.lstsq(np.array(pairs), np.array(cuts), rcond=None)[0], float(np.mean(shares))


def two_means(values: np.ndarray) -> tuple[float, float]:
    """The point between the means of the best two groups, and the share of variance between."""
    ordered, sizes = np.sort(values), np.arange(1, len(values))
    sums = np.cumsum(ordered)
    lower, upper = sums[:-1] / sizes, (sums[-1] - sums[:-1]) / sizes[::-1]
    between = sizes * sizes[::-1] * ((upper - lower) / len(values)) ** 2
    best = between.argmax()
    return float(lower[best] + upper[best]) / 2, float(between[best] / ordered.var())
