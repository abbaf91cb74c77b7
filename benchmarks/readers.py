"""`python -m benchmarks.readers`: `load_dataset` on each format, beside the plain library call."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from timeit import repeat

import h5py
import numpy as np
import pandas as pd
import rdata
from scipy.io import arff, loadmat, savemat
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from cgpfc_cli import load_dataset

SHAPES = [(40, 1000), (100, 20_000)]
read_csv = partial(pd.read_csv, index_col=0, low_memory=False)


def simulated(n_samples, n_genes):
    values = np.random.default_rng(0).normal(7, 2, (n_samples, n_genes)).round(3)
    samples = pd.Index([f"GSM{i}" for i in range(n_samples)], object, name="sample")
    genes = pd.Index([f"GENE{j}" for j in range(n_genes)], object, name="gene")
    return pd.DataFrame(values, samples, genes)


def write_arff(X, path):
    attributes = "".join(f"@attribute {gene} numeric\n" for gene in X)
    path.write_text(f"@relation study\n{attributes}@data\n{X.to_csv(header=False, index=False)}")


def write_gct(X, path):
    table = X.T.set_index(X.columns.rename("Description"), append=True).to_csv(sep="\t")
    path.write_text(f"#1.2\n{X.shape[1]}\t{X.shape[0]}\n{table}")


def write_geo(X, path):
    table = X.T.to_csv(sep="\t", quoting=2)
    path.write_text(f"!series_matrix_table_begin\n{table}!series_matrix_table_end\n")


def write_h5ad(X, path):
    with h5py.File(path, "w") as file:
        file["X"], file["obs/names"], file["var/names"] = X, list(X.index), list(X.columns)
        file["obs"].attrs["_index"] = file["var"].attrs["_index"] = "names"


def read_h5ad(path):
    with h5py.File(path) as file:
        return file["X"][()], file["var/names"].asstr()[()]


def read_long(path):
    return pd.read_csv(path).pivot(index="sample", columns="gene", values="value")


# By file name: how it is written, and the peer.
FORMATS = {
    "samples-in-rows.csv": (pd.DataFrame.to_csv, read_csv),
    "genes-in-rows.csv": (lambda X, path: X.T.to_csv(path), read_csv),
    "17-digits.csv": (lambda X, path: (X.T / 3).to_csv(path), read_csv),
    "genes-in-rows.csv.gz": (lambda X, path: X.T.to_csv(path), read_csv),
    "long.csv": (lambda X, path: X.stack().rename("value").to_csv(path), read_long),
    "study.gct": (write_gct, partial(read_csv, sep="\t", skiprows=2)),
    "series_matrix.txt": (write_geo, partial(read_csv, sep="\t", comment="!")),
    "study.arff": (write_arff, arff.loadarff),
    "study.xlsx": (lambda X, path: X.T.to_excel(path), partial(pd.read_excel, engine="calamine")),
    "study.rds": (lambda X, path: rdata.write_rds(path, X.T), rdata.read_rds),
    "study.mat": (lambda X, path: savemat(path, {"X": X.values}, do_compression=True), loadmat),
    "study.h5ad": (write_h5ad, read_h5ad),
}


def measure(path, shape):
    write, peer = FORMATS[path.name]
    write(simulated(*shape), path)
    assert load_dataset(path).X.shape == shape
    calls = [partial(read, path) for read in (load_dataset, peer)]
    return [min(repeat(call, "gc.enable()", process_time, repeat=2, number=1)) for call in calls]


if __name__ == "__main__":
    with TemporaryDirectory() as folder, threadpool_limits(1):
        rows = [
            [name, *(time for shape in SHAPES for time in measure(Path(folder, name), shape))]
            for name in FORMATS
        ]
    titles = [f"{n:,} x {p:,}: {side}" for n, p in SHAPES for side in ("ours", "peer")]
    print(tabulate(rows, ["CPU seconds", *titles], "github", ".2g"))
