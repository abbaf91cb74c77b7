"""Finished experiments with made-up numbers, written as a real run would write them."""

import zlib
from types import SimpleNamespace

import numpy as np
import pandas as pd

from cgpfc_cli.data.registry import benchmarks
from cgpfc_cli.experiment.config_file import load_config
from cgpfc_cli.experiment.folder import publish
from cgpfc_cli.experiment.provenance import describe_run
from cgpfc_cli.experiment.results import Results
from cgpfc_cli.experiment.stability import stability
from cgpfc_cli.experiment.tabulation import COLUMNS
from cgpfc_cli.formula.tree import Feature
from cgpfc_cli.report.completeness import arms_of, threshold_of
from cgpfc_cli.studies.tran import PAPER

GENES = ("HLA-DRB1", "$x$", "<script>", "a|b", "50%_x", "=1+1", "a;b, c", "基因", "TP53")


def made_up(config, folder, accuracy=lambda dataset, method, classifier: 80, **narrowing):
    """`accuracy` gives each cell's true mean in percent. A seed's numbers ignore the filters."""
    whole = load_config(config) if isinstance(config, str) else config
    asked = whole.narrowed(**narrowing)
    rows = {name: [] for name in COLUMNS}
    for dataset in asked.datasets:
        protocol = asked.protocol_of(dataset)
        n_folds = 1 if protocol.kind == "holdout" else protocol.folds
        splits = [(s, f) for s in asked.seed_range(dataset) for f in range(n_folds)]
        for method in asked.methods_on(dataset):
            for arm in arms_of(asked, method):
                mean = accuracy(dataset.name, method, arm.classifier) / 100
                values = mean + 0.02 * _rng(dataset.name, *arm).normal(size=len(splits))
                size = {"full": 2000, "constructed": 1}.get(arm.feature_set, 3)
                rows["scores"] += [
                    [dataset.name, *arm, *split, value, value - 0.01, size, value + 0.01]
                    for split, value in zip(splits, values, strict=True)
                ]
            if method.definition.chooses_features:
                _add_models(rows, dataset, method, splits)
        thresholds = {threshold_of(method) for method in asked.methods_on(dataset)} - {None}
        for threshold in sorted(thresholds):
            paper = PAPER.table("clusters").reindex([dataset.source]).fillna(1).iloc[0]
            facts = [paper["n_clusters"], paper["silhouette"], 0.1, 1700, False, threshold, 0.2]
            rows["clusters"] += [[dataset.name, *split, *facts] for split in splits]
    rows["examples"] = [row for row in rows["models"] if row[2] == 0]
    tables = {name: pd.DataFrame(rows[name], columns=COLUMNS[name]) for name in COLUMNS}
    cohorts = {dataset.name: _cohort(dataset.source) for dataset in asked.datasets}
    results = Results.of(asked, folder, describe_run("evaluate", whole, asked, cohorts), tables)
    publish(folder, results.files, [])
    return Results.load(folder, asked)


def _rng(*names):
    return np.random.default_rng(zlib.crc32(repr(names).encode()))


def _add_models(rows, dataset, method, splits):
    size = 2 if method.method in ("cgpfc", "sfs") else 3
    shuffled = _rng(dataset.name, method.name).random((len(splits), len(GENES))).argsort(axis=1)
    subsets = [range(size) if method.method == "stable" else s[:size].tolist() for s in shuffled]
    has_formula = "constructed" in method.definition.feature_sets
    spellings = [str(Feature(gene)) for gene in GENES]
    for split, subset in zip(splits, subsets, strict=True):
        names, run = [spellings[at] for at in subset], [dataset.name, method.name, *split]
        formula = f"max({' - '.join(names)}, 0.5); {names[0]}" if has_formula else ""
        rows["fits"].append([*run, size, 2 * size + 1 if has_formula else None, 0.99, None])
        rows["models"].append([*run, formula, ", ".join(names)])
    some = subsets[:30]  # all pairs of more would take most of the tests' time
    found = stability(some, benchmarks()[dataset.source].features)
    measures = [found.jaccard[-1], found.nogueira[-1], size, found.jaccard_se, 0.05]
    rows["stability"].append([dataset.name, method.name, *measures])
    per_seed = len(splits) // len({seed for seed, _ in splits})
    for n, end in enumerate(range(per_seed - 1, len(splits), per_seed), 1):
        at = min(end, len(some) - 1)
        measures = [found.jaccard[at], found.nogueira[at], size]
        rows["stability_by_seed"].append([dataset.name, method.name, n, *measures])


def _cohort(source):
    entry = benchmarks()[source]
    return SimpleNamespace(
        y=np.arange(entry.samples) % 2,
        classes=["a", "b"],
        features=[0] * entry.features,
        is_log_cpm=False,
        checksum=source,
        validation=(),
    )
