"""A search with other functions or another fitness, as a share of the default one's speed."""

from functools import partial

import numpy as np
from numba import njit

from benchmarks.evolution import ours, problem, rates, row, warm
from cgpfc_cli import CGPFC


def separation(output, positive):
    return abs(output[positive].mean() - output[~positive].mean()) / output.std()


def softplus(a):
    return np.logaddexp(0, a)


PAPERS = CGPFC().functions
VARIANTS = {
    "Own fitness, with Numba": ({"fitness": njit(separation)}, 0.33),
    "Own fitness, with NumPy": ({"fitness": separation}, None),
    "Fitness auc": ({"fitness": "auc"}, None),
    "Fitness fisher": ({"fitness": "fisher"}, None),
    "Fitness information-gain": ({"fitness": "information-gain"}, None),
    "With log, sqrt, abs and tanh": ({"functions": (*PAPERS, "log", "sqrt", "abs", "tanh")}, None),
    "With an own primitive": ({"functions": (*PAPERS, softplus)}, None),
}


def rows():
    for n_samples in (56, 248):
        X, y = problem(n_samples)
        for work, (settings, target) in VARIANTS.items():
            variant = partial(ours, **settings)
            for tool in (variant, ours):
                warm(tool, X, y)
            pair = rates(variant, X, y, 2)[0], rates(ours, X, y, 2)[0]
            yield row(f"{work}, {n_samples} samples", "the defaults", *pair, target)
