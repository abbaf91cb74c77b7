"""CGPFC's whole `fit` beside other GP tools, in CPU time on one thread."""

from time import process_time

import numpy as np
from sklearn.datasets import make_classification
from sklearn.preprocessing import scale

from benchmarks import peers
from benchmarks.selection import samples
from cgpfc_cli import CGPFC
from cgpfc_cli.relevance.anova import top_by_f

POPULATION, GENERATIONS, GENES = 2000, 50, 100
DATASETS = {56: "colon", 102: "prostate", 248: "yeoh"}


def ours(X, y, population, generations, seed, **settings):
    model = CGPFC(
        terminals="all",
        population_size=population,
        generations=generations,
        early_stop=False,
        random_state=seed,
        **settings,
    ).fit(X, y)
    return model.n_evaluations_, model.n_nodes_evaluated_


def problem(n_samples):
    """The best genes of a benchmark. None has 2,000 samples, so those are simulated."""
    if n_samples > 250:
        X, y = make_classification(n_samples, GENES, n_informative=20, random_state=0)
    else:
        X, y = (part[:n_samples] for part in samples(DATASETS[n_samples]))
    return scale(X[:, top_by_f(X, y, GENES)]), y


def warm(tool, X, y):
    """Imports and compilation are not the loop. Some kernels run only in later generations."""
    tool(X, y, 20, 20, 0)


def rates(tool, X, y, seeds, population=POPULATION, generations=GENERATIONS):
    """Individuals and nodes per CPU-second."""
    start = process_time()
    counts = np.sum([tool(X, y, population, generations, seed) for seed in range(seeds)], axis=0)
    return counts / (process_time() - start)


def row(work, peer, our_rate, their_rate, target):
    return (
        work,
        peer,
        our_rate / their_rate,
        target,
        f"{our_rate:,.0f} against {their_rate:,.0f} a second",
    )


def rows():
    X, y = problem(56)
    for tool in (ours, peers.operon, peers.gplearn):
        warm(tool, X, y)
    (individuals, nodes), operon = rates(ours, X, y, 20), rates(peers.operon, X, y, 5)
    work = "GP individuals, 56 samples"
    yield row(work, "pyoperon", individuals, operon[0], 10)
    yield row("GP nodes, 56 samples", "pyoperon", nodes, operon[1], 10)
    # Shorter runs have smaller trees, which favours these two.
    yield row(work, "gplearn", individuals, rates(peers.gplearn, X, y, 1, generations=10)[0], 250)
    deap = rates(peers.deap_with_scikit_learn, X, y, 1, population=200, generations=4)
    yield row(work, "DEAP with scikit-learn", individuals, deap[0], 8000)
    for n_samples, seeds, target in ((102, 5, 10), (248, 5, 6), (2000, 3, 6)):
        X, y = problem(n_samples)
        pair = rates(ours, X, y, seeds)[0], rates(peers.operon, X, y, seeds)[0]
        yield row(f"GP individuals, {n_samples:,} samples", "pyoperon", *pair, target)
