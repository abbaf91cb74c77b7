"""The figures of a validation."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from sklearn.metrics import roc_curve

from cgpfc_cli.analysis.validation import Validation
from cgpfc_cli.experiment.intervals import proportion
from cgpfc_cli.report.document import Figure
from cgpfc_cli.report.figures import SOFT, WIDTH, Drawing, Series, colour, dot_chart, legend

MOST_BINS = 10
SAMPLES_A_BIN = 10


def calibration_points(found: Validation, code: int) -> np.ndarray:
    """For each bin of like probabilities: their mean, and the class's share with its limits."""
    # The model takes all classes as equally common, so Bayes' rule brings in the cohort's shares.
    shares = np.bincount(found.y, minlength=len(found.classes))
    weighted = found.probabilities.clip(1e-12) * shares
    expected = weighted[:, code] / weighted.sum(axis=1)
    n_bins = np.clip(len(expected) // SAMPLES_A_BIN, 2, MOST_BINS)
    bins = np.searchsorted(np.quantile(expected, np.arange(1, n_bins) / n_bins), expected)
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
            x, y, _ = roc_curve(has, found.probabilities[:, code])
            handles += ranking.plot(x, y, color=colour(at))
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
    facets = {}
    for name in found.shown_classes:
        effects = 100 * found.effects[name] - 50
        series = [("Training", effects["training"]), (found.name, effects["here"])]
        facets[name] = [Series(label, values.tolist()) for label, values in series]
    caption = (
        "Each gene's own AUC for the class against the rest, less 50. A gene to the right of the "
        "line is higher in that class. Those of training are too large: they chose the genes."
    )
    drawing = dot_chart(effects.index.tolist(), facets, "AUC - 50 (points)", zero=True)
    return Figure("validation-genes", caption, drawing)


def _square(axes: Axes, title: str, x_label: str, y_label: str) -> None:
    axes.plot([0, 1], [0, 1], color=SOFT, lw=0.8, ls="--")
    axes.set(title=title, xlabel=x_label, ylabel=y_label, xlim=(-0.03, 1.03), ylim=(-0.03, 1.03))
    axes.grid()
