"""A benchmark's name or a user's file to a data set."""

from os import PathLike
from typing import Any

from cgpfc_cli.data.benchmark import load_benchmark
from cgpfc_cli.data.dataset import Dataset


def load_dataset(source: str | PathLike[str], **options: Any) -> Dataset:
    """Load a benchmark by name."""
    return load_benchmark(str(source))
