"""From measurements to a model's inputs, with any reason why they cannot be trusted."""

from typing import NamedTuple

import numpy as np

from cgpfc_cli.methods.formula_classifier.reference import (
    COMPARED_GENES,
    QUANTILES,
    Ranges,
    Ranks,
    Reference,
    are_ratios,
    normal_scores,
    positions,
    row_medians,
)

FEWEST_RANKED = 40  # genes besides the panel, or half of those in training
CLEAR_PROFILE, NO_LIKENESS = 0.6, 0.15  # correlations
OFFSET_VARIANCE = 0.5  # of a gene's normal score, from one lab or platform to another
ELSEWHERE = 0.05  # a sample that lacks this share of the likeness of training comes from there
MOST_OUTSIDE = 0.75  # of a sample's values; on the scale of training it is about 2 / n

TOO_FEW = "Too few of its genes have values to rank the model's among them."
FOREIGN = "Its genes are not in the order of brightness that training had. Are they misnamed?"
OFF_SCALE = "Its values are on another scale than those of training."
LOGGED = "The model takes raw counts, and its values seem to be logged already."
DRIFTED = "Its batch is shifted against the samples of training, as on another scale."
SHIFTED = "Its values are shifted together against those of training, as on another scale."
UNPROVEN = (
    "This model cannot tell a shift of all values from a change of class, and no sample of another "
    "class rules a shift out. Add one, or if the scale is that of training, pass --same-scale."
)


class Reading(NamedTuple):
    """Samples as the model sees them."""

    inputs: np.ndarray  # (samples, panel): normal scores or values; NaN where missing
    doubts: np.ndarray  # how far each sample's inputs may be off, as a variance
    reasons: np.ndarray  # why a sample cannot be judged; empty text if it can


def read_ranks(values: np.ndarray, reference: Reference, ranks: Ranks) -> Reading:
    """`values` has a column for each gene of training, with NaN where there is no value."""
    panel, n_samples = np.array(reference.panel, np.intp), len(values)
    levels = np.fromiter(ranks.levels, float, len(ranks.levels))
    reading = Reading(values[:, panel], np.zeros(n_samples), np.full(n_samples, "", dtype=object))
    by_level = np.argsort(levels, kind="stable") if np.isnan(values.sum()) else np.empty(0, int)
    for at, row in enumerate(values):
        has = ~np.isnan(row)
        if not can_rank(has, reference):
            shares = np.interp(row[panel], ranks.quantiles or 0 * QUANTILES, QUANTILES)
            reading.inputs[at] = normal_scores(np.where(has[panel], shares, np.nan))
            reading.doubts[at], reading.reasons[at] = OFFSET_VARIANCE, TOO_FEW
            continue
        known, known_levels = (row, levels) if has.all() else (row[has], levels[has])
        ordered = np.sort(known)
        shares, kept = _percentiles(row[panel], ordered), 1.0
        has_profile = not are_ratios(ordered)  # ratios have none, whatever they were measured on
        if ranks.likeness:
            stride = len(known) // COMPARED_GENES + 1
            likeness = _likeness(known[::stride], known_levels[::stride])
            kept = min(max(likeness / ranks.likeness, 0), 1)
            is_clear = ranks.likeness > CLEAR_PROFILE and not ranks.are_ratios
            if has_profile and is_clear and likeness < NO_LIKENESS:
                reading.reasons[at] = FOREIGN
            if len(known) < len(row):  # A platform that lacks dim genes makes the rest seem dimmer.
                places = (np.flatnonzero(has[by_level]) + 0.5) / len(row)
                evenly = (np.arange(len(known)) + 0.5) / len(known)
                shares += kept * (np.interp(shares, evenly, places) - shares)
        # The less of the profile a sample shows, the nearer to the middle each gene is expected.
        reading.inputs[at] = normal_scores(shares) + (1 - kept) * levels[panel]
        reading.doubts[at] = OFFSET_VARIANCE * min((1 - kept) / ELSEWHERE, 1)
        if has_profile and ranks.are_ratios:  # training says nothing of where each gene will lie
            reading.doubts[at] = 2 * OFFSET_VARIANCE
    return reading


def read_values(
    values: np.ndarray, measured: np.ndarray, reference: Reference, ranges: Ranges
) -> Reading:
    """`values` as for `read_ranks`; `measured` is the samples before any preprocessing."""
    watched, low, high = values[:, ranges.columns], np.array(ranges.low), np.array(ranges.high)
    n_cells = np.count_nonzero(~np.isnan(watched), axis=1)
    above, below = (watched > high).sum(axis=1), (watched < low).sum(axis=1)
    position = positions(watched, low, high)
    reasons = np.full(len(values), "", dtype=object)
    reasons[(position < ranges.bounds[0]) | (position > ranges.bounds[1])] = OFF_SCALE
    reasons[(n_cells >= 10) & (above + below > MOST_OUTSIDE * n_cells)] = OFF_SCALE
    if ranges.reads:
        is_small = ~(measured >= 30).any(axis=1) & (measured % 1 > 0).any(axis=1)
        reasons[is_small | (measured < 0).any(axis=1)] = LOGGED

    # A shift can make one class look exactly like another. Only the rest of the batch shows it:
    # the samples of a like level or, where few genes set that level, all of them.
    sound = np.flatnonzero((reasons == "") & (n_cells > 0))
    level = row_medians(values[sound])
    has_level = np.count_nonzero(~np.isnan(values).all(axis=0)) >= 100 and len(low)
    reach, order = np.median(high - low) / 8 if has_level else np.inf, np.argsort(level)
    starts = np.searchsorted(level[order], level - reach)
    ends = np.searchsorted(level[order], level + reach, "right")
    totals = np.cumsum([[0, 0], *np.c_[above - below, n_cells][sound[order]]], axis=0)
    outside, cells = (totals[ends] - totals[starts]).T
    reasons[sound[np.abs(outside) > ranges.drift * cells + np.sqrt(cells)]] = DRIFTED
    return Reading(values[:, reference.panel], np.zeros(len(values)), reasons)


def can_rank(has: np.ndarray, reference: Reference) -> bool:
    """Whether a mask of the genes holds enough besides the panel."""
    others = np.count_nonzero(has) - np.count_nonzero(has[reference.panel])
    enough = min(FEWEST_RANKED, (len(has) - len(reference.panel)) / 2)
    return bool(has.any() and others >= enough)


def _likeness(values: np.ndarray, levels: np.ndarray) -> float:
    """The correlation of the values' normal scores with the levels; 0 if either is constant."""
    order = values.argsort()
    ordered, levels = values[order], levels[order]
    edges = np.flatnonzero(np.concatenate([[True], ordered[1:] > ordered[:-1], [True]]))
    starts, stops = edges[:-1], edges[1:]  # of each run of equal values
    scores = normal_scores((starts + stops) / (2 * len(values))).repeat(stops - starts)
    scores, levels = scores - scores.sum() / len(values), levels - levels.sum() / len(values)
    return float(scores @ levels / (np.sqrt((scores @ scores) * (levels @ levels)) + 1e-20))


def _percentiles(values: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """The share of `ordered` below each value; equal ones count half."""
    halves = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")
    return np.where(np.isnan(values), np.nan, halves / (2 * len(ordered)))
