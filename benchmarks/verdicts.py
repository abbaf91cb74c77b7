"""How often `analyze` says Yes to simulated studies, and how often its interval holds.

    python -m benchmarks.verdicts [STUDIES [FIRST_SEED]]

Half of the studies have one to three traps and no signal. A quarter have a signal and no trap, and
a quarter have both. Each is written to a file and read back, as a user's would be.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from tabulate import tabulate
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from cgpfc_cli.analysis.analysis import Analysis
from cgpfc_cli.analysis.findings import Findings
from cgpfc_cli.analysis.model_file import SavedModel
from cgpfc_cli.analysis.prediction import apply_model
from cgpfc_cli.analysis.request import Request
from cgpfc_cli.analysis.verdicts import against_chance, obstacle
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.experiment.backend import Workers
from cgpfc_cli.report.statistics import ALPHA

GENES, NEW_PATIENTS = 100, 1000
KINDS = {"noise": "No signal, traps", "clean": "Signal, no trap", "both": "Signal and traps"}
TRAPS = (
    *("replicates", "subject field", "whole batch", "partial batch"),
    *("covariate", "missing cells", "small"),
)


class Simulated(NamedTuple):
    table: pd.DataFrame  # the study's samples
    new: pd.DataFrame  # one sample from each of many more patients of the same source
    fields: list[str]


def simulate(traps: set[str], has_signal: bool, rng: np.random.Generator) -> Simulated:
    sizes = rng.integers(3, 6, 2) if "small" in traps else rng.integers(8, 17, 2)
    n_own = int(sizes.sum())
    classes = np.r_[np.repeat([0, 1], sizes), np.arange(NEW_PATIENTS) % 2]
    factors = rng.normal(size=(len(classes), 3)) @ rng.normal(0, 0.3, (3, GENES))
    patients = rng.normal(8, 1, GENES) + factors + rng.normal(size=factors.shape)
    if has_signal:
        patients[:, :10] += np.outer(classes, rng.choice([-1, 1], 10) * rng.uniform(0.8, 1.6))

    copies, noise = np.ones(len(classes), int), 0.0
    if "subject field" in traps:
        copies[:n_own], noise = rng.integers(2, 4), rng.uniform(0.5, 1.2)
    elif "replicates" in traps:
        copies[:n_own] += rng.random(n_own) < rng.choice([0.3, 1])
        noise = rng.uniform(0, 0.5)
    who = np.repeat(np.arange(len(classes)), copies)
    y, X = classes[who], patients[who] + rng.normal(0, noise, (len(who), GENES))

    fields: dict[str, Any] = {"age": rng.integers(30, 80, len(classes))[who]}
    if "subject field" in traps:
        name = rng.choice(["mouse", "case_id", "HOST_SUBJECT_ID", "Tier", "source"])
        fields[str(name)] = [f"M{patient}" for patient in who]
    follows = 1 if "whole batch" in traps else rng.uniform(0.7, 0.9) * ("partial batch" in traps)
    # Without a batch trap, half of the studies still have batches, unrelated to the class.
    if follows or rng.random() < 0.5:
        batch = (classes ^ (rng.random(len(classes)) > (follows or 0.5)))[who]
        X += np.outer(batch, rng.normal(0, rng.uniform(0.3, 1), GENES))
        fields[str(rng.choice(["batch", "run", "plate", "site"]))] = [f"B{b}" for b in batch]
    if "covariate" in traps:
        fields["tumour_cell_pct"] = (rng.normal(20, 5, len(y)) + 50 * y).round(1)
    chance_missing = np.full(X.shape, rng.choice([0, 0.02]))
    if "missing cells" in traps:
        chance_missing[y == 1, -rng.integers(5, 30) :] = rng.uniform(0.5, 1)
    X[rng.random(X.shape) < chance_missing] = np.nan

    genes = pd.DataFrame(X.round(3)).add_prefix("G")
    table = pd.DataFrame({"diagnosis": np.array(["control", "case"])[y], **fields}).join(genes)
    table.index = pd.Index([f"S{at + 1}" for at in range(len(y))], name="sample")
    return Simulated(table[who < n_own], table[who >= n_own], list(fields))


def examined(table: pd.DataFrame) -> tuple[Findings, SavedModel]:
    """With default settings, less the methods that the verdict on chance does not need."""
    with TemporaryDirectory() as folder:
        table.to_csv(file := Path(folder, "study.csv"))
        request = Request(str(file), {"label": "diagnosis"}, rivals=())
        return Analysis.of(request, Path(folder)).examine(Workers(1, None))


def outcome(seed: int) -> dict[str, Any]:
    rng, kind = np.random.default_rng(seed), list(KINDS)[(0, 0, 1, 2)[seed % 4]]
    traps = set() if kind == "clean" else set(rng.choice(TRAPS, rng.integers(1, 4), replace=False))
    simulated = simulate(traps, kind != "noise", rng)
    findings, saved = examined(simulated.table)
    row = {"kind": kind, "traps": traps, "verdict": against_chance(findings).outcome}
    if not obstacle(findings):
        new = Dataset("new", simulated.new[findings.data.X.columns].astype(float))
        predicted = apply_model(saved, new).table["prediction"]
        is_right = pd.Series(predicted.to_numpy() == simulated.new["diagnosis"].to_numpy())
        truth = 100 * is_right[predicted.notna()].mean()  # the classes are equally common
        low, high = findings.interval
        row |= {"covered": low <= truth <= high, "flattered": truth < low, "width": high - low}
    if kind == "clean":
        row["is_grouped"] = findings.data.groups is not None
        if findings.design.batches:
            findings, _ = examined(simulated.table.drop(columns=simulated.fields))
        row["plain"] = findings.permutation_p <= ALPHA
    return row


def main(n_studies: int = 200, first_seed: int = 0) -> None:
    with threadpool_limits(1):
        rows = pd.DataFrame(map(outcome, tqdm(range(first_seed, first_seed + n_studies))))
    parts = {title: rows[rows.kind == kind] for kind, title in KINDS.items()}
    noise, clean = parts[KINDS["noise"]], parts[KINDS["clean"]]
    parts |= {f"No signal: {trap}": noise[[trap in t for t in noise.traps]] for trap in TRAPS}
    table = [
        [
            title,
            len(part),
            *((part.verdict == verdict).sum() for verdict in ("yes", "no", "undecided")),
            f"{part.covered.eq(True).sum()} of {part.covered.count()}",
        ]
        for title, part in parts.items()
    ]
    print(tabulate(table, ["", "Studies", "Yes", "No", "Undecided", "Interval holds"], "github"))
    print(f"Clean studies that pass with free shuffles and no fields: {sum(clean.plain)}")
    print(f"Clean studies in which samples were grouped: {sum(clean.is_grouped)}")
    print(f"Intervals above the truth: {rows.flattered.eq(True).sum()}")
    print(f"Mean width of the intervals: {rows.width.mean():.0f} points")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
