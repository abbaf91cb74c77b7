"""What every table says about its marks, seeds and protocol."""

import math
from collections.abc import Iterable, Iterator

from cgpfc_cli.experiment.entries import Protocol
from cgpfc_cli.report.document import Table, counted, listed
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.statistics import ALPHA, FEWEST_SEEDS, Comparison

OVER_CLASSIFIERS = "Accuracy is the mean over the classifiers."


def marks_note(
    reference: str, comparisons: Iterable[Comparison], plus: str = "better", minus: str = "worse"
) -> str:
    found = list(comparisons)
    if not found:
        return ""
    text = (
        f"Marks: + is significantly {plus} than {reference}, - is {minus} and = is neither "
        f"(Wilcoxon signed-rank test on the seeds' paired means, at {ALPHA})."
    )
    if any(comparison.sign == "?" for comparison in found):
        text += (
            f" A question mark stands where fewer than {FEWEST_SEEDS} seeds ran, or where batches "
            "or cohorts fix the splits."
        )
    if n_corrected := sum(comparison.corrected_sign != "?" for comparison in found):
        text += (
            " A star means that the Nadeau-Bengio test agrees, which allows for the splits sharing "
            f"samples, after Holm's correction for {counted(n_corrected, 'comparison')}. That test "
            "misses much, so the lack of a star shows nothing."
        )
    return text


def tests_guide() -> Iterator[Table]:
    rows = [
        [
            "Wilcoxon over seeds: the marks, and win / draw / loss",
            "A difference that is not the luck of the splits or of the search, on these samples.",
            "Whether it holds on other samples. With enough seeds, any gap is significant.",
        ],
        [
            "Nadeau-Bengio with Holm: the stars",
            "A large difference that would hold on new samples from the same population.",
            "Most real differences on a few dozen samples. More seeds hardly help.",
        ],
        [
            "Interval and Wilcoxon across data sets",
            "A method that is ahead on data sets like these, and by how much.",
            f"A gain on one kind of data. The test needs {FEWEST_SEEDS} data sets that differ, and "
            "with so few the same method must lead on all.",
        ],
        [
            "Friedman and Nemenyi: the ranks",
            "Methods whose ranks across data sets lie far apart.",
            "The size of a difference, or a modest one among many methods. A pair's result "
            "depends on which other methods ran.",
        ],
    ]
    text = (
        "Read the intervals first: no test here can show that two methods are equal. The marks "
        f"need {FEWEST_SEEDS} seeds."
    )
    columns = ["Test", "Can detect", "Cannot detect"]
    yield Table("tests-guide", "What each test can detect", columns, rows, text, len(columns))


def only_first(names: list[str], most: int, noun: str) -> tuple[list[str], str]:
    """As many as a figure can hold, and a sentence if that leaves some out."""
    return names[:most], f"Only the first {counted(most, noun)}." if names[most:] else ""


def shuffles_note(shuffled: Iterable[float]) -> str:
    missing = "Where that is missing it was not run: see stability_shuffles in the config."
    return missing if any(map(math.isnan, shuffled)) else ""


def sources_note(numbers: Numbers) -> str:
    """Where the data sets of a config are not those that count across data sets."""
    kept, n_sources = numbers.sources, len(set(numbers.sources.values()))
    remarks = {
        "Data sets with shuffled labels are left out.": len(kept) < len(numbers.datasets),
        "Data sets that share a file count as one, by their mean.": n_sources < len(kept),
    }
    return " ".join(remark for remark, applies in remarks.items() if applies)


def note(numbers: Numbers, *sentences: str, datasets: Iterable[str] | None = None) -> str:
    """The sentences, then how many seeds ran under which protocol."""
    names = list(numbers.datasets if datasets is None else datasets)
    by_design: dict[str, list[str]] = {}
    for name in names:
        by_design.setdefault(_design(numbers, name), []).append(name)
    designs = [
        f"{design} on {listed(members)}" if len(by_design) > 1 else design
        for design, members in by_design.items()
    ]
    return " ".join(filter(None, [*sentences, "; ".join(designs) + ".", unsound(numbers, names)]))


def unsound(numbers: Numbers, datasets: Iterable[str]) -> str:
    """Empty if every protocol is sound. It names the data sets if only some are not."""
    flaws = {name: _flaws(numbers.protocol(name)) for name in datasets}
    flawed = [name for name in flaws if flaws[name]]
    where = f" on {listed(flawed)}" if len(flawed) < len(flaws) else ""
    kinds = dict.fromkeys(flaw for name in flawed for flaw in flaws[name])
    return f"Unsound protocol{where}: {', and '.join(kinds)}." if flawed else ""


def _flaws(protocol: Protocol) -> list[str]:
    flaws = []
    if protocol.kind == "holdout" and protocol.fixed_split:
        flaws.append("every run has the same training and test samples")
    if protocol.folds_within_test:
        flaws.append("classifiers are cross-validated inside the test part")
    return flaws


def _design(numbers: Numbers, dataset: str) -> str:
    protocol, seeds = numbers.protocol(dataset), counted(numbers.seeds(dataset), "seed")
    if protocol.kind == "holdout":
        test = 100 * protocol.test_size
        split = f"one {100 - test:g}/{test:g} split"
        return f"{seeds} sharing {split}" if protocol.fixed_split else f"{seeds}, with {split} each"
    if protocol.kind == "validation":
        return f"{seeds}, each trained on one whole cohort and tested on another"
    n_folds = numbers.scores(dataset, numbers.arm(numbers.methods_on(dataset)[0])).values.shape[1]
    if protocol.kind == "leave-one-batch-out":
        return f"{seeds} on the same splits, which leave out one batch each ({n_folds} in all)"
    same = ", on the same folds" if protocol.fixed_split else ""
    return f"{seeds} of {n_folds}-fold cross-validation{same}"
