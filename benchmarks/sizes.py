"""`python -m benchmarks.sizes [METHOD...]`: each method's fit on small and very large inputs."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from time import process_time

import numpy as np
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from cgpfc_cli.methods.catalogue import METHODS

SHAPES = [(40, 1000), (100, 10_000), (250, 150_000), (2500, 15_000)]


def simulated(n_samples, n_genes, seed=0):
    """Twenty shared factors, and 100 genes that differ by class; 5% of the labels are wrong."""
    rng = np.random.default_rng(seed)
    X, y = rng.normal(8, 1, (n_samples, n_genes)), np.arange(n_samples) % 2
    loadings = rng.normal(0, 0.2, (20, n_genes))
    effects = rng.normal(0, 0.7, 100)
    for row, label in zip(X, y, strict=True):
        row += rng.normal(size=20) @ loadings
        row[:100] += label * effects
    return X, y ^ (rng.random(n_samples) < 0.05)


def measure(name, shape):
    method = METHODS[name]
    estimator = method.estimator(**method.presets)
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=0)
    with threadpool_limits(1):
        estimator.fit(*simulated(30, 200))  # loads the kernels
        X, y = simulated(*shape)
        start = process_time()
        estimator.fit(X, y)
    seconds, peak = process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e6)
    return f"{float(f'{seconds:.2g}'):g} s, {gigabytes:.1f} GB"


if __name__ == "__main__":
    rows = []
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh_process:
        for name in sys.argv[1:] or METHODS:
            rows.append([name, *(fresh_process.submit(measure, name, s).result() for s in SHAPES)])
            print(*rows[-1], sep=" | ", file=sys.stderr)
    print(tabulate(rows, ["Method", *(f"{n:,} x {p:,}" for n, p in SHAPES)], "github"))
