"""The targets set for FormulaClassifier and StableSelector, and who beats them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from cgpfc_cli.report.document import Verdict, counted, listed
from cgpfc_cli.report.sections.labels import method_label
from cgpfc_cli.studies.beyond.suites import BASELINES, CONSTRUCTORS, SELECTORS, Suite
from cgpfc_cli.studies.papers import published

Finding = tuple[bool, str]  # whether the claim is true, and the evidence

_ACCURACY, _ACCURACY_AIM, _GENES, _NODES = 90, 92, 20, 15
_JACCARD, _JACCARD_AIM, _LIST_LENGTH = 0.70, 0.80, 50
_LEAD_OVER_L1, _TIMES_THE_FILTER = 2, 1.5
_UNSEEN = "unseen"


def verdicts(validated: Suite, held_out: Suite, scaled: Suite) -> Iterator[Verdict]:
    yield _target(
        f"FormulaClassifier scores {_ACCURACY}% on at most {_GENES} genes, with no formula over "
        f"{_NODES} nodes.",
        validated,
        ["formula"],
        _small_and_accurate,
    )
    yield _target(f"The further aim: {_ACCURACY_AIM}%.", validated, ["formula"], _accuracy_aim)
    yield _unbeaten(
        "On average, FormulaClassifier beats CGPFC and GPFC.", validated, "formula", CONSTRUCTORS
    )
    yield _unbeaten(
        "On average, FormulaClassifier beats every baseline on Tran et al.'s data.",
        validated,
        "formula",
        BASELINES,
    )
    yield _unbeaten(
        "On average, FormulaClassifier beats every baseline on Batur and Diri's data.",
        held_out,
        "formula",
        BASELINES,
    )
    yield _target(
        f"On unseen data it beats L1 logistic regression by {_LEAD_OVER_L1} points of balanced "
        "accuracy.",
        validated,
        ["formula", "l1"],
        _lead_over_l1,
        _UNSEEN,
    )
    yield _target(
        f"StableSelector reaches a Jaccard of {_JACCARD:.2f} with at most {_LIST_LENGTH} genes.",
        held_out,
        ["stable"],
        _short_and_stable,
    )
    yield _target(f"The further aim: {_JACCARD_AIM:.2f}.", held_out, ["stable"], _jaccard_aim)
    rivals = ["stable", "f-filter"]
    yield _target(
        "Its genes give an SVM no lower an accuracy than the F filter's.",
        held_out,
        rivals,
        _as_accurate,
    )
    yield _target(
        "It is more stable than the F filter on data standardised per gene.",
        scaled,
        rivals,
        _more_stable,
    )
    yield _target(
        f"On unseen data it reaches {_TIMES_THE_FILTER} times the F filter's Jaccard.",
        held_out,
        rivals,
        _times_the_filter,
        _UNSEEN,
    )
    yield _target(
        "It is more stable than every method of Batur and Diri.",
        held_out,
        ["stable", *SELECTORS],
        _most_stable,
    )


def _target(
    claim: str, suite: Suite, methods: Sequence[str], find: Callable[..., Finding], panel: str = ""
) -> Verdict:
    """`find` takes the suite, or that panel of it, and the run's names for the methods."""
    gaps = suite.scope.gaps(*methods)
    if panel:
        suite = suite.panels().get(panel, suite.only([]))
    if not gaps and not suite.datasets:
        gaps = [f"no data set has the panel {panel}"]
    names = suite.named(*methods)
    if not gaps and len(names) < len(methods):
        gaps = [f"{listed(methods)} did not all run on every data set"]
    # One split has no stability.
    has_evidence = len(names) == len(methods) and min(map(suite.numbers.seeds, suite.datasets)) > 1
    is_met, evidence = find(suite, *names) if has_evidence else (False, "")
    verdict = suite.scope.verdict(claim, "yes" if is_met else "no", evidence, gaps)
    return verdict if gaps else replace(verdict, wording="Met" if is_met else "Missed")


def _by_panel(suite: Suite, describe: Callable[[Suite], str]) -> str:
    parts = [f"{panel} {describe(part)}" for panel, part in suite.panels().items()]
    return describe(suite) + (f" ({', '.join(parts)})" if len(parts) > 1 else "")


def _small_and_accurate(suite: Suite, formula: str) -> Finding:
    genes, nodes = suite.most(formula, "n_features"), suite.most(formula, "n_nodes")
    accuracy = _by_panel(suite, lambda part: f"{part.score(formula).mean:.2f}%")
    return suite.score(formula).mean >= _ACCURACY and genes <= _GENES and nodes <= _NODES, (
        f"It scores {accuracy} on {suite.genes(formula):.1f} genes on average. No model has more "
        f"than {genes:g} genes, and no formula more than {nodes:g} nodes."
    )


