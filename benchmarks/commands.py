"""`python -m benchmarks.commands [INPUT...]`: the wall time and peak memory of whole commands."""

import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from scipy.special import expit

from benchmarks.sizes import simulated

HERE = Path(__file__).parents[1]
INPUTS = {
    "tiny": (40, 1000),
    "usual": (100, 20_000),
    "tall": (1000, 20_000),
    "methylation": (100, 450_000),
    "sparse": (2000, 20_000),
}


def write_inputs(name, folder):
    """A study, and as many new samples."""
    n_samples, n_genes = INPUTS[name]
    X, y = simulated(2 * n_samples, n_genes)
    rng, form = np.random.default_rng(0), "%.3f"
    X += rng.normal(0, 1.5, n_genes)
    if name == "methylation":
        X = expit(X - 8)
    if name == "sparse":
        X, form = rng.poisson(np.exp(X - 11.5)), "%d"
    header = ",".join([*(f"G{gene}" for gene in range(n_genes)), "class"])
    for file, table in zip(("data.csv", "new.csv"), np.split(np.c_[X, y], 2), strict=True):
        np.savetxt(Path(folder, file), table, [form] * n_genes + ["%d"], ",", "\n", header, "", "")


def timed(checkout, folder, *arguments):
    """Seconds, and the gigabytes of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "cgpfc_cli", *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(checkout)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"{checkout}: cgpfc {' '.join(arguments)} failed.")
    return time.perf_counter() - start, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(INPUTS)))
@click.option(
    "--against",
    type=click.Path(exists=True, resolve_path=True),
    help="Another checkout, whose `analyze` is timed too.",
)
def main(names, against):
    analyze = ["analyze", "data.csv", "--out"]
    for is_timed, name in enumerate(["tiny", *(names or INPUTS)]):  # the first compiles kernels
        with TemporaryDirectory() as folder:
            # Elsewhere, since a command would inherit the peak memory of this process.
            with ProcessPoolExecutor(1) as other_process:
                other_process.submit(write_inputs, name, folder).result()
            found = {
                "analyze": timed(HERE, folder, *analyze, "ours"),
                "inspect": timed(HERE, folder, "inspect", "data.csv"),
                "predict": timed(HERE, folder, "predict", "ours/model.json", "new.csv"),
                "validate": timed(HERE, folder, "validate", "ours/model.json", "new.csv"),
            }
            if against:
                found["the other analyze"] = timed(against, folder, *analyze, "theirs")
        if is_timed:
            print(name, *(f"{k} {s:.1f} s, {gb:.2f} GB" for k, (s, gb) in found.items()), sep=" | ")


if __name__ == "__main__":
    main()
