"""A benchmark's files to a data set, parsed once and then kept as arrays."""

import hashlib
import os
import warnings
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.registry import Benchmark, benchmarks, fetch
from cgpfc_cli.locations import cache_folder

# Raise this when a change to the readers changes a benchmark's values or names.
PARSED_VERSION = 0


def load_benchmark(name: str) -> Dataset:
    """A data set of the registry, with rows and columns in the order they are distributed in."""
    files = fetch(name)
    entry = benchmarks()[name]
    key = hashlib.sha256(f"{PARSED_VERSION} {entry.sha256}".encode()).hexdigest()[:16]
    parsed = cache_folder() / "parsed" / f"{name}-{key}.npz"
    try:
        with parsed.open("rb") as stream:
            arrays = dict(np.load(stream))
    except (OSError, ValueError, EOFError, BadZipFile):
        arrays = _parse(entry, files)
        _save(parsed, arrays)
    samples = pd.Index(arrays["samples"].tolist())
    X = pd.DataFrame(arrays["X"], samples, arrays["features"].tolist(), copy=False)
    y = pd.Series(arrays["y"].tolist(), samples, name="class").replace(entry.codes)
    return Dataset(name, X, y, format="benchmark")


def _parse(entry: Benchmark, files: list[Path]) -> dict[str, np.ndarray]:
    path = files[0]
    samples = [f"sample{i + 1}" for i in range(entry.samples)]
    names = [f"feature{i + 1}" for i in range(entry.features)]
    if len(files) > 1:
        X = np.array([np.loadtxt(f, delimiter=",", skiprows=1, usecols=1) for f in files])
        names = [f"mz{m:.8g}" for m in np.loadtxt(path, delimiter=",", skiprows=1, usecols=0)]
        samples, y = [f.stem for f in files], [f.parent.name for f in files]
    elif path.suffix == ".gz":
        frame = pd.read_csv(path, index_col=0)
        y = frame.pop("diagnosis")
        X, samples, names = frame, frame.index, frame.columns
    elif path.suffix == ".txt":
        cells = pd.read_csv(path, sep="\t", header=None, dtype=str, na_filter=False).to_numpy()
        X, samples, y, names = cells[2:, 1:].T, cells[0, 1:], cells[1, 1:], cells[2:, 0]
    elif path.suffix == ".arff":
        lines = [line for line in path.read_text().splitlines() if line.strip()]
        names = [line.split()[1] for line in lines if line.lower().startswith("@attr")][:-1]
        cells = np.array([line.split(",") for line in lines if line[0] not in "@%"])
        X, y = cells[:, :-1], np.char.strip(cells[:, -1])
    elif path.suffix == ".mat":
        from scipy.io import loadmat

        cells = loadmat(path)["data"]
        X, y = cells[:, 1:], cells[:, 0]
    else:
        import rdata

        with warnings.catch_warnings(action="ignore"):
            (content,) = rdata.read_rda(path).values()
        X, y = content["x"], np.asarray(content["y"])
        y = y.astype(int) if y.dtype.kind == "f" else y
    named = pd.Series(list(names))
    rank, total = named.groupby(named).cumcount() + 1, named.map(named.value_counts())
    names = [n if t == 1 else f"{n} ({r} of {t})" for n, r, t in zip(named, rank, total)]
    return {
        "X": np.ascontiguousarray(X, float),
        "y": np.array(list(y), str),
        "samples": np.array(list(samples), str),
        "features": np.array(names, str),
    }


def _save(path: Path, arrays: dict[str, np.ndarray]) -> None:
    """Only saves time, so a full or read-only cache is no fault."""
    partial = path.with_suffix(f".{os.getpid()}.npz")
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            np.savez(partial, allow_pickle=False, **arrays)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
