"""The figures of an analysis."""

import numpy as np
from matplotlib.figure import Figure as Canvas
from sklearn.decomposition import PCA

from cgpfc_cli.analysis.findings import Findings
from cgpfc_cli.analysis.validation_plots import roc_points
from cgpfc_cli.preprocessing.imputation import impute
from cgpfc_cli.preprocessing.scaling import self_scaled, standardising
from cgpfc_cli.report.document import Figure
from cgpfc_cli.report.figures import SOFT, Drawing, Series, colour, legend, scatter_chart

PLOTTED_GENES = 2000


def roc_figure(findings: Findings) -> Figure:
    classes, probabilities = findings.cohort.classes, findings.probabilities
    truth = np.tile(findings.cohort.y, len(probabilities))

    def draw(canvas: Canvas) -> None:
        axes, handles, labels = canvas.subplots(), [], []
        for at, code in enumerate(range(len(classes) == 2, len(classes))):
            x, y = roc_points(truth == code, probabilities[..., code].ravel())
            handles += axes.plot(x, y, color=colour(at))
            labels.append(f"AUC {np.trapezoid(y, x):.2f}: {classes[code]}")
        axes.plot([0, 1], [0, 1], color=SOFT, lw=0.8, ls="--")
        axes.set(xlabel="False positive rate", ylabel="True positive rate")
        axes.grid()
        legend(canvas, handles, labels)

    caption = "ROC of the model for a class against the rest, pooled over all held-out predictions."
    return Figure("roc", caption, Drawing(draw, 5.2, 4.6 + len(classes) / 16))


def samples_figure(findings: Findings) -> Figure:
    """Genes chosen by the labels would separate the classes even in noise, so variance chooses."""
    cohort = findings.cohort
    X = impute(cohort.X, cohort.X)
    X = X[:, np.argsort(-standardising(X).spread, kind="stable")[:PLOTTED_GENES]]
    # A column of zeros lets a file with one gene have two components.
    scaled = np.pad(self_scaled(X, "standardised"), ((0, 0), (0, 1))).astype(float)
    with np.errstate(invalid="ignore"):
        components = PCA(2, random_state=0).fit(scaled)
    x, y = components.transform(scaled).round(6).T
    series = [
        Series(name, y[cohort.y == code].tolist(), x[cohort.y == code].tolist())
        for code, name in enumerate(cohort.classes)
    ]
    shares = np.nan_to_num(components.explained_variance_ratio_)
    labels = [
        f"Component {at + 1} ({share:.0%} of the variance)" for at, share in enumerate(shares)
    ]
    caption = (
        f"Principal components of the {X.shape[1]:,} most variable genes, standardised. The labels "
        "only colour the points, so clusters that ignore them may be batches."
    )
    return Figure("samples", caption, scatter_chart(series, labels[0], labels[1]))
