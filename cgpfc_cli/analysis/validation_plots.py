"""The figures of a validation."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from cgpfc_cli.analysis.validation import Validation
from cgpfc_cli.experiment.intervals import proportion
from cgpfc_cli.report.document import Figure
from cgpfc_cli.report.figures import SOFT, WIDTH, Drawing, colour, legend, short

EDGES = (0.1, 0.3, 0.5, 0.7, 0.9)  # between the bins of probability


def roc_points(has: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The shares of the other samples, and of those that have the class, above each threshold.

    scikit-learn's takes longer to import than a small validation takes to compute.
    """
    thresholds = np.r_[np.inf, np.unique(scores)[::-1]]
    sides = np.sort(scores[~has]), np.sort(scores[has])
    return np.array([1 - side.searchsorted(thresholds) / len(side) for side in sides])


def calibration_points(found: Validation, code: int) -> np.ndarray:
    """For each bin of like probabilities: their mean, and the class's share with its limits."""
    # The model takes all classes as equally common, so Bayes' rule brings in the cohort's shares.
    shares = np.bincount(found.y, minlength=len(found.classes))
    weighted = found.probabilities.clip(1e-12) * shares
    expected = weighted[:, code] / weighted.sum(axis=1)
    bins = np.digitize(expected, EDGES)
    members = [bins == at for at in np.unique(bins)]
    return np.array(
        [(expected[m].mean(), *proportion(found.y[m] == code, found.patients[m])) for m in members]
    )


def curves_figure(found: Validation) -> Figure:
    """Needs scored samples of two classes."""
    codes = [code for code in map(found.classes.index, found.shown_classes) if code in found.y]

    def draw(canvas: Canvas) -> None:
        ranking, calibration = canvas.subplots(1, 2)
        _square(ranking, "ROC", "1 - specificity", "Sensitivity")
        _square(calibration, "Calibration", "Mean probability", "Share that has the class")
        handles = []
        for at, code in enumerate(codes):
            has, called = found.y == code, found.predicted == code
            handles += ranking.plot(
                *roc_points(has, found.probabilities[:, code]), color=colour(at)
            )
            ranking.plot(called[~has].mean(), called[has].mean(), "o", color=colour(at))
            x, y, low, high = calibration_points(found, code).T
            calibration.vlines(x, low, high, color=colour(at), lw=1, alpha=0.6)
            calibration.plot(x, y, "o", color=colour(at))
        legend(canvas, handles, [found.classes[code] for code in codes])

    caption = (
        "Left: each threshold's sensitivity and specificity; the dot is the one in use. Right: "
        "samples in bins of like probability, with 95% intervals. Where probabilities can be taken "
        "at their word, the dots lie on the diagonal. They were first moved from equally common "
        "classes to this cohort's shares."
    )
    return Figure("validation-calibration", caption, Drawing(draw, WIDTH, 4.2 + len(codes) / 16))


def effects_figure(found: Validation) -> Figure:
    """Needs a panel, and samples of two classes."""
    effects = found.main_effects
    is_binary, rows = len(found.classes) == 2, range(len(effects))
    names = effects.index if is_binary else effects.index + " (" + effects["class"] + ")"

    def draw(canvas: Canvas) -> None:
        axes = canvas.subplots()
        training, here = 100 * effects["training"], 100 * effects["here"]
        axes.hlines(rows, training, here, color=SOFT, lw=0.8)
        handles = axes.plot(training, rows, "o", color=SOFT, markerfacecolor="white")
        handles += axes.plot(here, rows, "o", color=colour(0))
        axes.axvline(50, color=SOFT, lw=0.8, ls="--")
        axes.set_yticks(rows, map(short, names))
        axes.set(xlim=(-2, 102), ylim=(len(rows) - 0.5, -0.5), xlabel="The gene's own AUC (%)")
        axes.grid(axis="x")
        legend(canvas, handles, ["Training", found.name])

    subject = found.positive if is_binary else "the class that it marked best in training"
    caption = (
        f"Above 50, a gene is higher in {subject}. The effects of training are too large, because "
        "they chose the genes."
    )
    return Figure("validation-genes", caption, Drawing(draw, WIDTH, 1.1 + 0.19 * len(rows)))


def _square(axes: Axes, title: str, x_label: str, y_label: str) -> None:
    axes.plot([0, 1], [0, 1], color=SOFT, lw=0.8, ls="--")
    axes.set(title=title, xlabel=x_label, ylabel=y_label, xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    axes.grid()
