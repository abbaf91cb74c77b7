"""How each method holds up in another lab's cohort, beside its cross-validation at home."""

from collections.abc import Iterator

from cgpfc_cli.experiment.measures import MEASURES
from cgpfc_cli.report.across import Effect
from cgpfc_cli.report.document import (
    Block,
    Cell,
    Document,
    Figure,
    Heading,
    Outcome,
    Paragraph,
    Table,
    Verdict,
    counted,
    listed,
    number,
)
from cgpfc_cli.report.figures import Series, dot_chart
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.cells import interval_cell, points_text, strong_down
from cgpfc_cli.report.sections.common import assemble
from cgpfc_cli.report.study import Study
from cgpfc_cli.studies.transfer.means import (
    ADAPTED,
    AWAY,
    HOME,
    MODEL,
    SCORES,
    SHUFFLED,
    Means,
    label_of,
    means_of,
)

UNSEEN = "unseen"
BALANCED, AUC = SCORES
_PLACES = {AWAY: "In another cohort", HOME: "Own cross-validation"}


def build(numbers: Numbers) -> Document:
    return assemble(numbers, "From one lab to another", _blocks(numbers, means_of(numbers)))


def _blocks(numbers: Numbers, means: Means) -> Iterator[Block]:
    yield Heading("Findings")
    yield from _findings(numbers, means)
    suites = {suite: means.where(suite=suite) for suite in means.distinct("suite") if suite}
    yield _table("summary", "Means over the tasks", {"all": means} | suites)
    yield Heading("Tasks")
    yield from _tasks_figure(means)
    tasks = {task: means.where(task=task) for task in means.distinct("task")}
    yield _table("by-task", "Means within each task", tasks)
    yield Heading("Pairs")
    for measure in SCORES:
        yield from _pairs_table(numbers, means.where(place=AWAY), measure)
    yield Heading("Cohorts")
    yield Paragraph(
        "To be tested elsewhere, a method is trained on the genes that all the task's cohorts "
        "have. A cohort's own cross-validation uses all of its own. Counts are taken as log-CPM; "
        "other values stay on their source's scale. Only the adapted models see the new cohort as "
        "a whole, and never its labels; the fully adapted one is told that it holds every class. "
        "No sample is declined here, as cgpfc predict may do. The baselines are untuned."
    )
    yield _cohorts_table(numbers, means)


def _findings(numbers: Numbers, means: Means) -> Iterator[Verdict]:
    away, labels = means.where(place=AWAY), {m: label_of(numbers, m) for m in numbers.methods}
    ours = [labels[m] for m in (MODEL, *ADAPTED) if labels.get(m) in away.distinct("method")]
    for method in ours:
        own = means.where(method=method)
        there = own.where(place=AWAY)
        claim = (
            f"{method}: {number(there.overall(BALANCED))}% balanced accuracy and "
            f"{number(there.overall(AUC))}% AUC in another cohort."
        )
        pairs, tasks = (
            counted(len(there.cells), "pair"),
            counted(len(there.distinct("task")), "task"),
        )
        others = {HOME: "A cohort's own cross-validation gives", SHUFFLED: "Shuffled labels give"}
        evidence = [f"Over {pairs} of {tasks}."] + [
            f"{words} {number(some.overall(BALANCED))}% and {number(some.overall(AUC))}%."
            for place, words in others.items()
            if len((some := own.where(place=place)).cells)
        ]
        yield Verdict(claim, "note", " ".join(evidence))
    if MODEL in labels and (reference := numbers.config.report.reference or MODEL) != MODEL:
        rivals = labels[MODEL], labels[reference]
        yield from _lead(away, *rivals, "over all tasks")
        yield from _lead(away.where(suite=UNSEEN), *rivals, "on tasks that it was not designed on")


def _lead(away: Means, method: str, reference: str, scope: str) -> Iterator[Verdict]:
    """Tasks are the unit: the pairs of one task share their cohorts."""
    ours, theirs = away.where(method=method), away.where(method=reference)
    gaps = (ours.by_task(BALANCED) - theirs.by_task(BALANCED)).dropna()
    if len(gaps) < 2:
        return
    effect = Effect.of(gaps.to_numpy())
    outcome: Outcome = "yes" if effect.difference > 0 else "no"
    if abs(effect.difference) <= effect.margin:
        outcome = "undecided"
    each = listed([f"{task} {number(gap, signed=True)}" for task, gap in gaps.items()])
    evidence = (
        f"Balanced accuracy differs by {points_text(effect.difference, effect.margin)}, with each "
        f"sample judged alone. It leads on {effect.ahead} of {counted(effect.n, 'task')}: {each}."
    )
    wording = "Not clearly" if outcome == "undecided" else outcome.capitalize()
    yield Verdict(f"Does {method} beat {reference.lower()} {scope}?", outcome, evidence, wording)