def _accuracy_aim(suite: Suite, formula: str) -> Finding:
    runs = suite.score(formula)
    theirs = published("tran-accuracy")["mean"].loc[:, "cgpfc", "knn"].mean()
    return runs.mean >= _ACCURACY_AIM, (
        f"It scores {runs.mean:.2f}%, with a 95% interval over seeds of ±{runs.margin:.2f}. The "
        f"published CGPFC with k-NN averages {theirs:.1f}% over the paper's eight data sets."
    )


def _unbeaten(claim: str, suite: Suite, ours: str, rivals: Sequence[str]) -> Verdict:
    return _target(claim, suite, [ours, *rivals], _ranking)


def _ranking(suite: Suite, ours: str, *rivals: str) -> Finding:
    """Says in words where a rival wins: on average, on a panel and on single data sets."""
    means, tests = {m: suite.score(m).mean for m in (ours, *rivals)}, suite.against(ours)
    ranked = sorted(rivals, key=lambda method: -means[method])
    ahead = [method for method in ranked if means[method] >= means[ours]]

    def described(method: str) -> str:
        level = ", not significantly different" if tests[method].sign == "=" else ""
        genes = counted(round(suite.genes(method)), "gene")
        return f"{suite.label(method)} ({means[method]:.1f}% on {genes}{level})"

    text = f"It scores {means[ours]:.1f}% on {suite.genes(ours):.0f} genes. "
    if ahead:
        text += f"It loses to {listed([described(method) for method in ahead])}."
    else:
        text += f"The closest is {described(ranked[0])}."
    for panel, part in suite.panels().items():
        if leaders := [part.label(m) for m in ranked if part.score(m).mean > part.score(ours).mean]:
            text += f" On the {panel} data sets together it is behind {listed(leaders)}."
    losses = []
    for dataset in suite.datasets:
        own = {method: suite.only([dataset]).score(method).mean for method in means}
        best = max(own, key=own.__getitem__)
        if round(own[best] - own[ours], 1) > 0:
            losses.append(f"{dataset} ({suite.label(best)}, by {own[best] - own[ours]:.1f})")
    return not ahead, text + (f" The best of them beats it on {listed(losses)}." if losses else "")


def _lead_over_l1(suite: Suite, formula: str, l1: str) -> Finding:
    ours, theirs = (suite.score(method, "balanced_accuracy").mean for method in (formula, l1))
    return ours - theirs >= _LEAD_OVER_L1, (
        f"{ours:.1f}% against {theirs:.1f}% on {listed(suite.datasets)}, with "
        f"{suite.genes(formula):.0f} genes against {suite.genes(l1):.0f}."
    )


def _jaccard(suite: Suite, method: str) -> str:
    return _by_panel(suite, lambda part: f"{part.stability(method):.3f}")


def _short_and_stable(suite: Suite, stable: str) -> Finding:
    genes = suite.most(stable, "n_features")
    is_met = suite.stability(stable) >= _JACCARD and genes <= _LIST_LENGTH
    return is_met, f"It reaches {_jaccard(suite, stable)} on at most {genes:g} genes."


def _jaccard_aim(suite: Suite, stable: str) -> Finding:
    reached = sum(suite.numbers.stability(d, stable) >= _JACCARD_AIM for d in suite.datasets)
    return suite.stability(stable) >= _JACCARD_AIM, (
        f"Its Jaccard is {suite.stability(stable):.3f}, and reaches {_JACCARD_AIM:.2f} on "
        f"{reached} of {len(suite.datasets)} data sets."
    )


def _as_accurate(suite: Suite, stable: str, f_filter: str) -> Finding:
    def both(part: Suite) -> str:
        return f"{part.score(stable).mean:.2f}% against {part.score(f_filter).mean:.2f}%"

    gap = round(suite.score(stable).mean - suite.score(f_filter).mean, 3)
    level = " The gap is not significant." if suite.against(f_filter)[stable].sign == "=" else ""
    return gap >= 0, f"{_by_panel(suite, both)}.{level}"


def _more_stable(suite: Suite, stable: str, f_filter: str) -> Finding:
    numbers = suite.numbers
    lost = [
        d for d in suite.datasets if numbers.stability(d, f_filter) > numbers.stability(d, stable)
    ]
    return suite.stability(stable) > suite.stability(f_filter), (
        f"Its Jaccard is {_jaccard(suite, stable)}, and the filter's {_jaccard(suite, f_filter)}."
        + (f" The filter wins on {listed(lost)}." if lost else "")
    )


def _times_the_filter(suite: Suite, stable: str, f_filter: str) -> Finding:
    ours, theirs = suite.stability(stable), suite.stability(f_filter)
    ratio = f": {ours / theirs:.2f} times" if theirs else ""
    return ours >= _TIMES_THE_FILTER * theirs, (
        f"{ours:.3f} against {theirs:.3f} on {listed(suite.datasets)}{ratio}."
    )


def _most_stable(suite: Suite, stable: str, *rivals: str) -> Finding:
    best = max(rivals, key=suite.stability)
    return suite.stability(stable) > suite.stability(best), (
        f"{suite.stability(stable):.2f} against {suite.stability(best):.2f} for the most stable of "
        f"them, {method_label(best)}."
    )
