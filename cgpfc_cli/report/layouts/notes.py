"""What every table says about its marks, seeds and protocol."""

from collections.abc import Iterable

from cgpfc_cli.experiment.config import Protocol
from cgpfc_cli.report.document import counted, listed
from cgpfc_cli.report.statistics import ALPHA, FEWEST_SEEDS, Comparison
from cgpfc_cli.report.study import Study

UNSOUND = (
    "Unsound protocol: {}. These figures help to explain published ones, and do not estimate "
    "accuracy or stability on new samples."
)
OVER_CLASSIFIERS = "Accuracy is the mean over the classifiers."


def marks_note(reference: str, comparisons: Iterable[Comparison], what: str = "") -> str:
    """`what` replaces "better or worse" where higher is not better."""
    found = list(comparisons)
    if not found:
        return ""
    text = (
        f"+ or -: significantly {what or 'better or worse'} than {reference} (Wilcoxon signed-rank "
        f"test on the seeds' paired means, at {ALPHA}); =: no significant difference."
    )
    if any(comparison.sign == "?" for comparison in found):
        text += f" ?: the test needs at least {FEWEST_SEEDS} seeds."
    if any(comparison.corrected_sign != "?" for comparison in found):
        text += (
            " *: also significant under the Nadeau-Bengio test, which allows for the splits "
            f"sharing samples, with Holm's correction for {counted(len(found), 'comparison')}."
        )
    return text


def note(study: Study, *sentences: str, datasets: Iterable[str] | None = None) -> str:
    """The sentences, then how many seeds ran under which protocol."""
    names = list(study.datasets if datasets is None else datasets)
    by_design: dict[str, list[str]] = {}
    for name in names:
        by_design.setdefault(_design(study, name), []).append(name)
    designs = [
        f"{design} on {listed(members)}" if len(by_design) > 1 else design
        for design, members in by_design.items()
    ]
    return " ".join(filter(None, [*sentences, "; ".join(designs) + ".", unsound(study, names)]))


def unsound(study: Study, datasets: Iterable[str]) -> str:
    """Empty if every protocol is sound."""
    flaws = dict.fromkeys(flaw for name in datasets for flaw in _flaws(study.protocol(name)))
    return UNSOUND.format(", and ".join(flaws)) if flaws else ""


def _flaws(protocol: Protocol) -> list[str]:
    flaws = []
    if protocol.kind == "holdout" and protocol.fixed_split:
        flaws.append("every run has the same training and test samples")
    if protocol.folds_within_test:
        flaws.append("classifiers are cross-validated inside the test part")
    return flaws


def _design(study: Study, dataset: str) -> str:
    protocol, seeds = study.protocol(dataset), counted(study.seeds(dataset), "seed")
    if protocol.kind == "holdout":
        test = 100 * protocol.test_size
        split = f"one {100 - test:g}/{test:g} split"
        return f"{seeds} sharing {split}" if protocol.fixed_split else f"{seeds}, with {split} each"
    any_arm = study.arm(study.methods_on(dataset)[0])
    folds = f"{study.scores(dataset, any_arm).values.shape[1]}-fold cross-validation"
    return f"{seeds} of {folds}{', on the same folds' if protocol.fixed_split else ''}"
