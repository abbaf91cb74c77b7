"""The part of an analysis's report that shows the model."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure as Canvas

from cgpfc_cli.analysis.findings import Findings
from cgpfc_cli.formula.tree import Feature
from cgpfc_cli.methods.formula_classifier.model import FormulaModel
from cgpfc_cli.report.document import Block, Code, Figure, Paragraph, counted
from cgpfc_cli.report.figures import INK, SOFT, WIDTH, Drawing, colour, short
from cgpfc_cli.report.tree import formula_tree

MOST_DRAWN_GENES, MOST_DRAWN_SAMPLES = 60, 200


def model_blocks(findings: Findings) -> Iterator[Block]:
    model = findings.model
    reach = (
        "It reads each gene's rank within its sample, so new samples may be on any scale, but need "
        "their other genes too."
        if model.reference.ranks
        else "It reads the values themselves, so new samples must be on the same scale."
    )
    yield Paragraph(
        f"Fitted on all samples, with {counted(len(model.features), 'gene')}. The scores above are "
        f"those of the same procedure on part of them. {reach} Probabilities take the classes to "
        "be equally common. To apply it: cgpfc predict model.json NEW_FILE."
    )
    yield Code(model.to_text())
    if evolved := [formula for formula in model.formulas if not isinstance(formula, Feature)]:
        yield Figure("formula", "The evolved formula, as a tree.", formula_tree(evolved[0]))
    if len(model.accuracies) > 1:
        yield _sizes_figure(model)
    if model.features:
        yield _panel_figure(findings)


def method_sentences(findings: Findings) -> str:
    """How the model was made, for the methods section of a paper."""
    model = findings.model
    if not model.features:
        return "No gene varied, so the model uses none."
    is_evolved = not all(isinstance(formula, Feature) for formula in model.formulas)
    return (
        f"The model (FormulaClassifier) reads {model.input_words}, and scales it by tanh. A "
        f"regularised linear discriminant of at most {counted(max(model.accuracies), 'gene')} was "
        "built by forward selection on class differences shrunk by empirical Bayes. Inner "
        "cross-validation chose its regularisation and size, and calibrated its probabilities. "
        + "Genetic programming added a formula of minima and maxima. " * is_evolved
        + f"The final model uses {counted(len(model.features), 'gene')}."
    )


def _sizes_figure(model: FormulaModel) -> Figure:
    sizes, accuracies = list(model.accuracies), [100 * x for x in model.accuracies.values()]

    def draw(canvas: Canvas) -> None:
        axes = canvas.subplots()
        axes.plot(sizes, accuracies, "o-", color=colour(0), ms=4)
        axes.axvline(len(model.features), color=SOFT, lw=0.8, ls="--")
        axes.set(xlabel="Genes in the panel", ylabel="Balanced accuracy (%)")
        axes.set_ylim(min(100 / len(model.classes), *accuracies) - 2, 102)
        axes.locator_params("x", integer=True)
        axes.grid()

    caption = (
        "Accuracy against the size of the panel, in the final model's inner cross-validation. The "
        "dashed line marks the model: the fewest genes that are shown to lose nothing, here or "
        "under the offsets of another platform."
    )
    return Figure("panel-sizes", caption, Drawing(draw, 6.4, 3.2))


def _panel_figure(findings: Findings) -> Figure:
    model, y = findings.model, findings.cohort.y
    inputs = model.judge(findings.data.X.to_numpy()).reading.inputs
    scores = model.class_scores(inputs)
    samples = np.lexsort((scores[:, -1] - scores[:, 0], y))
    samples = samples[:: len(y) // (MOST_DRAWN_SAMPLES + 1) + 1]
    scaled = np.where(np.isnan(inputs), np.nan, model.scaling.transform(inputs))
    means = np.array([np.nan_to_num(scaled[y == code]).mean(axis=0) for code in np.unique(y)])
    heaviest = np.argsort(-model.new_judge().squared_weights, kind="stable")[:MOST_DRAWN_GENES]
    genes = heaviest[np.argsort(means.argmax(axis=0)[heaviest], kind="stable")]
    shown = scaled[np.ix_(samples, genes)].T
    edges = np.cumsum([0, *np.bincount(y[samples], minlength=len(model.classes))])

    def draw(canvas: Canvas) -> None:
        axes, limit = canvas.subplots(), np.nanmax(np.abs(shown), initial=0.01)
        image = axes.imshow(shown, "RdBu_r", aspect="auto", interpolation="none")
        image.set_clim(-limit, limit)
        axes.vlines(edges[1:-1] - 0.5, -0.5, len(genes) - 0.5, color=INK, lw=1.2)
        axes.set_xticks((edges[:-1] + edges[1:] - 1) / 2, list(map(short, model.classes)))
        axes.set_yticks(range(len(genes)), [short(model.features[at]) for at in genes])
        axes.tick_params(length=0)
        axes.tick_params("x", rotation=45 * (len(model.classes) > 5))
        canvas.colorbar(image, ax=axes, label="Scaled gene", aspect=8 + len(genes) / 2)

    is_part = shown.size < scaled.size
    caption = (
        f"The panel as the model sees it{', in part' * is_part}: a row for each gene, a column for "
        "each sample, by class and then by score. The genes were chosen on these samples, so even "
        "noise would show a pattern."
    )
    return Figure("panel", caption, Drawing(draw, WIDTH, 1.3 + 0.19 * len(genes)))
