"""Tran et al.'s tables and figures, from our results."""

from collections.abc import Iterator

from cgpfc_cli.report.completeness import threshold_of
from cgpfc_cli.report.document import (
    Block,
    Cell,
    Document,
    Heading,
    Paragraph,
    Table,
    number,
)
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import PUBLISHED_COLUMNS, grouped, mean_cell, strong_down
from cgpfc_cli.report.sections.common import (
    assemble,
    example_formulas,
    fitness_figure,
    stability_figure,
)
from cgpfc_cli.report.sections.labels import classifier_label, method_label
from cgpfc_cli.report.sections.notes import marks_note, note
from cgpfc_cli.report.sections.scores import classifiers_of, tests_table
from cgpfc_cli.report.statistics import Runs
from cgpfc_cli.report.study import Study
from cgpfc_cli.studies.agreement import accuracy_pairs, cluster_pairs
from cgpfc_cli.studies.beside import accuracy_beside, beside_note, pair_cells, table1
from cgpfc_cli.studies.papers import published, tran_design
from cgpfc_cli.studies.scope import Scope
from cgpfc_cli.studies.tran.claims import RULES, record_table, tests_of, verdicts
from cgpfc_cli.studies.tran.figures import combined_blocks

_DIFFERENCES = (
    "The folds. The paper gives one figure for Full, so we infer that it used one split, which we "
    "cannot recover. In the experiment tran each seed draws its own. The deviation of Full in "
    "Table 3 shows how far the split alone moves a score.",
    "The software. Our decision tree is an entropy tree without pruning, where the paper probably "
    "used C4.5. GPFC comes from another paper, and its population and fitness are inferred.",
    "The reading. The text discretises all values to three levels. Only continuous values give "
    "its Table 4, so we use those for CGPFC. docs/tran.md gives each departure and its evidence.",
)


def build(numbers: Numbers) -> Document:
    scope = Scope(numbers, tran_design())
    title = "Tran, Xue and Zhang: what reproduces"
    caveat = scope.caveat("the full reproduction", scope.design.feature_sets)
    return assemble(numbers, title, _blocks(scope), caveat)


def _blocks(scope: Scope) -> Iterator[Block]:
    numbers = scope.numbers
    reference = numbers.config.report.reference or scope.methods.get("cgpfc")
    labels = {name: method_label(name) for name in numbers.methods}
    yield Heading("Verdicts")
    yield from verdicts(scope)
    yield Paragraph(RULES)
    yield Heading("The constructed feature")
    yield from _table3(scope, reference)
    yield from record_table(scope)
    yield from tests_table(numbers, tests_of(scope, reference, "constructed"), reference)
    yield Heading("Published beside ours")
    yield from accuracy_beside(scope, "tran", "Table 3", digits=2)
    yield from _spread_beside(scope)
    yield Heading("Why they differ")
    yield from map(Paragraph, _DIFFERENCES)
    yield Heading("Constructed and selected features")
    yield from combined_blocks(scope)
    yield Heading("Clusters")
    yield from _table4(scope)
    yield from _clusters_beside(scope)
    yield Heading("A formula")
    yield from example_formulas(numbers, scope.methods.get("cgpfc") or scope.methods.get("gpfc"))
    yield Heading("Overfitting and stability")
    yield from fitness_figure(numbers, labels)
    yield from stability_figure(numbers, labels, list(numbers.datasets))
    yield Heading("Data")
    yield table1(scope, "tran")


def _table3(scope: Scope, reference: str | None) -> Iterator[Table]:
    numbers, rows = scope.numbers, []
    tests, classifiers = tests_of(scope, reference, "constructed"), classifiers_of(numbers)
    for dataset in numbers.datasets:
        block = []
        for method in numbers.methods_on(dataset):
            first = numbers.arm(method, "constructed")
            if first is None or first.feature_set == "combined":
                continue
            size = round(numbers.scores(dataset, first, "n_features").mean, 1)
            row = [Cell(dataset), Cell(method_label(method)), Cell(f"{size:g}")]
            for arm in (first._replace(classifier=classifier) for classifier in classifiers):
                runs = numbers.scores(dataset, arm)
                row += [Cell(number(runs.best, 2)), mean_cell(runs, tests.get((dataset, arm)), 2)]
            block.append(row)
        rows += strong_down(block, range(4, 3 + 2 * len(classifiers), 2))
    text = note(
        numbers,
        "#F: features given to the classifier. Best, mean and standard deviation are over seeds; "
        "bold is the highest mean.",
        marks_note(method_label(reference or ""), tests.values()),
    )
    scores = grouped(map(classifier_label, classifiers), ["Best", "Mean"])
    if rows:
        title = "Table 3. Test accuracy of the constructed feature (%)"
        yield Table("table3", title, ["Data set", "Method", "#F", *scores], rows, text, 2)


