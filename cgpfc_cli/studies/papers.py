"""The two papers: their designs, and their tables as transcribed in published/.

    tran-datasets, tran-accuracy, tran-clusters      Tran et al., Tables 1, 3 and 4
    batur-datasets, batur-accuracy, batur-subsets    Batur and Diri, Tables 1, 2-4 and 5-6

The designs are spelled out here, apart from configs/, so that editing a config cannot change what
counts as the paper's experiment.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from cgpfc_cli.experiment.config import Config

GROUP_BASED = ("lfsairs2", "lfspairs2", "lfsairs1", "lfspairs1", "sga")
SEQUENTIAL = ("sfs", "bes")


@cache
def published(name: str) -> pd.DataFrame:
    """Indexed by data set, and by method and classifier where it has them."""
    table = pd.read_csv(Path(__file__).parent / "published" / f"{name}.csv")
    return table.set_index([key for key in ("dataset", "method", "classifier") if key in table])


def tran_design(
    methods: Sequence[Any] = ("full", "gpfc", "cgpfc"),
    classifiers: Sequence[str] = ("knn", "nb", "dt"),
) -> Config:
    protocol = {"kind": "cross-validation", "folds": 10}
    return _design(list(published("tran-datasets").index), protocol, methods, classifiers)


def batur_design(
    methods: Sequence[str] = (*GROUP_BASED, *SEQUENTIAL),
    classifiers: Sequence[str] = ("knn", "svm", "nb", "rf"),
    literal: bool = False,
    standardise: bool = False,
) -> Config:
    """`literal` is the protocol as the paper words it; the default is its sound counterpart."""
    protocol = {"kind": "holdout", "test_size": 0.3}
    if literal:
        protocol |= {"fixed_split": True, "folds_within_test": 10}
    datasets = [
        {"name": name, "keep_top": 5000 if name == "lung" else None, "standardise": standardise}
        for name in published("batur-datasets").index
    ]
    return _design(datasets, protocol, methods, classifiers)


def _design(
    datasets: list[Any],
    protocol: dict[str, Any],
    methods: Sequence[Any],
    classifiers: Sequence[str],
) -> Config:
    parts = {"datasets": datasets, "methods": methods, "classifiers": classifiers}
    return Config.model_validate({"name": "design", "seeds": 30, "protocol": protocol, **parts})
