"""A benchmark's files to a data set, parsed once and then kept as arrays."""

import io
from contextlib import suppress
from functools import partial
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.interpretation import interpret
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.readers.formats import read_sheets, read_table
from cgpfc_cli.data.registry import Benchmark, benchmarks, fetch, write_whole
from cgpfc_cli.data.table import RawTable, named_axis
from cgpfc_cli.locations import cache_folder
from cgpfc_cli.sources import digest, module_digest


def load_benchmark(name: str) -> Dataset:
    """A data set of the registry, with rows and columns in the order they are distributed in."""
    files = fetch(name)
    entry = benchmarks()[name]
    key = digest(module_digest(__name__), repr(entry))  # an edit to a reader parses again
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
    return Dataset(name, X, y, is_counts=entry.counts, format="benchmark")


def _parse(entry: Benchmark, files: list[Path]) -> dict[str, np.ndarray]:
    sheet = files.pop() if entry.labels else None
    options = ReadOptions(labels=str(sheet) if sheet else None, **entry.read)
    table = _spectra(files) if len(files) > 1 else read_table(files[0], options)
    data = interpret(entry.name, table, options, read_sheets(sheet) if sheet else [])
    y = np.array(data.y, str)
    kept = np.isin(y, list(entry.codes or y))
    for name, value in entry.only.items():
        kept &= data.fields[name].to_numpy() == value
    return {
        "X": np.ascontiguousarray(data.X[kept]),
        "y": y[kept],
        "samples": np.array(data.X.index[kept], str),
        "features": np.array(data.X.columns, str),
    }


def _spectra(files: list[Path]) -> RawTable:
    """Each file is a sample, with columns m/z and intensity. Its folder is its class."""
    read = partial(np.loadtxt, delimiter=",", skiprows=1)
    samples = named_axis([file.stem for file in files])
    samples.add("class", [file.parent.name for file in files])
    masses = named_axis([f"mz{mass:.8g}" for mass in read(files[0], usecols=0)])
    values = np.array([read(file, usecols=1) for file in files])
    return RawTable("spectra", values, samples, masses, orientation="samples-in-rows")


def _save(path: Path, arrays: dict[str, np.ndarray]) -> None:
    """Only saves time, so a full or read-only cache is no fault."""
    content = io.BytesIO()
    np.savez(content, allow_pickle=False, **arrays)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        for outdated in path.parent.glob(f"{path.stem.rpartition('-')[0]}-{'[0-9a-f]' * 16}.npz"):
            outdated.unlink()
        write_whole(path, content.getvalue())
