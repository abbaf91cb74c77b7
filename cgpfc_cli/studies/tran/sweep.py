"""What the ablation's sweep says of the paper's remark that the threshold matters."""

import numpy as np

from cgpfc_cli.report.across import Effect
from cgpfc_cli.report.document import Verdict
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.sections.comparisons import effect_text
from cgpfc_cli.report.sections.scores import over_classifiers
from cgpfc_cli.report.statistics import ALPHA, holm
from cgpfc_cli.studies.tran import PAPER
from cgpfc_cli.studies.tran.clusters import THRESHOLD

RULE = (
    "Sensitivity holds if another threshold changes accuracy significantly on most data sets, and "
    "partly if on some."
)


def sensitivity(numbers: Numbers) -> Verdict:
    swept = {
        m.settings["threshold"]: m.name for m in numbers.config.methods if m.grid_of == "sweep"
    }
    datasets = [d for d in PAPER.datasets if swept[THRESHOLD] in numbers.methods_on(d)]
    accuracy = {(d, t): over_classifiers(numbers, d, swept[t]) for d in datasets for t in swept}
    tests = numbers.compare(
        {
            (d, t): (d, runs, accuracy[d, THRESHOLD])
            for (d, t), runs in accuracy.items()
            if t != THRESHOLD
        }
    )
    adjusted = holm([test.wilcoxon for test in tests.values()])
    moved = {dataset for (dataset, _), p in zip(tests, adjusted, strict=True) if p < ALPHA}
    changes = {t: Effect.of(np.array([tests[d, t].difference for d in datasets])) for _, t in tests}
    furthest = max(changes, key=lambda t: abs(changes[t].difference))
    counts = np.array(
        [[numbers.clusters(d, t, "n_clusters").mean for t in swept] for d in datasets]
    )
    growth = (counts.max(axis=1) / counts.min(axis=1)).max()
    evidence = (
        f"On continuous values, the largest change from {THRESHOLD} is at {furthest:g}: "
        f"{effect_text(changes[furthest])}, which is the pick of {len(changes)} and not corrected "
        f"for that. Over seeds, with Holm's correction for {len(tests)} "
        f"comparisons, some threshold differs on {len(moved)} of {len(datasets)} data sets. The "
        f"clusters themselves are sensitive: from {min(swept):g} to {max(swept):g}, their number "
        f"grows up to {growth:.0f}-fold."
    )
    claim = "CGPFC's accuracy is sensitive to the threshold."
    if not moved:
        return Verdict(claim, "no", evidence, "Not shown")
    return Verdict(claim, "yes" if 2 * len(moved) > len(datasets) else "partly", evidence)
