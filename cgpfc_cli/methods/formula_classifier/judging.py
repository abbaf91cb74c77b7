"""Each sample's probabilities, or the reason why it has none.

An exported model holds the source of this module and of those that it imports. So they may use
only NumPy and the standard library.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from cgpfc_cli.methods.formula_classifier.adapting import adapted_offsets
from cgpfc_cli.methods.formula_classifier.reading import (
    DRIFTED,
    OFF_SCALE,
    OFFSET_VARIANCE,
    SHIFTED,
    UNPROVEN,
    Reading,
    can_rank,
    read_ranks,
    read_values,
)
from cgpfc_cli.methods.formula_classifier.reference import Reference, row_medians, variety
from cgpfc_cli.methods.formula_classifier.shifts import Shifts

LEAST_HELD = 0.2  # of the panel's squared weights
LEAST_VARIETY = 0.25  # of a sound sample's
MOST_READS_LACKING = 0.01  # shifts a log2-CPM by 0.015 at most
FEWEST_RESCALED = 10
LEAST_SHIFTED = 0.2  # of a cohort; fewer are odd samples, which adapting does not mend
MOSTLY = 0.7  # of the way that adapting may go

Adapt = bool | Literal["mixed"]  # "mixed": the cohort is known to hold every class
Transform = Callable[[np.ndarray], np.ndarray]


class Judgement(NamedTuple):
    probabilities: np.ndarray  # (samples, classes), even where there is a reason against them
    reasons: list[str]  # empty for a sample that can be judged
    reading: Reading
    adapted: float  # the share of the way that thresholds moved to the cohort's own

    @property
    def trusted(self) -> np.ndarray:
        """The probabilities, with NaN for each sample that cannot be judged."""
        return np.where(np.array(self.reasons)[:, None] == "", self.probabilities, np.nan)


class Judge:
    """`scorer` turns the panel's inputs into a score for each class.

    Samples come as a matrix whose columns are the rising positions `present` among the genes of
    training.
    """

    def __init__(self, reference: Reference, preprocess: Transform, scorer: Transform) -> None:
        self.reference, self.preprocess, self.scorer = reference, preprocess, scorer
        # How far each gene alone moves a log odds. For a sum, that is its weight.
        steps = np.diag(reference.spreads)
        up, down = np.split(scorer(reference.centres + np.vstack([steps, -steps])), 2)
        self.slopes = (up - down) / (2 * np.tanh(1))
        self.squared_weights = 2 * np.var(self.slopes, axis=1, ddof=1)

    def held(self, has: np.ndarray) -> np.ndarray:
        """For masks of the panel, those genes' share of the squared weights."""
        weights = self.squared_weights
        return has @ weights / weights.sum() if weights.any() else np.ones(has.shape[:-1])

    def check_genes(self, present: np.ndarray, force: bool = False) -> None:
        """Raise `ValueError` if no sample could be judged on these genes."""
        genes, panel = self.reference.genes, self.reference.panel
        ranks, ranges = self.reference.ranks, self.reference.ranges
        has = np.isin(np.arange(len(genes)), present)
        if (held := self.held(has[panel])) == 0 or (held < LEAST_HELD and not force):
            raise ValueError(
                f"The model needs genes that these samples lack, with {1 - held:.0%} of its "
                f"weight: {quoted([genes[at] for at in panel if not has[at]], 100)}. If they are "
                "there under other names, map them with --gene-map."
            )
        if ranks and not can_rank(has, self.reference) and not (force and ranks.quantiles):
            remedy = " If the values are on the scale of training, pass --force."
            raise ValueError(
                "The model ranks its genes among each sample's others, and these samples have only "
                f"{has.sum():,} of the {len(has):,} genes of training. Give all that were "
                f"measured, or train on these genes alone.{remedy if ranks.quantiles else ''}"
            )
        if ranges and ranges.reads and (share := np.dot(ranges.reads, ~has)) > MOST_READS_LACKING:
            raise ValueError(
                "The model takes counts per million, so it needs each sample's total. These "
                f"samples lack genes that held {share:.0%} of the reads in training: "
                f"{quoted([genes[at] for at in np.flatnonzero(~has)])}."
            )

    def judge(
        self,
        X: np.ndarray,
        present: np.ndarray,
        adapt: Adapt = False,
        force: bool = False,
        same_scale: bool = False,
    ) -> Judgement:
        """With `force`, only a sample without any of the panel's values is declined.

        `same_scale` vouches for the scale where the samples cannot. A shift that shows counts.
        """
        with np.errstate(all="ignore"):
            X = np.where(np.isinf(X), np.nan, X) if np.isinf(X).any() else X
            reading = self._read(X, present, same_scale)
            inputs, doubts, reasons = reading
            held = self.held(~np.isnan(inputs))
            is_flat = np.array([variety(row) for row in X]) < LEAST_VARIETY * self.reference.variety
            reasons[is_flat] = "Nearly all of its values are equal, as in a failed library."
            reasons[held < LEAST_HELD] = "Most of the model's weight is on genes without a value."
            reasons[:] = "" if force else reasons
            reasons[held == 0] = "None of the model's genes has a value."

            scores, adapted = self.scorer(inputs), 0.0
            if adapt:
                scores, adapted = self._adapted(scores, reading, adapt == "mixed")
            scores = self._doubted(scores, (1 - adapted) * doubts)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return Judgement(odds / odds.sum(axis=1, keepdims=True), reasons.tolist(), reading, adapted)

    def _read(self, X: np.ndarray, present: np.ndarray, same_scale: bool) -> Reading:
        reference, values = self.reference, self.preprocess(X)
        if len(present) < len(reference.genes):
            measured, values = values, np.full((len(X), len(reference.genes)), np.nan)
            values[:, present] = measured
        if reference.ranks:
            return read_ranks(values, reference, reference.ranks)
        ranges, panel = reference.ranges, reference.panel
        if not ranges:
            return Reading(values[:, panel], np.zeros(len(X)), np.full(len(X), "", object))
        reading = read_values(values, X, reference, ranges)
        if reference.scatter and not ranges.reads:  # counts per million have one scale
            shifts = Shifts(ranges, reference.scatter, panel, self.scorer)
            watched, reasons = values[:, ranges.columns], reading.reasons
            reasons[(reasons == "") & shifts.are_shifted(watched)] = SHIFTED
            is_vouched = same_scale or reference.scatter.is_guessed
            if not is_vouched and shifts.may_be_hidden(watched[reasons == ""]):
                reasons[reasons == ""] = UNPROVEN
        return reading

    def _doubted(self, scores: np.ndarray, doubts: np.ndarray) -> np.ndarray:
        """Drawn towards even by the offset that may be there.

        A score beyond the gap between the classes is likelier to be an offset than evidence.
        """
        held_out = self.reference.held_out
        if not held_out or not doubts.any():
            return scores
        variances = np.sum(self.squared_weights / np.square(self.reference.spreads)) * doubts
        evidence = scores - held_out.priors
        reach = np.ptp(evidence, axis=1) / (2 * np.ptp(held_out.means, axis=1).mean() + 0.1)
        return evidence / np.sqrt(1 + variances * (np.pi / 8 + reach**2))[:, None] + held_out.priors

    def _adapted(
        self, scores: np.ndarray, reading: Reading, is_mixed: bool
    ) -> tuple[np.ndarray, float]:
        """The cohort's scores. Samples on another scale that this rescues lose their reasons."""
        reference, (inputs, doubts, reasons) = self.reference, reading
        is_off = (reasons == OFF_SCALE) | (reasons == DRIFTED)
        # A small shift shows in only some of a cohort's samples, so they stay with the others.
        is_shifted = (reasons == SHIFTED) | (reasons == UNPROVEN)
        is_near = (reasons == "") | is_shifted
        is_profiled = reference.ranks and reference.ranks.likeness and is_near.any()
        familiar = max(1 - 2 * doubts[is_near].mean() / OFFSET_VARIANCE, 0) if is_profiled else 0
        offsets, adapted = adapted_offsets(scores[is_near], reference.held_out, is_mixed, familiar)
        scores = scores - offsets
        if adapted > MOSTLY and is_shifted.sum() > LEAST_SHIFTED * is_near.sum():
            reasons[is_shifted] = ""
        if is_off.sum() >= FEWEST_RESCALED:
            # Scaled as training was. That erases the cohort's level, so it must divide clearly.
            centred = inputs[is_off] - row_medians(inputs[is_off].T)
            counts = np.count_nonzero(~np.isnan(centred), axis=0)
            spreads = 2 * np.nansum(np.abs(centred), axis=0) / counts
            rescaled = self.scorer(reference.centres + centred / spreads * reference.spreads)
            offsets, share = adapted_offsets(rescaled, reference.held_out, is_mixed)
            if share > MOSTLY:
                scores[is_off], reasons[is_off], adapted = rescaled - offsets, "", share
        return scores, adapted


def quoted(names: Sequence[str], most: int = 10) -> str:
    more = f" and {len(names) - most:,} more" if names[most:] else ""
    return ", ".join(map(repr, names[:most])) + more