def _spread_beside(scope: Scope) -> Iterator[Table]:
    table, tests = published("tran-accuracy"), tests_of(scope, scope.methods.get("cgpfc"), "")
    rows = []
    for pair in accuracy_pairs(scope, "tran"):
        dataset, arm = scope.datasets[pair.dataset], scope.arm(pair.method, pair.classifier)
        paper, test = table.loc[pair[:3]], tests.get((dataset, arm)) if arm else None
        best = [paper["best"], pair.ours.best, pair.ours.best - paper["best"]]
        spread = [paper["deviation"], pair.ours.deviation]
        marks = [paper["mark"], test.mark if test else ""] if pair.method != "cgpfc" else ["", ""]
        labels = [dataset, method_label(pair.method), classifier_label(pair.classifier)]
        rows.append([*labels, *(number(value, 2) for value in best + spread), *marks])
    columns = [
        *["Data set", "Method", "Classifier"],
        *grouped(["Best"], PUBLISHED_COLUMNS),
        *grouped(["Deviation", "Mark"], PUBLISHED_COLUMNS[:2]),
    ]
    text = note(
        scope.numbers,
        "The paper has one figure for Full, where our seeds draw different folds.",
        marks_note("CGPFC", tests.values()),
    )
    if rows:
        title = "Table 3 beside ours: best runs, deviations and marks"
        yield Table("published-spread", title, columns, rows, text, 3, folded=True)


def _table4(scope: Scope) -> Iterator[Table]:
    numbers, rows = scope.numbers, []
    thresholds = [
        t for t in dict.fromkeys(map(threshold_of, numbers.methods.values())) if t is not None
    ]
    for dataset in numbers.datasets:
        n_features = numbers.results.datasets[dataset]["features"]
        for threshold in thresholds:
            if counts := numbers.clusters(dataset, threshold, "n_clusters"):
                others = ("n_relevant", "silhouette", "usual_silhouette")
                relevant, *silhouettes = (
                    numbers.clusters(dataset, threshold, m).mean for m in others
                )
                label = dataset if len(thresholds) == 1 else f"{dataset}, threshold {threshold:g}"
                sizes = [relevant, counts.mean, 100 * (1 - counts.mean / n_features)]
                rows.append(
                    [
                        label,
                        str(n_features),
                        *map(number, sizes),
                        *(number(s, 2) for s in silhouettes),
                    ]
                )
    columns = [
        *["Data set", "Features", "Relevant", "Clusters", "Reduction (%)"],
        *grouped(["Silhouette"], ["Eq. 5-7", "Usual"]),
    ]
    text = note(
        numbers,
        "Means over the training folds. Relevant features are those that the first step keeps. The "
        "paper's silhouette scores a cluster of one feature 1, and the usual one scores it 0.",
    )
    if rows:
        yield Table("table4", "Table 4. Cluster analysis", columns, rows, text)


def _clusters_beside(scope: Scope) -> Iterator[Table]:
    silhouettes = {pair.dataset: pair for pair in cluster_pairs(scope, "silhouette")}
    rows = []
    for counts in cluster_pairs(scope, "n_clusters"):
        dataset, name = counts.dataset, scope.datasets[counts.dataset]
        kept = counts.ours.values / scope.numbers.results.datasets[name]["features"]
        claimed = 100 * published("tran-clusters").at[dataset, "reduction"]
        reduction = counts._replace(published=claimed, ours=Runs(100 * (1 - kept)))
        silhouette = pair_cells(silhouettes[dataset], 3) if dataset in silhouettes else [Cell()] * 3
        rows.append([Cell(name), *pair_cells(counts), *pair_cells(reduction), *silhouette])
    columns = ["Data set", *grouped(["Clusters", "Reduction (%)", "Silhouette"], PUBLISHED_COLUMNS)]
    if rows:
        yield Table("published-clusters", "Table 4 beside ours", columns, rows, beside_note(scope))


STUDY = Study(build)
