"""A benchmark's name or a user's file to a data set."""

import ctypes
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from cgpfc_cli.data.benchmark import load_benchmark
from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.gene_map import map_genes, read_gene_map
from cgpfc_cli.data.interpretation import interpret
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.readers.formats import read_sheets, read_table
from cgpfc_cli.data.registry import benchmarks
from cgpfc_cli.data.subjects import with_subjects
from cgpfc_cli.errors import InputError, suggestion

Source = str | os.PathLike[str]


def load_dataset(source: Source, **options: Any) -> Dataset:
    """Load a benchmark data set by name, or read a file.

    Parameters
    ----------
    source : str or path
        A name that `cgpfc datasets` lists, or a file in one of the formats of docs/files.md.
    label : str, optional
        The column or metadata field that holds the classes.
    labels : str or path, optional
        A sample sheet, GEO series matrix or CLS file that holds the classes.
    groups : str, optional
        The column or field whose samples belong in one fold.
    batch : str, optional
        The column or field that holds the batch, where its name does not say so.
    gene_map : str or path, optional
        A table of probes and their genes, whose names the features then take.
    orientation : {"samples-in-rows", "genes-in-rows"}, optional
        What the rows are, where the file does not show it.
    sheet : str, optional
        The worksheet, R or MATLAB variable, or h5ad layer with the values.
    values : str, optional
        The block of columns, or the column of a long table, with the values.
    missing : str or sequence of str, optional
        More markers of a missing cell.
    decimal : {".", ","}, optional
        The decimal mark, where numbers such as 1,234 leave it open.
    ignore, keep : str or sequence of str, optional
        Rows or columns to leave out, and ones to use although they look like annotation or are
        marked as contaminants.

    Returns
    -------
    Dataset
        With `y` None if the file has no classes, or several fields that could be them.

    Raises
    ------
    InputError
        If the file is faulty or can be read in two ways. The message says what settles it.
    """
    chosen = _validate(options)
    if isinstance(source, str) and source in benchmarks():
        if given := chosen.model_dump(exclude_defaults=True):
            raise InputError(
                f"--{next(iter(given))} applies to files, and {source} is a benchmark data set. "
                f"For a file of that name, write ./{source}."
            )
        return load_benchmark(source)
    if isinstance(source, str) and source.isalnum() and not Path(source).exists():
        raise InputError(
            f"There is no file or data set {source!r}. {suggestion(source, benchmarks())}"
        )
    return with_subjects(_load_file(Path(source), chosen))


def load_samples(path: Source, feature_names: Sequence[str], **options: Any) -> Dataset:
    """Read new samples for a model, which need no classes.

    `feature_names`, in the order of training, show which way the table runs and which column
    names the genes. The result has all of the file's features, and may lack some of these.
    """
    if isinstance(path, str) and path in benchmarks():
        return load_dataset(path, **options)
    return _load_file(Path(path), _validate(options), list(feature_names))


def _validate(options: dict[str, Any]) -> ReadOptions:
    given = {}
    for name, value in options.items():
        if name not in ReadOptions.model_fields:
            raise InputError(
                f"There is no option {name!r}. {suggestion(name, ReadOptions.model_fields)}"
            )
        if value is not None:
            given[name] = os.fspath(value) if isinstance(value, os.PathLike) else value
    try:
        return ReadOptions(**given)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"--{first['loc'][0]}: {first['msg']}.") from None


def _load_file(path: Path, options: ReadOptions, known: Sequence[str] = ()) -> Dataset:
    sheets = []
    if options.labels:
        with _reading(options.labels):
            sheets = read_sheets(Path(options.labels).expanduser(), options.roles)
    genes = {}
    if options.gene_map:
        with _reading(options.gene_map):
            genes = read_gene_map(Path(options.gene_map).expanduser())
    # A model's genes may be there as probes, which show the orientation just as well.
    names = [*known, *(probe for probe, gene in genes.items() if gene)] if known else []
    is_packed = path.suffix.lower() in (".gz", ".bz2", ".xz")
    name = Path(path.stem).stem if is_packed else path.stem
    with _reading(path):
        # No name is kept for the table, so that its text is freed once it has been read.
        data = interpret(name, read_table(path.expanduser(), options), options, sheets, names)
        _return_freed_memory()
        return map_genes(data, genes, known) if genes else data


def _return_freed_memory() -> None:
    """Linux's allocator would keep the room of the rows' text, where no large matrix fits."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # musl has no such call
            ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def _reading(path: Source) -> Iterator[None]:
    """Put the file's name before every complaint about it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error.__cause__
    except MemoryError:
        raise InputError(
            f"{path}: Too large for the memory available. Keep fewer genes or samples."
        ) from None