def _table(name: str, title: str, blocks: dict[str, Means]) -> Table:
    """For each block of tasks, a row for each method and each control."""
    rows = []
    for label, means in blocks.items():
        block = []
        for method in means.distinct("method"):
            away, home = (means.where(method=method, place=place) for place in _PLACES)
            block.append([method, *_scores(away), *_scores(home), _genes(away)])
        for method in means.where(place=SHUFFLED).distinct("method"):
            control = means.where(method=method, place=SHUFFLED)
            block.append([f"{method}, shuffled", *_scores(control), "", "", _genes(control)])
        rows += strong_down([[Cell(label), *map(Cell, row)] for row in block], range(2, 6))
    scores = [(place, MEASURES[m].title) for place in _PLACES.values() for m in SCORES]
    text = (
        "Percent, averaged over a task's pairs or cohorts, and then over the tasks. Bold is the "
        "highest. Shuffled: trained on shuffled labels, and scored on the true ones. Chance is one "
        "over the number of classes for balanced accuracy, and 50 for the AUC."
    )
    return Table(name, title, ["Tasks", "Method", *scores, "Genes"], rows, text, n_labels=2)


def _scores(means: Means) -> list[str]:
    return [number(means.overall(measure)) for measure in SCORES]


def _genes(means: Means) -> str:
    return number(means.overall("genes"), 0)


def _tasks_figure(means: Means) -> Iterator[Figure]:
    methods = means.distinct("method")
    facets = {}
    for task in means.where(place=AWAY).distinct("task"):
        some = means.where(task=task)
        suite = some.distinct("suite")[0]
        facets[f"{task} ({suite})" if suite not in ("", task) else task] = [
            Series(title, [some.where(place=place, method=m).overall(BALANCED) for m in methods])
            for place, title in _PLACES.items()
        ]
    if facets:
        drawing = dot_chart(methods, facets, "Balanced accuracy (%)")
        caption = "The gap between a method's two marks is what moving to another lab costs it."
        yield Figure("tasks", caption, drawing)


def _pairs_table(numbers: Numbers, away: Means, measure: str) -> Iterator[Table]:
    if away.cells.empty:
        return
    table, methods = numbers.results.validation, away.distinct("method")
    cells = {
        (row.dataset, label_of(numbers, row.method)): interval_cell(
            number(100 * row.value), 100 * row.low, 100 * row.high, digits=0
        )
        for row in table[table["measure"] == measure].iloc[::-1].itertuples()
    }
    rows = [
        [pair.training, pair.test, *(cells.get((pair.dataset, m), Cell()) for m in methods)]
        for pair in away.cells.drop_duplicates("dataset").itertuples()
    ]
    columns = ["Trained on", "Tested on", *methods]
    name, title = f"pairs-{measure.replace('_', '-')}", f"{MEASURES[measure].title} of each pair"
    text = "Percent for the first seed, with the 95% interval over the test cohort's patients."
    yield Table(name, title, columns, rows, text, n_labels=2, folded=True)


def _cohorts_table(numbers: Numbers, means: Means) -> Table:
    rows, real = [], means.cells[means.cells["place"] != SHUFFLED]
    for cohort, cells in real.groupby("training", sort=False):
        facts = {row.place: numbers.results.datasets[row.dataset] for row in cells.itertuples()}
        classes = [f"{name} {n}" for name, n in next(iter(facts.values()))["classes"].items()]
        genes = [
            f"{facts[place]['features']:,}" if place in facts else "" for place in (HOME, AWAY)
        ]
        rows.append([cells["task"].iloc[0], cohort, ", ".join(classes), *genes])
    columns = ["Task", "Cohort", "Samples", "Genes", "Shared genes"]
    text = "cgpfc datasets NAME gives a cohort's platform and citation."
    return Table("cohorts", "Cohorts", columns, rows, text, n_labels=3)


STUDY = Study(build)
