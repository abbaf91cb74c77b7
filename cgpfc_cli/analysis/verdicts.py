"""The questions that open an analysis's report, and their answers."""

from typing import Literal

from cgpfc_cli.analysis.design import FEWEST_LABELLINGS
from cgpfc_cli.analysis.findings import BASELINES, CONTROL, MODEL, TITLES, Findings
from cgpfc_cli.data.names import listing
from cgpfc_cli.report.document import Verdict, counted, listed, number
from cgpfc_cli.report.statistics import ALPHA

Obstacle = Literal["batch", "too-small", "too-few-shuffles", "missing-cells"]


def verdicts(findings: Findings) -> list[Verdict]:
    asked = against_chance, missing_cells, _across_batches, against_baselines
    return [verdict for question in asked if (verdict := question(findings))]


def obstacle(findings: Findings) -> Obstacle | None:
    """Why the shuffles cannot say whether the model beats chance."""
    if findings.design.confounded:
        return "batch"
    if findings.design.is_too_small:
        return "too-small"
    if len(findings.scores(CONTROL)) + 1 < FEWEST_LABELLINGS:
        return "too-few-shuffles"
    cells = findings.missingness
    if findings.permutation_p <= ALPHA and cells and cells.pattern_tells and not cells.values_tell:
        return "missing-cells"
    return None


def against_chance(findings: Findings) -> Verdict:
    claim, design = "Is the model better than chance?", findings.design
    score = f"Its balanced accuracy on held-out samples is {number(findings.scores(MODEL).mean)}%"
    tested = f"{_on_new_patients(findings, score)} {_shuffles(findings)}"
    match obstacle(findings):
        case "batch":
            evidence = (
                f"The class cannot be told from {listing(design.confounded)}: too few batches hold "
                f"more than one class. {score}, which the batches alone could give. Only samples "
                "of different classes that were processed together can settle it. If that field "
                "is no batch, leave it out with --ignore."
            )
        case "too-small":
            evidence = (
                f"The study is too small to tell. Its classes can be assigned in only "
                f"{counted(design.n_labellings, 'distinct way')}, so even perfect separation "
                f"cannot give a p below {1 / design.n_labellings:.2g}. {score}. Four independent "
                f"samples a class, or six pairs, can reach {ALPHA}."
            )
        case "too-few-shuffles":
            evidence = f"{tested} The test needs --shuffles {FEWEST_LABELLINGS - 1} or more."
        case "missing-cells":
            evidence = (
                f"It may have learnt only which cells are missing. {score}. {_shuffles(findings)}"
            )
        case None if findings.permutation_p <= ALPHA:
            return Verdict(claim, "yes", tested + _grouping(findings), "Yes")
        case None:
            return Verdict(claim, "no", tested + _grouping(findings), "No")
    return Verdict(claim, "undecided", evidence + _grouping(findings))


def _on_new_patients(findings: Findings, score: str) -> str:
    low, high = (number(end, 0) for end in findings.interval)
    source = "these batches" if findings.design.batches else "the same source"
    return f"{score} (95% interval for new patients from {source}: {low} to {high}%)."


def _shuffles(findings: Findings) -> str:
    shuffled, design = findings.scores(CONTROL), findings.design
    how = counted(len(shuffled), "time")
    if len(shuffled) == design.n_labellings - 1:
        how = f"in all {len(shuffled)} other ways"
    if design.batches:
        how += f" within {listing(design.batches)}"
    return (
        f"With labels shuffled {how} it averages {number(shuffled.mean)}%, and "
        f"{number(shuffled.best)}% at best (p = {findings.permutation_p:.2g})."
    )


def _grouping(findings: Findings) -> str:
    groups = findings.data.groups
    if groups is None or groups.is_unique:
        return ""
    return (
        f" The {len(groups):,} samples count as {groups.nunique():,} subjects (by {groups.name}), "
        "each kept in one fold."
    )


def _across_batches(findings: Findings) -> Verdict | None:
    if findings.design.confounded or not findings.design.batches:
        return None
    claim, design = "How does it do in a batch that it has not seen?", findings.design
    if findings.by_batch is None:
        evidence = (
            f"There is no leave-one-batch-out score: without one {design.batches[0]!r} and its "
            "patients, too little of a class is left to learn from."
        )
        return Verdict(claim, "undecided", evidence)
    evidence = (
        f"That is its leave-one-batch-out balanced accuracy, with each {design.left_out!r} held "
        f"out in turn. With batches on both sides it scores {number(findings.scores(MODEL).mean)}%."
    )
    return Verdict(claim, "note", evidence, f"{number(findings.by_batch)}%")


def missing_cells(findings: Findings) -> Verdict | None:
    cells = findings.missingness
    if not (cells and cells.pattern_tells):
        return None
    shares = zip(cells.shares, findings.cohort.classes, strict=True)
    evidence = (
        f"Missingness alone tells the classes apart, with a balanced accuracy of "
        f"{number(cells.by_pattern)}% on held-out samples. The file lacks "
        f"{listed([f'{share:.2g}% of the cells of {name}' for share, name in shares])}. The "
        f"measured values alone give {number(cells.by_values)}%, which "
        f"{'also beats' if cells.values_tell else 'does not beat'} shuffled labels. Any method "
        "below can profit from the gaps: find out whether biology or handling made them."
    )
    return Verdict("Do missing cells give the class away?", "partly", evidence, "They do")


def against_baselines(findings: Findings) -> Verdict:
    def summary(method: str) -> str:
        genes = counted(round(findings.scores(method, "n_features").mean), "gene")
        return f"{number(findings.scores(method).mean)}% on {genes}"

    best = max(BASELINES, key=lambda method: findings.scores(method).mean)
    signs = {method: findings.comparisons[method].corrected_sign for method in BASELINES}
    claim = "Is it better than the baselines?"
    evidence = (
        f"It scores {summary(MODEL)}. The best baseline, {TITLES[best]}, scores {summary(best)}."
    )
    if better := [TITLES[method] for method, sign in signs.items() if sign == "+"]:
        return Verdict(claim, "no", f"{evidence} Significantly better: {listed(better)}.", "No")
    if set(signs.values()) == {"-"}:
        return Verdict(claim, "yes", f"{evidence} It beats each one significantly.", "Yes")
    return Verdict(claim, "partly", f"{evidence} Chance could explain that gap.", "Not clearly")
