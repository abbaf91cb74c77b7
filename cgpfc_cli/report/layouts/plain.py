"""The report of any experiment: what is most accurate, what is most stable, and a formula."""

import math
from collections.abc import Iterator

from cgpfc_cli.experiment.methods import OWN
from cgpfc_cli.report.completeness import Arm
from cgpfc_cli.report.document import (
    Block,
    Document,
    Figure,
    Heading,
    Table,
    Verdict,
    counted,
    listed,
    number,
)
from cgpfc_cli.report.figures import Series, dot_chart
from cgpfc_cli.report.layouts.labels import classifier_label, method_label
from cgpfc_cli.report.layouts.notes import note
from cgpfc_cli.report.layouts.scores import (
    against,
    classifiers_of,
    reference_of,
    rival_of,
    row_labels,
    scores_table,
    tests_table,
)
from cgpfc_cli.report.layouts.sections import (
    assemble,
    datasets_table,
    example_formulas,
    fitness_figure,
    stability_figure,
)
from cgpfc_cli.report.study import Study

_MOST_PANELS = 12


def build(study: Study) -> Document:
    return assemble(study, study.config.name, _blocks(study))


def _blocks(study: Study) -> Iterator[Block]:
    reference, methods = reference_of(study), {name: method_label(name) for name in study.methods}
    yield Heading("Findings")
    yield from _findings(study, reference)
    yield Heading("Accuracy")
    yield scores_table(study)
    yield _accuracy_figure(study)
    yield scores_table(study, "balanced_accuracy", folded=True)
    if study.results.scores.roc_auc.notna().any():
        yield scores_table(study, "roc_auc", folded=True)
    yield from tests_table(study, against(study, reference), reference)
    yield Heading("Size and stability")
    yield from _stability_table(study)
    yield from stability_figure(study, methods, list(study.datasets))
    yield Heading("Formulas")
    builders = [m for m in methods if "constructed" in study.methods[m].definition.feature_sets]
    if builders:
        yield from example_formulas(study, reference if reference in builders else builders[-1])
    yield Heading("Overfitting")
    yield from fitness_figure(study, methods)
    yield Heading("Data")
    yield datasets_table(study, "datasets", "Data sets")


def _findings(study: Study, reference: str) -> Iterator[Verdict]:
    tests = against(study, reference)
    for dataset in study.datasets:
        arms = [arm for method in study.methods_on(dataset) for arm in study.arms[method]]
        means = {arm: study.scores(dataset, arm).mean for arm in arms}
        best = max(means, key=lambda arm: (round(means[arm], 3), arm.method == reference))
        facts = study.results.datasets[dataset]
        largest = max(facts["classes"].values()) / facts["samples"]
        evidence = f"Always guessing the largest class would score {largest:.1%}."
        if (test := tests.get((dataset, best))) and (rival := rival_of(study, reference, best)):
            strength = {
                "?": "there are too few splits to test the gap",
                "=": "the corrected test finds no significant gap",
            }.get(test.corrected_sign, "the gap is significant under the corrected test")
            name, score = _described(study, dataset, rival)
            evidence = f"{name} scores {score}; {strength}. {evidence}"
        name, score = _described(study, dataset, best)
        yield Verdict(
            f"On {dataset}, {name} scores highest: {score}.", "note", evidence, "Accuracy"
        )
        yield from _most_stable(study, dataset)


def _described(study: Study, dataset: str, arm: Arm) -> tuple[str, str]:
    """Its name, and its accuracy and size."""
    scorer = "" if arm.classifier == OWN else f" with {classifier_label(arm.classifier)}"
    size = counted(round(study.features_used(dataset, arm.method).mean), "feature")
    return row_labels(study)[arm[:2]] + scorer, f"{study.scores(dataset, arm).mean:.1f}% on {size}"


def _most_stable(study: Study, dataset: str) -> Iterator[Verdict]:
    overlaps = [(method_label(m), study.stability(dataset, m)) for m in study.methods]
    ranked = sorted((pair for pair in overlaps if not math.isnan(pair[1])), key=lambda p: -p[1])
    if len(ranked) > 1:
        (first, highest), *others = ranked[:5]
        claim = (
            f"On {dataset}, {first} chooses the same features most often: Jaccard {highest:.2f}."
        )
        evidence = f"Next: {listed([f'{name} ({overlap:.2f})' for name, overlap in others])}."
        yield Verdict(claim, "note", evidence, "Stability")


def _accuracy_figure(study: Study) -> Figure:
    labels, shown = row_labels(study), list(study.datasets)[:_MOST_PANELS]
    panels: dict[str, list[Series]] = {dataset: [] for dataset in shown}
    for dataset, series in panels.items():
        for classifier in classifiers_of(study):
            runs = [study.scores(dataset, Arm(*row, classifier)) for row in labels]
            means, errors = [r.mean for r in runs], [r.deviation for r in runs]
            series.append(Series(classifier_label(classifier), means, errors=errors))
    caption = note(
        study,
        "Accuracy, with one standard deviation over seeds.",
        f"Only the first {_MOST_PANELS} data sets." if len(shown) < len(study.datasets) else "",
        datasets=shown,
    )
    return Figure("accuracy", caption, dot_chart(list(labels.values()), panels, "Accuracy (%)"))


def _stability_table(study: Study) -> Iterator[Table]:
    rows = [
        [
            dataset,
            method_label(method),
            number(size.mean),
            number(study.fits(dataset, method, "n_nodes").mean),
            *(number(study.stability(dataset, method, m), 2) for m in ("jaccard", "nogueira")),
        ]
        for dataset in study.datasets
        for method in study.methods
        if (size := study.fits(dataset, method, "n_features"))
    ]
    text = note(
        study,
        "Means over all splits. Jaccard is the overlap of two splits' features, from 0 to 1; "
        "Nogueira's measure corrects for chance. Both need at least two splits.",
    )
    columns = ["Data set", "Method", "Features used", "Nodes in formula", "Jaccard", "Nogueira"]
    if rows:
        yield Table("stability", "Features used, and how well they repeat", columns, rows, text, 2)
